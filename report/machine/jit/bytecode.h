/* Whether Python finds, and can keep, the compiled form of the modules that it imports. */
#ifndef REPORT_MACHINE_JIT_BYTECODE_H
#define REPORT_MACHINE_JIT_BYTECODE_H

#include "report/machine/facts.h"
#include "report/machine/jit/cache_use.h"

/* The site, the standard library or the package that holds a source file; else that file. */
const char *bytecode_root(const struct folder_view *view, const char *source);

/* What the user's variables and the disk mean for the bytecode of `source`, which is below `root`.
 */
struct bytecode_use bytecode_survey(const struct cache_user *user, const char *root,
                                    const char *source);

/* Whether bytecode has been written for it since that second of the clock. */
bool bytecode_was_stored(const struct cache_user *user, const char *source, time_t since);

/* For a job that has not run: adds the frameworks, and the large packages that are built on them,
 * which have none. */
void bytecode_predict(struct facts *facts, const struct cache_user *user);

#endif
