/* Opens a log, and refuses what is none. */
#ifndef REPORT_LOG_INPUT_H
#define REPORT_LOG_INPUT_H

#include "report/base/failure.h"
#include "report/words/reader.h"

#define STANDARD_INPUT "standard input"

/* Feeds the reader a file, plain or gzip, or standard input for "-". `cut_short` is set for
 * compressed data that breaks off, of which the rest has been read. */
bool log_input_feed(const char *path, struct reader *reader, bool *cut_short,
                    struct failure *failure);

#endif
