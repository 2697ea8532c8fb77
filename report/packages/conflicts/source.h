/* Reads just enough of Python source to tell whose a name is. It goes by lines and words, so a
 * comment can mislead it; its callers ask only about code that has already failed. */
#ifndef REPORT_PACKAGES_CONFLICTS_SOURCE_H
#define REPORT_PACKAGES_CONFLICTS_SOURCE_H

#include "report/packages/installed.h"

/* Where the text next has `name` as a whole identifier, or NULL. */
const char *source_find_name(const char *text, const char *name);

/* The statement that starts on that line, up to its closing bracket; or NULL. */
const char *source_statement(const char *text, int64_t line);

/* A name that a file gets by an absolute import. */
struct import {
    const char *name, *module;
};
typedef LIST(struct import) import_list;
import_list source_imports(const char *text);

enum definition { DEFINES_CLASS, DEFINES_FUNCTION, DEFINES_ATTRIBUTE };

/* Where the text defines the name in that way, or NULL. */
const char *source_definition(const char *text, enum definition kind, const char *name);

/* The first of the package's source files that does, or NULL. */
const char *package_definition(const struct installed *installed, enum definition kind,
                               const char *name);

#endif
