#include "report/watch/process/bytecode.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "report/base/path.h"
#include "report/machine/jit/bytecode.h"
#include "report/watch/process/arguments.h"
#include "report/watch/process/caches.h"
#include "report/watch/process/procfs.h"

/* The sum is written whenever it has grown by this much and this part. The rest may be lost. */
enum { WRITE_NS = 100000000, WRITE_PART = 32 };

/* A file server's clock is not quite ours. */
enum { CLOCK_SLACK_SECONDS = 2 };

/* The first compiles a module. The second calls it, and then writes what it made. */
static const struct python_argument compiling = {"*_bootstrap_external*", "source_to_code", 2},
                                    loading = {"*_bootstrap_external*", "get_code", 0};

static const char *source_of(const struct member *member, const struct code_names *frame)
{
    struct remote remote;
    const struct interpreter *interpreter = &member->image.interpreter;
    if (!remote_open(&remote, member->pid))
        return NULL;
    const char *path = python_string_read(&remote, interpreter,
                                          argument_read(&remote, interpreter, frame, &compiling));
    remote_close(&remote);
    return text_starts(path, "/") && text_ends(path, ".py") && strlen(path) < LONGEST_KEPT_PATH
               ? path
               : NULL;
}

/* Its number, or 0 if there is no room for it. A site may lie within the standard library. */
static unsigned root_of(struct member *member, const char *source, int64_t from)
{
    struct folder_view view = {.root = text_format("/proc/%d/root", member->pid)};
    const char *path = bytecode_root(&view, source);
    for (unsigned i = 0; i < MOST_SOURCE_ROOTS; i++) {
        struct source_root *root = &member->caches.bytecode.roots[i];
        if (!*root->path) {
            snprintf(root->path, sizeof root->path, "%s", path);
            snprintf(root->first, sizeof root->first, "%s", source);
            root->from = from;
        }
        if (text_equal(root->path, path))
            return i + 1;
    }
    return 0;
}

static void root_write(struct span_log *log, struct member *member, struct source_root *root,
                       int64_t now)
{
    struct cache_user user = cache_user_of(member);
    if (!user.cwd || !user.variables.count)
        return;
    time_t since = time(NULL) - (now - root->from) / 1000000000 - CLOCK_SLACK_SECONDS;
    root->stored = root->stored || bytecode_was_stored(&user, root->first, since);
    struct bytecode_use use = bytecode_survey(&user, root->path, root->first);
    use.ns = root->written_ns = root->ns;
    use.from = root->from;
    use.until = root->until;
    use.stored = root->stored;
    if (procfs_link(member->pid, "cwd"))
        span_log_record(log, member, EVENT_BYTECODE, now, schema_save(&bytecode_use_schema, &use),
                        &(uint64_t){0});
}

/* Whether a module is being loaded whose bytecode may be about to be written. */
static bool stacks_take(struct member *member, const struct stacks *stacks, int64_t now)
{
    struct bytecode_watch *watch = &member->caches.bytecode;
    bool pending = stacks->torn;
    watch->current = 0;
    EACH (stack, stacks->threads) {
        /* An explicit compile, as by pip or compileall, is no waste. */
        if (!argument_frame(stack, &loading))
            continue;
        const struct code_names *frame = argument_frame(stack, &compiling);
        const char *source = frame ? source_of(member, frame) : NULL;
        watch->current =
            source ? root_of(member, source, watch->seen_at ? watch->seen_at : now) : 0;
        pending |= !watch->current || text_equal(watch->roots[watch->current - 1].first, source);
        break;
    }
    return pending;
}

void bytecode_follow(struct span_log *log, struct member *member, int64_t now)
{
    struct bytecode_watch *watch = &member->caches.bytecode;
    const struct stacks *stacks = image_stacks_of(&member->image, now);
    bool pending = !stacks || stacks_take(member, stacks, now);
    if (watch->current && watch->seen_at) {
        watch->roots[watch->current - 1].ns += now - watch->seen_at;
        watch->roots[watch->current - 1].until = now;
    }
    watch->seen_at = now;
    for (struct source_root *root = watch->roots;
         !pending && root < watch->roots + MOST_SOURCE_ROOTS; root++) {
        int64_t unwritten = root->ns - root->written_ns;
        if (unwritten >= WRITE_NS && unwritten >= root->ns / WRITE_PART)
            root_write(log, member, root, now);
    }
}
