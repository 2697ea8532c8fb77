/* Which file a process reads or writes, where its system call does not say. No file is opened, so a
 * dead mount holds nothing up. */
#ifndef REPORT_WATCH_SOURCES_FILES_H
#define REPORT_WATCH_SOURCES_FILES_H

#include "report/watch/process/member.h"

/* False for Python's modules, for libraries, and for the kernel's own files. */
bool file_is_data(const char *path);

/* By what the kernel has cached of it; 0 if that is not known. */
int64_t file_size_of(int pid, int descriptor);

/* Sets the `chosen` of the member's mappings to the data file whose pages are coming in, or with
 * `or_open` to one that is open for reading. It looks again only as often as that is cheap. */
void file_being_read_find(struct member *member, bool or_open, int64_t now);

/* The name by which the program knows a file, which is mostly the same. It accepts NULL. */
const char *file_usual_name(struct member *member, const char *path);

/* The largest of the data files that the process is writing at this moment, or NULL. */
const char *file_being_written(int pid);

#endif
