/* Whether a process can write to a folder, and how long what it writes there lasts. */
#ifndef REPORT_MACHINE_JIT_CACHE_FOLDER_H
#define REPORT_MACHINE_JIT_CACHE_FOLDER_H

#include "report/machine/jit_facts.h"

/* Who is looking. A zeroed one is cudatrace itself. */
struct folder_view {
    const char *root; /* the way into another process's mounts, or NULL */
    bool other_user;  /* it has other rights than we do, which are: */
    int uid;
    bool ignores_modes;
};

/* Of the folder, or if there is none yet, of the place where it would be made. */
struct folder_state {
    bool exists;
    const char *refusal; /* why it cannot be written to, or NULL */
    enum cache_storage storage;
    bool in_tmp; /* it is in /tmp, and on no volume that is mounted below that */
};

struct folder_state folder_look(const struct folder_view *view, const char *path);

/* Our own name for what the view calls `path`. */
const char *folder_view_path(const struct folder_view *view, const char *path);

#endif
