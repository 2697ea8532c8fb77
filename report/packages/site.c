#include "report/packages/site.h"

#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"

const char *python_site_of(const char *path)
{
    static const char *const names[] = {"/site-packages/", "/dist-packages/"};
    for (size_t i = 0; path && i < COUNT(names); i++) {
        const char *found = strstr(path, names[i]);
        if (found)
            return text_slice(path, (size_t)(found - path) + strlen(names[i]) - 1);
    }
    return NULL;
}
