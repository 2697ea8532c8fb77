/* Copies, writes and removes files. Each sets errno when it fails, and none follows a link. */
#ifndef REPORT_TRIAL_SYSTEM_FILES_H
#define REPORT_TRIAL_SYSTEM_FILES_H

#include <stdbool.h>
#include <sys/stat.h>

/* A file of its own with the same bytes, mode and times; of a symbolic link, the same link. */
bool file_copy(const char *from, const char *to);

/* Puts a copy in the place of `to` in one step, or with `may_link` a hard link where it can. */
bool file_replace(const char *from, const char *to, bool may_link);

/* Likewise in one step, so that nobody finds half of the text. */
bool file_write(const char *path, const char *text, mode_t mode);

/* A file, or a folder with all that it holds. What is absent counts as removed. */
bool file_remove(const char *path);

/* Whether one is a copy of the other, as far as size, mode and time of change tell. */
bool files_look_alike(const struct stat *one, const struct stat *other);

/* On an overlay, as in a container, a hard link first copies the whole file. */
bool files_link_cheaply(const char *from_folder, const char *to_folder);

#endif
