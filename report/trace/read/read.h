/* Reads trace files and folders. */
#ifndef REPORT_TRACE_READ_READ_H
#define REPORT_TRACE_READ_READ_H

#include "report/base/failure.h"
#include "report/trace/trace.h"

/* Adds the file, or the trace files in the folder, each only once. */
bool trace_files_add(text_list *files, const char *path, struct failure *failure);

/* `progress`, if not NULL, is told of the bytes read, and ends with `done` equal to `total`. */
bool trace_read(struct trace *trace, const text_list *files,
                void (*progress)(size_t done, size_t total), struct failure *failure);

#endif
