/* Makes the folders below `root` the same as the original's, at the cost of what differs. */
#ifndef REPORT_TRIAL_SANDBOX_MIRROR_H
#define REPORT_TRIAL_SANDBOX_MIRROR_H

#include "report/trial/sandbox/original.h"

struct mirror {
    const struct original *original;
    const char *root; /* a file's place in the mirror is this, followed by its whole path */
    bool shares;      /* files may be links to the original's, since a guard watches over them */
};

bool mirror_update(const struct mirror *mirror, struct failure *failure);

/* Whether the mirror still has that file of the original as it got it. */
bool mirror_is_intact(const struct mirror *mirror, const char *path);

#endif
