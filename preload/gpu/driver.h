/* What the driver says of itself and its GPUs. Only questions that change nothing are asked, and
 * only from inside a call that the program makes to it. */
#ifndef PRELOAD_GPU_DRIVER_H
#define PRELOAD_GPU_DRIVER_H

#include "preload/gpu/driver_queries.h"
#include "preload/loader/object.h"

#include <stdatomic.h>

enum { GPU_KINDS_MAX = 4 };

struct driver {
#define DRIVER_FIELD(name, ...) int (*(name))(__VA_ARGS__);
    DRIVER_QUERIES(DRIVER_FIELD)
    const char *path;
    atomic_int announced_by; /* the process whose trace has the version */
};

void driver_open(struct driver *driver, const struct object *object);

/* Each writes its events once. GPUs become known only after the program's cuInit. */
void driver_note_version(struct driver *driver, int version);
void driver_ask_version(struct driver *driver);
void driver_ask_gpus(struct driver *driver);

/* Compute capabilities, 0 where unknown: of a device, of the one that this thread works on, and
 * the distinct ones of this machine by number. */
unsigned driver_device_sm(int device);
unsigned driver_current_sm(const struct driver *driver);
unsigned driver_kind_sm(size_t kind);

/* Of this thread's GPU. False where it has none, or the driver does not say. */
bool driver_ask_memory(const struct driver *driver, size_t *free_bytes, size_t *total_bytes);

bool driver_loads_eagerly(const struct driver *driver);

void driver_after_fork(void);

#endif
