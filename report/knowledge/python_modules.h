/* What Python itself brings, for when its files cannot tell. */
#ifndef REPORT_KNOWLEDGE_PYTHON_MODULES_H
#define REPORT_KNOWLEDGE_PYTHON_MODULES_H

#include <stdbool.h>

/* A module that programs took for granted, and that is gone. */
struct retired_module {
    const char *name;
    const char *since;    /* the first release without it */
    const char *supplier; /* the requirement that brings it back, or NULL */
    const char *package;  /* whose release that is; NULL for Python's */
};
const struct retired_module *python_module_retired(const char *name);

/* True for the standard modules that are compiled in, or that are widely used. */
bool python_module_is_standard(const char *name);

/* Whether it is a folder that unrelated packages share, as google/ is. */
bool python_module_is_namespace(const char *name);

/* Whether it judges classes and functions as they are defined, as dataclasses does. */
bool python_module_checks_definitions(const char *name);

bool python_type_is_built_in(const char *name);
bool python_attribute_is_built_in(const char *name); /* of a string, a container or a file */

#endif
