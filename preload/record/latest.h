/* Bounds the room that one kind of line takes in the file, without ever refusing the newest. For
 * the holder of the trace's lock. */
#ifndef PRELOAD_RECORD_LATEST_H
#define PRELOAD_RECORD_LATEST_H

#include <stddef.h>

/* Call it just before the line is appended. It may take older ones off the end of the file. */
void latest_make_room(const char *line, size_t length);
void latest_after_fork(void);

#endif
