/* What --apply has changed in one environment, with the files as they were. Its folder has one name
 * while the environment may be half changed, and another once it is whole. */
#ifndef REPORT_TRIAL_APPLY_JOURNAL_H
#define REPORT_TRIAL_APPLY_JOURNAL_H

#include "report/trial/apply/inventory.h"

/* Saved: add fields, never rename them. */
struct journal {
    const char *prefix, *executable;
    const char *cwd; /* in which `fix` ran */
    int64_t time;
    struct scope scope;
    /* Until it is `settled`, `before` is the whole inventory. Then both hold just what differs. */
    entry_list before, after;
    bool settled;

    /* Not saved. */
    const char *folder;
    bool unfinished;
};
typedef LIST(struct journal) journal_list;

/* Keeps every file that the installer may change. Nothing of the user's has changed yet. */
bool journal_begin(struct journal *journal, const struct sandbox *sandbox, struct failure *failure);

/* Works out what has changed, unless that is known. */
void journal_settle(struct journal *journal);

/* Lets go of the files that did not change, and takes the place of the environment's last one. */
bool journal_finish(struct journal *journal, struct failure *failure);

/* Marks a finished one as unfinished again. */
bool journal_reopen(struct journal *journal, struct failure *failure);

void journal_remove(const struct journal *journal);
const char *journal_saved_file(const struct journal *journal, const struct entry *entry);

/* Those of that environment, or with NULL of all: the unfinished first, and then the latest. */
journal_list journals_find(const char *prefix);

#endif
