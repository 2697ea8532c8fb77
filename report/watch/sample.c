#include "report/watch/sample.h"

#include "report/watch/process/procfs.h"

/* A process that has used no CPU time is where it was, but some sandboxes keep no such clock. */
enum { LONGEST_UNREAD_NS = 1000000000 };

/* Samples that are lost for this long are no longer filled in. */
enum { LONGEST_GAP_NS = 1000000000 };

static bool has_run(struct member *member, int64_t now)
{
    int64_t cpu_ns = procfs_cpu_ns(member->pid);
    if (cpu_ns && cpu_ns == member->cpu_ns && now - member->read_at < LONGEST_UNREAD_NS)
        return false;
    if (!member->first_read_at) {
        member->first_cpu_ns = cpu_ns;
        member->first_read_at = now;
    }
    member->cpu_ns = cpu_ns;
    member->read_at = now;
    return true;
}

static const struct compiler *tool_identify(const struct member *member, bool untraced)
{
    const char *program = member->image.program;
    bool is_tool = false;
    for (size_t i = 0; i < compiler_count && !is_tool; i++)
        is_tool = compiler_runs(&compilers[i], program);
    if (!is_tool)
        return NULL;
    text_list arguments = procfs_texts(member->pid, "cmdline");
    const struct compiler *marked = compiler_marked(texts_join(&arguments, " "), program);
    return marked || !untraced ? marked : compiler_timed_as(program);
}

/* A program that a compiler started is that compiler's, and may show that its cache missed. */
static struct doing tool_doing(struct member *member)
{
    struct member *owner = member_compiling_ancestor(member);
    member->delegated |= owner != NULL;
    if (owner)
        owner->tool_runs |= compiler_runs(owner->span.doing.compiler, member->image.program);
    if (member->delegated || !member->tool_of)
        return (struct doing){.activity = ACTIVITY_OTHER};
    return (struct doing){ACTIVITY_COMPILE, member->tool_of, .anew = true};
}

/* A thread that could not be read may be the one whose activity counts. Then the sample is lost,
 * and the next one that is whole shares the time with the last. */
static void python_sample(struct span_log *log, struct member *member, int64_t now)
{
    bool torn;
    struct doing doing = image_doing(&member->image, member->pid, now, &torn);
    member->stack_anew = doing.anew;
    doing.anew |= member->tool_runs && doing.activity == ACTIVITY_COMPILE;
    if (torn && doing.activity < member->span.doing.activity &&
        now - member->known_until < LONGEST_GAP_NS)
        member->cpu_ns = 0;
    else
        span_log_sample(log, member, &doing, now);
}

bool sample_take(struct span_log *log, struct member *member, int64_t now, bool untraced)
{
    struct image *image = &member->image;
    bool ran = has_run(member, now);
    enum image_change change = ran ? image_follow(image, member->pid, now) : IMAGE_SAME;
    if (change != IMAGE_SAME && member->known_until) {
        member->born = (member->known_until + now) / 2;
        member->known_until = 0;
        span_log_close(log, member, member->born, change == IMAGE_GONE ? SPAN_CUT : SPAN_DONE);
    }
    if (change == IMAGE_GONE)
        return false;
    if (change == IMAGE_NEW) {
        member->announced = false;
        member->caches = (struct cache_watch){0};
        member->tool_of = tool_identify(member, untraced);
    }
    if (image->is_python || (image->obstacle && !member->parent))
        span_log_announce(log, member);

    if (image->cache && ran) {
        python_sample(log, member, now);
    } else {
        struct doing doing = image->cache ? member->span.doing : tool_doing(member);
        if (image->cache)
            doing.anew = member->stack_anew || member->tool_runs;
        span_log_sample(log, member, &doing, now);
    }
    member->tool_runs = false;
    return true;
}
