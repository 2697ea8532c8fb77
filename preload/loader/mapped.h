/* Reads the loader's own list of files, with no lock and no memory, as a signal handler must. */
#ifndef PRELOAD_LOADER_MAPPED_H
#define PRELOAD_LOADER_MAPPED_H

#include "preload/loader/object.h"

/* What the program would call under this name if we were not here. Only files that came with the
 * program are read, so it is always safe. Unlike dlsym it leaves dlerror alone. */
void *mapped_next(const char *name);
void *mapped_in_libc(const char *name);
void *mapped_next_before_libc(const char *name); /* NULL unless another tool defines it */

/* Another thread may be unloading a file, so whoever calls these must be ready for a fault. */
void *mapped_symbol(const char *name);
bool mapped_object_at(const void *address, struct object *object);

#endif
