/* Whose code a Python source file is, as far as its path tells. */
#ifndef REPORT_KNOWLEDGE_PYTHON_FILES_H
#define REPORT_KNOWLEDGE_PYTHON_FILES_H

#include <stdbool.h>

bool python_file_is_standard(const char *file);
bool python_file_is_installed(const char *file); /* it lies in a site-packages folder */

/* Cython names a source as it lay on the machine that built it, so the path tells no owner. */
bool python_file_is_cythons(const char *file);

/* The top-level package or module of a file that is one of those two; else NULL. */
const char *python_file_package(const char *file);

#endif
