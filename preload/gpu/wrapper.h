/* The wrapped functions of this process, each behind a trampoline of its own. Two releases of one
 * library thus keep their calls apart. */
#ifndef PRELOAD_GPU_WRAPPER_H
#define PRELOAD_GPU_WRAPPER_H

#include "preload/gpu/frame.h"
#include "preload/gpu/hook.h"
#include "preload/gpu/library.h"

#include <stdatomic.h>

struct wrapper {
    void *_Atomic real; /* NULL while the trampoline is free */
    const struct hook *hook;
    struct gpu_library *library;
    const char *name;
    enum when when; /* the hook's, one load nearer for a launch */
    int subject_position;
    uintptr_t subject_mask, subject_offset;
    const char *trampoline;
};

extern struct wrapper wrappers[];
extern atomic_size_t wrappers_used; /* none from here on has ever been */

/* The kernel, module or device that a call is about, as a handle. */
static inline uintptr_t wrapper_subject(const struct wrapper *wrapper, const struct frame *frame)
{
    return (frame->registers[wrapper->subject_position] & wrapper->subject_mask) +
           wrapper->subject_offset;
}

/* The first argument that has one of these letters in the hook's shape, or NULL. */
static inline void *wrapper_argument(const struct wrapper *wrapper, const struct frame *frame,
                                     const char *letters)
{
    int position = hook_argument(wrapper->hook, letters);
    return position < 0 ? NULL : (void *)frame_argument(frame, position);
}

/* For any thread. The trampoline of a wrapped function, or `address` itself. */
void *wrapper_existing(void *address);

struct wrapper *wrapper_of(const void *real_function); /* NULL if it has none */

#endif
