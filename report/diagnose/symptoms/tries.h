/* A program tries four spellings of a library, or six plugins for six releases of one. That is one
 * question, and the try that came closest answers it. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_TRIES_H
#define REPORT_DIAGNOSE_SYMPTOMS_TRIES_H

#include "report/trace/trace.h"

typedef LIST(const struct load *) load_selection;

struct series {
    load_selection tries; /* in their order; often just one */
    const struct load *closest;
};
typedef LIST(struct series *) series_list;

/* `failed` are loads of the process, in their order. */
series_list tries_group(const struct process *process, const load_selection *failed);

/* The file that the loader found for a load that failed all the same, or NULL. */
const char *try_file(const struct process *process, const struct load *load);

/* What all spellings of a name have in common: "libcudart". */
const char *try_stem(const char *name);

/* What all numbered variants of a file have in common: its folder, and "libcodec_core". */
const char *try_family(const char *path);

/* Whether the program chose to make this load: it is no dependency, no part of another load, and
 * none of the modules with which Python prints a traceback. */
bool try_is_deliberate(const struct load *load);

#endif
