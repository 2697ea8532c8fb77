/* The setting in which the report repeats the loader's searches. */
#ifndef REPORT_MACHINE_LOADS_SEARCH_CONTEXT_H
#define REPORT_MACHINE_LOADS_SEARCH_CONTEXT_H

#include "tracer/loader/search.h"

/* Searches that share one look at each folder and file only once. */
struct search_memory *search_memory_make(void);

/* Its searches run under the watchdog. */
struct search_context search_context_make(struct search_memory *memory, const char *library_path,
                                          const char *cwd);

#endif
