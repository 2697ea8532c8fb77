/* The file behind preload/record/trace.h, which holds the lock. The first failure ends the trace,
 * with one message, and everything after it is passed over. */
#ifndef PRELOAD_RECORD_TRACE_FILE_H
#define PRELOAD_RECORD_TRACE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Settles where the trace will go, and touches no file. */
void trace_file_choose_folder(int pid, int64_t start);

/* Passes the choice on to child processes, through the environment. */
void trace_file_share_folder(void);

void trace_file_open(int pid, int64_t start);

/* Returns NULL, or the limit that the file has reached: there is then room for one last line. */
const char *trace_file_append(const char *text, size_t length);
void trace_file_append_last(const char *text, size_t length);

uint64_t trace_file_size(void);
bool trace_file_cut(uint64_t new_size); /* an append must follow */

/* The folder that holds the file, or NULL if there is no file. */
const char *trace_file_folder(void);

void trace_file_close(void);
void trace_file_after_fork(void);

#endif
