/* What is known of the driver's handles: the module behind each, and whether it was used yet.
 * The table has a fixed size. A handle that is crowded out is as good as new. */
#ifndef PRELOAD_GPU_HANDLES_H
#define PRELOAD_GPU_HANDLES_H

#include "preload/gpu/module.h"

/* From then on the trampolines let a WHEN_ONCE_EACH call with this handle go by. */
void handle_mark_used(uintptr_t handle);
bool handle_is_used(uintptr_t handle);

/* The driver gives an address out again, so another module makes the handle an unused one. */
void handle_set_module(uintptr_t handle, const struct module *module);
const struct module *handle_module(uintptr_t handle); /* NULL if unknown */

/* Gives a handle the module of the one that it was looked up in. Takes no lock. */
void handle_inherit_module(uintptr_t handle, uintptr_t from);

#endif
