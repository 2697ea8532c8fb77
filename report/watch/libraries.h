/* The libraries that a running process holds, and for whom each was loaded. */
#ifndef REPORT_WATCH_LIBRARIES_H
#define REPORT_WATCH_LIBRARIES_H

#include "report/trace/trace.h"
#include "report/watch/process/image.h"

struct held_library {
    const char *requested; /* NULL if it is not known */
    const char *by;        /* the file that links it; NULL for one that was opened or preloaded */
    const char *path;      /* the loader's name for the file */
    const char *real;      /* the kernel's */
};

struct held_libraries {
    enum snapshot_source source;
    LIST(struct held_library) list; /* in the order of their loads, as far as that is known */
};

struct held_libraries libraries_read(const struct image *image, int pid, const char *program);

#endif
