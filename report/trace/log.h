/* What a trace that was made from a log has in the place of files and facts. Its processes are
 * those who speak in the log, and its times only give their order. */
#ifndef REPORT_TRACE_LOG_H
#define REPORT_TRACE_LOG_H

#include "report/machine/facts.h"

struct log_file {
    const char *name;
    int64_t lines;
    bool cut_short; /* its compressed data breaks off */
    const struct log *log;
};

struct log {
    LIST(struct log_file) files;
    /* What the text says of its machine. Unlike a survey, it shows nothing to be absent. */
    struct facts told;
    int64_t dropped; /* statements that there was no room for */
    bool here;       /* this machine wrote it */
};

#endif
