#include "preload/gpu/gpu.h"

#include "preload/base/environment.h"
#include "preload/gpu/cache.h"
#include "preload/gpu/call.h"
#include "preload/gpu/compiler_process.h"
#include "preload/gpu/rebind.h"
#include "preload/gpu/wrapping.h"
#include "preload/loader/objects.h"

static bool off;
static size_t libraries; /* that define hooked functions; without one there is nothing to rebind */

bool gpu_hooks(const char *name)
{
    return !off && hook_find(name);
}

/* A program that links no GPU library is first looked at in its first hook. */
static void adopt_objects(struct object *first)
{
    for (struct object *object = first; object; object = object->next)
        libraries += wrappers_adopt(object);
    if (libraries)
        rebind_objects(first);
}

static void release_object(struct object *object)
{
    libraries -= object->gpu != NULL;
    wrappers_release(object);
}

void gpu_start(void)
{
    off = setting_is_off("CUDATRACE_GPU_HOOKS");
    if (off)
        return;
    objects_watch((struct objects_watcher){adopt_objects, release_object});
    compiler_process_begin();
}

void *gpu_symbol_found(const char *name, void *address, const struct object *caller)
{
    /* A library that looks up its own functions must go on seeing them as they are. */
    return caller == object_at(address) ? address : wrapper_create(name, address);
}

void gpu_after_fork(void)
{
    calls_after_fork();
    driver_after_fork();
    cache_after_fork();
    compiler_process_after_fork();
}

void gpu_exit(int status, bool may_allocate)
{
    calls_flush();
    if (may_allocate)
        cache_note_after();
    compiler_process_end(status);
}
