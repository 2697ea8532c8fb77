/* The folders that make up the user's environment. */
#ifndef REPORT_TRIAL_SANDBOX_ORIGINAL_H
#define REPORT_TRIAL_SANDBOX_ORIGINAL_H

#include "report/packages/package.h"
#include "report/trial/system/workspace.h"

enum tree_kind {
    TREE_WHOLE,    /* an installer may change anything below it */
    TREE_PROGRAMS, /* it may change the files that lie right in it */
    TREE_PROJECT,  /* it may change the manifest, and what a build leaves near the top */
    TREE_SCENERY,  /* only read: the standard library, and the folders around a project */
};

struct tree {
    const char *path;
    enum tree_kind kind;
};

/* All zero for a job with no Python. No path has a link among its folders. */
struct original {
    const char *executable, *prefix;
    const char *user_base; /* of `pip install --user`, where this Python looks there */
    LIST(struct tree) trees;
    text_list manifests; /* the project's file, and its lock file */
};

/* Any Python but a virtual environment's or conda's is asked, and may turn out to be another, as
 * behind pyenv's shims. */
bool original_find(struct original *original, struct workspace *workspace, const char *executable,
                   struct failure *failure);

void original_add_project(struct original *original, const struct python *python);

const struct tree *original_tree_at(const struct original *original, const char *folder);

/* Whether an installer may change that path, the project's files aside. */
bool original_holds(const struct original *original, const char *path);

/* conda's base environment holds its other environments and its downloads. */
bool original_leaves_out(const struct original *original, const char *path);

#endif
