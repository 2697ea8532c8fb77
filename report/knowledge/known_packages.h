/* The packages whose names can be trusted to be what they seem. */
#ifndef REPORT_KNOWLEDGE_KNOWN_PACKAGES_H
#define REPORT_KNOWLEDGE_KNOWN_PACKAGES_H

#include <stdbool.h>

/* `name` is in normal form. */
bool package_is_known(const char *name);

/* The one that supplies a module, such as "pillow" for "PIL"; NULL for all but the widely used. */
const char *package_known_for_module(const char *module);

#endif
