/* Knows a Python function by its file and name: a compiler's, a lock's, a phase's or Python's. */
#ifndef REPORT_KNOWLEDGE_ENTRY_POINTS_H
#define REPORT_KNOWLEDGE_ENTRY_POINTS_H

#include "report/knowledge/activity.h"
#include "report/knowledge/compilers.h"

/* The kinds of lock: one that the kernel keeps, and a file that counts by existing. */
#define LOCK_BY_KERNEL "file lock"
#define LOCK_BY_EXISTING "lock file"

#define MODULE_FUNCTION "<module>"

struct entry_match {
    enum entry_role role;            /* ENTRY_NONE for any other function */
    const struct compiler *compiler; /* whose entry point it is, or NULL */
    const char *what;                /* the kind of lock, the GPU's call or the phase */
    const struct compiler *imports;  /* the compiler of which this is a module's body, or NULL */
};

struct entry_match entry_point_match(const char *file, const char *function);

/* What a thread is doing while it is inside a function of that role. */
enum activity activity_of_role(enum entry_role role);

#endif
