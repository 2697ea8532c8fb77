/* Reads many files at once. That uses more cores, and hides the waits of a network's disk. */
#ifndef REPORT_BASE_PARALLEL_H
#define REPORT_BASE_PARALLEL_H

#include <stddef.h>

/* Calls `work` for each index below `count`, in any order, and returns when all are done and no
 * other thread is left. A call may write only to its own item, and may resize or free only the
 * blocks that it allocated. Those belong to the caller afterwards. */
void parallel_run(size_t count, void (*work)(size_t index, void *data), void *data);

#endif
