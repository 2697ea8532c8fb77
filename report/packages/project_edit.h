/* The edits of a manifest for which its own tool has no command. Making one twice does no harm. */
#ifndef REPORT_PACKAGES_PROJECT_EDIT_H
#define REPORT_PACKAGES_PROJECT_EDIT_H

#include "report/base/toml_file.h"

/* Has a uv project do without the package, though another asks for it. */
bool project_exclude(struct toml_file *file, const char *name, struct failure *failure);

/* Each has the project take that package from the index, and no other package. */
bool project_index_for_uv(struct toml_file *file, const char *index, const char *name,
                          struct failure *failure);
bool project_index_for_pixi(struct toml_file *file, const char *index, const char *name,
                            struct failure *failure);

/* What a manifest calls an index: "pytorch-cu128" for https://download.pytorch.org/whl/cu128. */
const char *project_index_label(const char *index);

#endif
