/* A host or a file that a process waited for, over some of its time. It is saved: add fields, and
 * never rename them. */
#ifndef REPORT_TRACE_SOURCE_H
#define REPORT_TRACE_SOURCE_H

#include "report/machine/jit_facts.h"

/* What the Hub's cache had of what was asked for. Of several requests, the later one here counts.
 */
enum hub_copy { COPY_UNKNOWN, COPY_OF_FILE, COPY_OF_OTHERS, COPY_NONE };

struct watched_source {
    const char *what; /* as the spans and stretches have it */
    bool is_host;
    int64_t ns; /* that the process waited for it; the next record of the same `what` adds to it */
    int64_t bytes;      /* read from the file, or saved from the host */
    int64_t counted_ns; /* the wait in which those bytes came, where they were counted */

    /* A folder in which a download would last, or one on a local disk for a copy of the file. */
    const char *spare;
    int64_t spare_bytes; /* that are free there */

    /* Of a file. */
    int64_t size;
    bool mapped; /* its pages were read as the program touched them */
    const char *file_system, *mount;

    /* Of a host. */
    bool is_hub; /* Hugging Face's client asked it */
    enum hub_copy hub_copy;
    bool connects;              /* the connection was never made */
    bool may_idle;              /* nothing showed that an answer was awaited on it */
    int64_t silent_ns;          /* the longest time in which nothing woke the thread */
    const char *saved_to;       /* the file that was being written */
    const char *hub_cache;      /* the client's cache, where that file is in it */
    enum cache_storage storage; /* of that file */
};
extern const struct schema watched_source_schema;

#endif
