/* Reads the dynamic symbols of a loaded object. Unlike dlsym, it looks at that object alone, and
 * leaves dlerror and the loader's reference counts as they are. */
#ifndef PRELOAD_LOADER_SYMBOLS_H
#define PRELOAD_LOADER_SYMBOLS_H

#include "preload/loader/object.h"

/* The address of the object's own definition, or NULL. `version` is NULL for the default. */
void *symbol_defined(const struct object *object, const char *name, const char *version);

/* The version that the object asks for with its symbol number `index`, or NULL. */
const char *symbol_version_needed(const struct object *object, size_t index);

#endif
