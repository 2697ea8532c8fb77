/* A list of the files that an installer may change, by which to tell afterwards which it did. */
#ifndef REPORT_TRIAL_APPLY_INVENTORY_H
#define REPORT_TRIAL_APPLY_INVENTORY_H

#include "report/base/schema.h"
#include "report/trial/sandbox/sandbox.h"

/* Both are saved for --undo: add fields, never rename them. */
struct entry {
    const char *path;
    int64_t mode, size, time; /* the last two are 0 for a folder */
    int64_t number;           /* in the first inventory; it names the saved file */
};
typedef LIST(struct entry) entry_list;

struct scope {
    text_list whole; /* files, and folders with all below them */
    text_list flat;  /* folders, with the files that lie right in them */
    text_list left_out;
    const char *project; /* of which only what a build writes counts */
};

extern const struct schema entry_schema, scope_schema;

/* The copy must hold the cure, since it shows where else the installer writes. */
struct scope scope_of(const struct sandbox *sandbox);

/* A folder comes before what it holds. */
entry_list scope_entries(const struct scope *scope);

/* Those of `entries` that `others` lack, or have in another state. */
entry_list entries_not_in(const entry_list *entries, const entry_list *others);

/* Whether the file at that path is as the entry describes. */
bool entry_matches(const struct entry *entry, const char *path);

#endif
