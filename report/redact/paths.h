/* Hides the folders and files of the user's own work, and leaves those of software. Whether a part
 * of a path is hidden depends only on the path up to there, so paths that lay within each other
 * still do. */
#ifndef REPORT_REDACT_PATHS_H
#define REPORT_REDACT_PATHS_H

#include "report/redact/names.h"

/* All that lies in it is other people's code, as in site-packages. Add these first, */
void paths_add_open(struct privacy *privacy, const char *folder);

/* then the user's own folders. A file stands for its folder. All below them is hidden. */
void paths_add_own(struct privacy *privacy, const char *path);

/* The paths to programs and libraries come last. They are shown, unless they lie in the above. */
void paths_add_software(struct privacy *privacy, const char *path);

/* Makes the name of the package that holds it public, if it lies in site-packages. */
void package_folder_publish(struct privacy *privacy, const char *path);

/* Whether it lies in site-packages, in Python's own library or in a folder of the system. */
bool path_is_open(const struct privacy *privacy, const char *path);

/* It may be relative, and is then taken to be the user's own. */
const char *path_hide(struct privacy *privacy, const char *path);

#endif
