/* The kernel's number of a Python thread. */
#ifndef REPORT_WATCH_PROCESS_THREAD_IDS_H
#define REPORT_WATCH_PROCESS_THREAD_IDS_H

#include "report/watch/process/member.h"

/* 0 where it cannot be found. */
int thread_id_find(struct member *member, const python_stack *main, const python_stack *stack);

#endif
