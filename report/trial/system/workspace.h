/* The folder in which one `fix` works. A second process waits for our end, however it comes, and
 * then stops what we started and removes the folder. */
#ifndef REPORT_TRIAL_SYSTEM_WORKSPACE_H
#define REPORT_TRIAL_SYSTEM_WORKSPACE_H

#include "report/base/failure.h"
#include "report/trial/system/brood.h"

struct workspace {
    const char *folder;
    struct brood brood; /* of the command that is running */
    pid_t keeper;
    int to_keeper, lock, claim;
};

struct claim_terms {
    bool changes_it; /* so no other `fix` may even read the environment meanwhile */
    bool (*admits)(const char *prefix, struct failure *failure); /* asked once it is claimed */
    void (*after_death)(const char *prefix); /* for the keeper, if we end without closing */
};

/* Claims the environment at `prefix`, which may be NULL. */
bool workspace_open(struct workspace *workspace, const char *prefix,
                    const struct claim_terms *terms, struct failure *failure);

/* Tells the keeper of the session that is running now; 0 for none. */
void workspace_note_session(struct workspace *workspace, pid_t session);

void workspace_close(struct workspace *workspace);

/* Removes those whose keeper was killed too. */
void workspaces_sweep(void);

/* The private folders in which cudatrace keeps things, the most lasting first. */
text_list workspace_roots(void);

#endif
