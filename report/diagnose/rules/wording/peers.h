/* Words for ranks that wait for each other. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_PEERS_H
#define REPORT_DIAGNOSE_RULES_WORDING_PEERS_H

#include "report/diagnose/symptoms/peers.h"

/* "rank 1", "ranks 0, 2-7", "process 4711". Hosts are named if those of `all` differ. */
const char *wording_peers(const peer_list *some, const peer_list *all);

/* "in barrier", "in the rendezvous" */
const char *wording_wait(const struct stand *stand);

/* "sleeping", "reading model.bin", "compiling with Triton" */
const char *wording_occupation(enum activity activity, enum thread_state state, const char *what);

/* "load (train.py:12)", or without the line if that is 0 */
const char *wording_function(const char *file, const char *function, int64_t line);

/* "sleeping in load (train.py)". `in_full` adds the user's function that led there. */
const char *wording_stretch(const struct watched_stretch *stretch, bool in_full);

/* The user's innermost function, with its caller, or NULL. */
const char *wording_users_frames(const struct stand *stand);

#endif
