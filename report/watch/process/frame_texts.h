/* The strings that a Python frame holds, by itself or through the objects that it holds. They are
 * values of the job's, so a caller keeps only what it has found to be the name of a file. */
#ifndef REPORT_WATCH_PROCESS_FRAME_TEXTS_H
#define REPORT_WATCH_PROCESS_FRAME_TEXTS_H

#include "report/watch/process/interpreter.h"

/* Gives what it makes of a text, or NULL to be shown the next. */
typedef const char *text_taker(const char *text, const void *data);

/* Shows `take` the nearest first: the frame's variables, then their attributes, and so on. */
const char *frame_texts_search(struct remote *remote, const struct interpreter *interpreter,
                               uint64_t frame, text_taker *take, const void *data);

#endif
