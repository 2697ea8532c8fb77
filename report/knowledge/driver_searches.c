#include "report/knowledge/driver_searches.h"

#include "report/base/memory.h"
#include "report/base/text.h"
#include "report/base/version.h"

static const struct driver_search searches[] = {
    {"triton", "==2.1.*", "libcuda.so", .reads_library_path = false},
    {"triton", ">=2.2,<3", "libcuda.so", true, "TRITON_LIBCUDA_PATH"},
    {"triton", ">=3", "libcuda.so.1", true, "TRITON_LIBCUDA_PATH"},
};

const struct driver_search *driver_search_find(const char *package, const char *version)
{
    for (size_t i = 0; i < COUNT(searches); i++)
        if (text_equal(searches[i].package, package) &&
            version_within(version, searches[i].versions))
            return &searches[i];
    return NULL;
}
