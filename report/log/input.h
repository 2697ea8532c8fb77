/* Opens a log, and refuses what is none. */
#ifndef REPORT_LOG_INPUT_H
#define REPORT_LOG_INPUT_H

#include "report/base/failure.h"

#define STANDARD_INPUT "standard input"

enum { LOG_CHUNK = 128 << 10, LOG_END = 8 << 20 };

struct log_sink {
    /* `near_end` is set for the last LOG_END bytes. */
    void (*take)(void *data, const char *bytes, size_t length, bool near_end);
    void *data;
};

/* Hands on a file, plain or gzip, or standard input for "-". `cut_short` is set for compressed data
 * that breaks off, of which the rest has been read. */
bool log_input_feed(const char *path, struct log_sink sink, bool *cut_short,
                    struct failure *failure);

#endif
