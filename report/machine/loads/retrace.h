/* Searches for a load again, with the loader's model, and writes down every step. */
#ifndef REPORT_MACHINE_LOADS_RETRACE_H
#define REPORT_MACHINE_LOADS_RETRACE_H

#include "report/base/map.h"
#include "report/machine/facts.h"

/* The libraries in a process at one moment. */
struct scene {
    struct search_context context;
    struct map by_name; /* to a path: by each name that the loader would match */
    struct map by_path; /* to a search_object */
};

struct scene scene_start(struct search_memory *memory, const char *program,
                         const char *library_path);

/* `name` is what it was asked for by; `loader` is whose dependency it is. Both may be NULL. */
void scene_add(struct scene *scene, const char *path, const char *name, const char *loader);

/* Fills in the lookups for retrace->requested, or without one for the program's own start. */
void retrace_search(struct scene *scene, struct retrace *retrace, bool with_dependencies);

#endif
