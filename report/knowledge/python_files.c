#include "report/knowledge/python_files.h"

#include <string.h>

#include "report/base/text.h"

static const char *below_site(const char *file)
{
    const char *below = NULL;
    for (const char *at = file; (at = strstr(at, "-packages/")); at++)
        below = at + strlen("-packages/");
    return below;
}

/* The standard library is in lib/python3.12, lib64/python3.13t and the like, or frozen. */
static const char *below_standard(const char *file)
{
    if (text_starts(file, "<frozen "))
        return file + strlen("<frozen ");
    const char *folder = strstr(file, "/lib/python3.");
    folder = folder ? folder : strstr(file, "/lib64/python3.");
    const char *end = folder ? strchr(strchr(folder + 1, '/') + 1, '/') : NULL;
    return end ? end + 1 : NULL;
}

bool python_file_is_installed(const char *file)
{
    return below_site(file) != NULL;
}

bool python_file_is_standard(const char *file)
{
    return !below_site(file) && below_standard(file);
}

const char *python_file_package(const char *file)
{
    const char *top = below_site(file);
    top = top ? top : below_standard(file);
    return top ? text_slice(top, strcspn(top, "/.>")) : NULL;
}

bool python_file_is_cythons(const char *file)
{
    return text_matches_any("*.pyx *.pxi *.pxd", file);
}
