/* Plays a program's loads through with the loader's model, without loading anything. */
#ifndef REPORT_DOCTOR_SIMULATE_LOADS_H
#define REPORT_DOCTOR_SIMULATE_LOADS_H

#include "report/doctor/link_model.h"
#include "report/packages/job.h"
#include "report/packages/package.h"

struct predicted_load {
    const char *requested, *requester;
    const char *path;  /* NULL if it fails */
    const char *error; /* in the loader's words */
    bool needed;       /* a dependency of the request before it, or of the program */
};

struct simulation {
    const struct job *job;
    const struct package *framework; /* that it has imported, or NULL */
    struct link_model *map;
    LIST(struct predicted_load) loads;
    bool shares; /* what it loads lends its symbols to all that comes later */
    bool ended;  /* by a load that the program cannot do without */
};
typedef LIST(struct simulation *) simulation_list;

/* With the job's program and its start-up dependencies loaded. It shares. */
struct simulation *simulation_start(struct map *files, const struct job *job);

/* The same program, going on from here in one of several ways. It does not share. */
struct simulation *simulation_branch(const struct simulation *base);

/* A dlopen from the file `requester`, or with NULL from the program. A failure leaves no mark. */
struct link_result simulation_try(struct simulation *simulation, const char *name,
                                  const char *requester);

void simulation_fail(struct simulation *simulation, const char *name, const char *requester,
                     const struct link_failure *failure);

/* Both of these in one. True if it succeeds. */
bool simulation_open(struct simulation *simulation, const char *name, const char *requester);

/* Counts a file as loaded without following its needs. */
void simulation_assume(struct simulation *simulation, const char *path);

#endif
