#include "report/trace/watch.h"

#include "report/base/path.h"
#include "report/base/text.h"

const char *const obstacle_names[] = {
    "none",       "unknown-python", "other-user", "not-dumpable", "yama-descendants",
    "yama-admin", "yama-never",     "refused",    NULL,
};

const char *watched_span_subject(const struct watched_span *span)
{
    return span->activity == ACTIVITY_COMPILE ? span->compiler : span->what;
}

const char *watched_stretch_subject(const struct watched *watched,
                                    const struct watched_stretch *stretch)
{
    const struct python_function *owner = stretch->owner;
    if (stretch->what)
        return stretch->what;
    if (stretch->activity == ACTIVITY_IMPORT)
        return owner ? text_or(owner->package, text_between(path_base(owner->file), "", "."))
                     : NULL;
    if (owner)
        return python_function_title(owner);
    if (!watched->python || watched->obstacle)
        return text_or(watched->program, "?");
    return stretch == watched->stretches.items ? "Python's start" : "Python's exit, or C code";
}

const struct watched_span *watched_current_span(const struct watched *watched)
{
    const struct watched_span *last =
        watched->spans.count ? &watched->spans.items[watched->spans.count - 1] : NULL;
    return last && last->unfinished ? last : NULL;
}

size_t watched_stretch_after(const struct watched *watched, int64_t time_us)
{
    size_t first = 0;
    for (size_t high = watched->stretches.count; first < high;) {
        size_t middle = (first + high) / 2;
        const struct watched_stretch *stretch = &watched->stretches.items[middle];
        if (watched->watch->start_us + (stretch->start + stretch->ns) / 1000 <= time_us)
            first = middle + 1;
        else
            high = middle;
    }
    return first;
}

bool watched_span_is_last(const struct watched *watched, const struct watched_span *span)
{
    /* The end of a process is seen at the next sample. */
    enum { SLACK_NS = 250000000 };
    const struct watch *watch = watched->watch;
    return span->unfinished || (span->cut && watched->python && watch->ended &&
                                watch->latest - (span->start + span->ns) < SLACK_NS);
}

static const char *const holder_names[] = {"unknown", "nobody", "hidden", "process", NULL};
static const char *const progress_names[] = {"unknown", "busy", "idle", "stopped", NULL};

/* clang-format off */
#define RECORD struct watched_lock
const struct schema watched_lock_schema = SCHEMA(
    FIELD(from, FIELD_NUMBER), FIELD(path, FIELD_TEXT), FIELD(others, FIELD_TEXTS),
    FIELD(by_existing, FIELD_FLAG), FIELD(made, FIELD_NUMBER), FIELD(own_mounts, FIELD_FLAG),
    FIELD(shared_disk, FIELD_FLAG), FIELD(holder, FIELD_WORD, holder_names),
    FIELD(pid, FIELD_NUMBER), FIELD(program, FIELD_TEXT), FIELD(in_job, FIELD_FLAG),
    FIELD(work, FIELD_WORD, progress_names), FIELD(idle_since, FIELD_NUMBER),
    FIELD(in_background, FIELD_FLAG));
#undef RECORD
/* clang-format on */
