/* The setting in which the report repeats the loader's searches. */
#ifndef REPORT_MACHINE_LOADS_SEARCH_CONTEXT_H
#define REPORT_MACHINE_LOADS_SEARCH_CONTEXT_H

#include "tracer/loader/search.h"

/* Its searches run under the watchdog, and look for each folder's hwcaps subfolders only once. */
struct search_context search_context_make(const char *library_path, const char *cwd);

#endif
