#include "report/watch/process/caches.h"

#include <string.h>
#include <unistd.h>

#include "report/base/path.h"
#include "report/watch/process/procfs.h"
#include "report/watch/process/script_words.h"

/* A server moves the cache in the middle of a compile, so it is looked at again, ever more rarely.
 */
static const int64_t first_pause_ns = 250000000, longest_pause_ns = 10000000000;

enum { MOST_SCRIPTS = 16 };

static struct folder_view view_of(int pid)
{
    const char *mounts = procfs_link(pid, "ns/mnt");
    struct folder_view view = {.uid = procfs_user(pid), .ignores_modes = procfs_ignores_modes(pid)};
    view.other_user =
        view.uid != (int)geteuid() || view.ignores_modes != procfs_ignores_modes(getpid());
    if (mounts && !text_equal(mounts, procfs_link(getpid(), "ns/mnt")))
        view.root = text_format("/proc/%d/root", pid);
    return view;
}

struct cache_user cache_user_of(const struct member *member)
{
    struct cache_user user = {.cwd = procfs_link(member->pid, "cwd"), .view = view_of(member->pid)};
    user.uid = user.view.uid;
    text_list variables = image_variables(&member->image, member->pid);
    if (!variables.count)
        variables = procfs_texts(member->pid, "environ");
    EACH (each, variables) {
        size_t length = strcspn(*each, "=");
        if ((*each)[length])
            *LIST_ADD(user.variables) =
                (struct setting){text_slice(*each, length), *each + length + 1};
    }
    return user;
}

/* What a program sets by a call cannot be read, but its own files on the stack may show the call.
 */
static bool scripts_set_up(struct member *member, const struct compiler *compiler,
                           const struct cache_user *user, int64_t now)
{
    text_list words = texts_split(compiler->cache.in_code, " "), scripts = {0};
    if (!words.count || !member->image.cache)
        return false;
    struct stacks stacks = image_stacks(&member->image, member->pid, now);
    EACH (stack, stacks.threads)
        EACH (frame, *stack)
            if (!text_has(frame->file, "-packages/") && !text_has(frame->file, "/lib/python") &&
                scripts.count < MOST_SCRIPTS)
                texts_add_once(&scripts, frame->file);
    EACH (script, scripts)
        if (script_has_any(folder_view_path(&user->view, path_join(user->cwd, *script)), &words))
            return true;
    return false;
}

static void use_note(struct span_log *log, struct member *member, const struct compiler *compiler,
                     const char *build_folder, int64_t now)
{
    struct cache_watch *watch = &member->caches;
    struct cache_user user = cache_user_of(member);
    if (!user.cwd || !user.variables.count)
        return;
    if (!(watch->in_code & compiler_bit(compiler)) && scripts_set_up(member, compiler, &user, now))
        watch->in_code |= compiler_bit(compiler);
    user.in_code = watch->in_code & compiler_bit(compiler);
    user.build_folder = build_folder;
    struct cache_use use = cache_use_survey(compiler, &user);
    /* A process that ended during the look has left no view to look through. */
    if (procfs_link(member->pid, "cwd"))
        span_log_record(log, member, EVENT_COMPILER_CACHE, now,
                        schema_save(&cache_use_schema, &use),
                        &watch->written[compiler - compilers]);
}

/* A program may give its build a folder of its own, which only the build's tools then show. */
static void tool_follow(struct span_log *log, struct member *tool, int64_t now)
{
    struct member *owner = member_compiling_ancestor(tool);
    const struct compiler *compiler = owner ? owner->span.doing.compiler : NULL;
    if (!compiler || !compiler->cache.builds_there || !compiler_runs(compiler, tool->image.program))
        return;
    const char *folder = procfs_link(tool->pid, "cwd");
    if (!folder || (owner->caches.built & compiler_bit(compiler)))
        return;
    owner->caches.built |= compiler_bit(compiler);
    use_note(log, owner, compiler, folder, now);
}

void caches_follow(struct span_log *log, struct member *member, int64_t now)
{
    struct cache_watch *watch = &member->caches;
    const struct doing *doing = &member->span.doing;
    if (member->delegated)
        tool_follow(log, member, now);
    for (size_t i = 0; (doing->imported & ~watch->imported) && i < compiler_count; i++)
        if (doing->imported & ~watch->imported & compiler_bit(&compilers[i]))
            use_note(log, member, &compilers[i], NULL, now);
    watch->imported |= doing->imported;
    if (!compiler_has_cache(doing->compiler))
        return;

    compiler_set bit = compiler_bit(doing->compiler);
    bool first = !(watch->ran & bit), shows_cache = doing->uses_cache && !(watch->in_code & bit);
    if ((watch->built & bit) || (!first && !shows_cache && now < watch->next_look))
        return;
    watch->ran |= bit;
    watch->in_code |= shows_cache ? bit : 0;
    watch->pause = first ? first_pause_ns : watch->pause * 2;
    watch->pause = watch->pause < longest_pause_ns ? watch->pause : longest_pause_ns;
    watch->next_look = now + watch->pause;
    use_note(log, member, doing->compiler, NULL, now);
}
