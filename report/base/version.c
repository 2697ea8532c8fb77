#include "report/base/version.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "report/base/text.h"

enum { MOST_PARTS = 8 };

int version_part(const char *version, int index)
{
    for (int i = 0; version && isdigit((unsigned char)*version); i++) {
        char *end;
        long part = strtol(version, &end, 10);
        if (i == index)
            return part > INT_MAX ? INT_MAX : (int)part;
        version = *end == '.' ? end + 1 : NULL;
    }
    return -1;
}

int version_compare(const char *a, const char *b)
{
    for (int i = 0; i < MOST_PARTS; i++) {
        int x = version_part(a, i), y = version_part(b, i);
        if (x != y && (x > 0 || y > 0))
            return x < y ? -1 : 1;
    }
    return 0;
}

int version_order(const void *a, const void *b)
{
    return version_compare(*(const char *const *)a, *(const char *const *)b);
}

const char *version_cut(const char *version, int parts)
{
    if (!version)
        return NULL;
    size_t length = strcspn(version, ".");
    while (--parts > 0 && version[length])
        length += 1 + strcspn(version + length + 1, ".");
    return text_slice(version, length);
}
