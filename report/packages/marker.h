/* The conditions on Python's requirements: `sys_platform == "linux" and extra == "cuda"`. */
#ifndef REPORT_PACKAGES_MARKER_H
#define REPORT_PACKAGES_MARKER_H

#include "report/base/list.h"

/* A CPython on Linux. */
struct marker_setting {
    const char *python;  /* "3.11", or NULL if it is not known */
    const char *machine; /* "x86_64" */
    const char *extra;   /* the one that is asked for, or NULL */
};

struct marker_setting marker_setting_here(const char *python);

/* False too for a marker that is malformed, or that rests on what is not known. */
bool marker_holds(const char *marker, const struct marker_setting *setting);

/* The extras with which it holds. */
text_list marker_extras(const char *marker, const struct marker_setting *setting);

#endif
