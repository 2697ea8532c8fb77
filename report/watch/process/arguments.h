/* The arguments of a function that is running in another process. Only the names of files and of
 * functions are taken from them. */
#ifndef REPORT_WATCH_PROCESS_ARGUMENTS_H
#define REPORT_WATCH_PROCESS_ARGUMENTS_H

#include "report/watch/process/stacks.h"

/* The innermost frame of that function, or NULL. */
const struct code_names *argument_frame(const python_stack *stack,
                                        const struct python_argument *argument);

/* The address of the object, or 0, as when the frame has returned. */
uint64_t argument_read(struct remote *remote, const struct interpreter *interpreter,
                       const struct code_names *frame, const struct python_argument *argument);

#endif
