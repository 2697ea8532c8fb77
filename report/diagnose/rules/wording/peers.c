#include "report/diagnose/rules/wording/peers.h"

#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/rules/wording/watch.h"
#include "report/packages/site.h"

enum { LONGEST_NUMBERS = 24, MOST_PIDS = 3, USERS_FRAMES = 2 };

static const char *pids_words(const peer_list *peers)
{
    text_list pids = {0};
    if (peers->count > MOST_PIDS)
        return text_format("%zu processes", peers->count);
    EACH (peer, *peers)
        texts_add(&pids, text_format("%d", (*peer)->pid));
    return text_format("process%s %s", pids.count > 1 ? "es" : "", texts_join_prose(&pids));
}

const char *wording_peers(const peer_list *some, const peer_list *all)
{
    rank_list ranks = {0};
    EACH (peer, *some) {
        if ((*peer)->number == NOT_KNOWN)
            return pids_words(some);
        struct rank *rank = *LIST_ADD(ranks) = NEW(struct rank);
        *rank = (struct rank){(*peer)->number, .host = (*peer)->host};
    }
    EACH (peer, *all)
        if (!text_equal((*peer)->host, all->items[0]->host))
            return ranks_describe(&ranks);
    const char *numbers = ranks_numbers(&ranks);
    return strlen(numbers) > LONGEST_NUMBERS
               ? text_count(ranks.count, "rank")
               : text_format("rank%s %s", ranks.count > 1 ? "s" : "", numbers);
}

const char *wording_wait(const struct stand *stand)
{
    return stand->place == STAND_RENDEZVOUS ? "in the rendezvous"
           : stand->place == STAND_NATIVE
               ? "in compiled code"
               : text_format("in %s", text_or(stand->what, "a collective"));
}

const char *wording_occupation(enum activity activity, enum thread_state state, const char *what)
{
    static const char *const states[THREAD_STATE_COUNT] = {
        [THREAD_UNKNOWN] = "running",
        [THREAD_PROCESS] = "waiting for another process",
        [THREAD_WAITING] = "blocked",
        [THREAD_SLEEPING] = "sleeping",
        [THREAD_SOCKET] = "waiting on a socket",
        [THREAD_DISK] = "waiting for a disk",
        [THREAD_COMPUTING] = "computing",
    };
    if (!activity)
        return states[state];
    if (activity == ACTIVITY_IMPORT && !what)
        return "importing";
    if (activity == ACTIVITY_COMPILE && !what)
        return "compiling";
    return wording_span(
        &(struct watched_span){.activity = activity,
                               .compiler = activity == ACTIVITY_COMPILE ? what : NULL,
                               .what = what});
}

const char *wording_function(const char *file, const char *function, int64_t line)
{
    const char *site = python_site_of(file);
    return text_format("%s (%s%s)", function, site ? path_below(file, site) : path_base(file),
                       line > 0 ? text_format(":%lld", (long long)line) : "");
}

const char *wording_users_frames(const struct stand *stand)
{
    text_list frames = {0};
    EACH (frame, stand->frames)
        if (frame->users && frames.count < USERS_FRAMES &&
            !(frames.count && text_equal(frame->function, "<module>")))
            texts_add(&frames, wording_function(frame->file, frame->function, frame->line));
    return frames.count ? texts_join(&frames, ", from ") : NULL;
}

static const struct python_function *users_function(const struct watched_stretch *stretch)
{
    for (size_t i = stretch->path.count; i-- > 0;)
        if (python_function_is_users(stretch->path.items[i]))
            return stretch->path.items[i];
    return NULL;
}

const char *wording_stretch(const struct watched_stretch *stretch, bool in_full)
{
    const char *doing = wording_occupation(stretch->activity, stretch->state, stretch->what);
    const struct python_function *users = users_function(stretch);
    const struct python_function *owner = stretch->activity ? NULL : stretch->owner;
    struct buffer words = {0};
    buffer_add(&words, doing);
    if (owner)
        buffer_format(&words, " in %s", wording_function(owner->file, owner->function, 0));
    if (in_full && users && users != owner && stretch->activity != ACTIVITY_IMPORT)
        buffer_format(&words, ", from %s", wording_function(users->file, users->function, 0));
    return buffer_text(&words);
}
