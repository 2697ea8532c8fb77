/* The threads that run no Python. PyTorch's own threads are the first to touch mapped weights, and
 * loaders written in Rust or C++ read in theirs. */
#ifndef REPORT_WATCH_PROCESS_NATIVE_THREADS_H
#define REPORT_WATCH_PROCESS_NATIVE_THREADS_H

#include "report/watch/process/member.h"
#include "report/watch/process/thread_wait.h"

/* Replaces `wait` by that of a thread which waits for a file's data, if one is found. */
void native_reader_find(struct member *member, struct thread_wait *wait, int64_t now);

#endif
