/* Whether a package's compiled file was meant to load here. Its user installed it, so it was,
 * unless something shows otherwise. */
#ifndef REPORT_DIAGNOSE_SYMPTOMS_EXTENSIONS_H
#define REPORT_DIAGNOSE_SYMPTOMS_EXTENSIONS_H

#include "report/diagnose/symptoms/problem.h"

/* Whether the file only loads what a script tells it to, as Python and its ctypes do. */
bool file_is_go_between(const char *path);

/* NVIDIA's libraries are no extensions, whoever installed them. */
bool extension_is_installed(const struct process *process, const char *file);

/* Whether the file whose load failed exists only for those who have what it lacks. */
bool extension_is_optional(const struct process *process, const struct problem *problem);

/* Whether the next thing that the program loaded is a plainer build of it: _swig after _swig_avx2.
 */
bool extension_had_fallback(const struct process *process, const struct problem *problem);

#endif
