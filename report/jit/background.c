#include "report/jit/background.h"

#include <stdio.h>

#include "report/base/text.h"

/* Pids are reused, so parents may form a ring. */
enum { MOST_ANCESTORS = 8 };

struct map watched_by_pid(const struct watch *watch)
{
    struct map by_pid = {0};
    EACH (watched, watch->processes)
        map_put(&by_pid, text_format("%d", (*watched)->pid))->value = *watched;
    return by_pid;
}

const struct watched *watched_parent(const struct map *by_pid, const struct watched *watched)
{
    char key[16];
    snprintf(key, sizeof key, "%d", watched->ppid);
    return map_get(by_pid, key);
}

static int64_t computing_ns(const struct watched *watched, int64_t start, int64_t end)
{
    int64_t ns = 0;
    size_t first = watched_stretch_after(watched, watched->watch->start_us + start / 1000);
    for (size_t i = first; i < watched->stretches.count; i++) {
        const struct watched_stretch *stretch = &watched->stretches.items[i];
        int64_t until = stretch->start + stretch->ns;
        if (stretch->start >= end)
            break;
        if (stretch->state == THREAD_COMPUTING && stretch->activity != ACTIVITY_PEERS)
            ns += (until < end ? until : end) - (stretch->start > start ? stretch->start : start);
    }
    return ns;
}

bool watched_is_in_background(const struct map *by_pid, const struct watched *watched,
                              int64_t start, int64_t ns)
{
    for (int i = 0; i < MOST_ANCESTORS && (watched = watched_parent(by_pid, watched)); i++)
        if (computing_ns(watched, start, start + ns) > ns / 2)
            return true;
    return false;
}
