#include "report/packages/numpy_abi.h"

#include <string.h>

static bool holds(const char *bytes, size_t size, const char *text)
{
    return memmem(bytes, size, text, strlen(text));
}

/* NumPy's headers put into each binary the name of the module that it takes NumPy's functions
 * from. Those of NumPy 2 put the new name there too, and so does a pybind11 that knows NumPy 2. */
enum numpy_use numpy_1_use_of(const struct symbols *file)
{
    size_t size = 0;
    const char *bytes = file ? symbols_section(file, ".rodata", &size) : NULL;
    if (!bytes || !holds(bytes, size, "_ARRAY_API") || holds(bytes, size, "numpy._core") ||
        !holds(bytes, size, "numpy.core"))
        return NUMPY_1_UNUSED;
    return holds(bytes, size, "compiled against ABI") ? NUMPY_1_AT_IMPORT : NUMPY_1_ON_DEMAND;
}
