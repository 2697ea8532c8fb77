/* Tells from a compiled file whether it works with NumPy 1 alone. No metadata says so. */
#ifndef REPORT_PACKAGES_NUMPY_ABI_H
#define REPORT_PACKAGES_NUMPY_ABI_H

#include "report/inspect/symbols.h"

enum numpy_use {
    NUMPY_1_UNUSED,    /* it uses no NumPy, or knows NumPy 2 as well */
    NUMPY_1_ON_DEMAND, /* it fails when it first meets an array, as pybind11's modules do */
    NUMPY_1_AT_IMPORT, /* it was compiled with the headers of NumPy 1 */
};

/* `file` may be NULL. */
enum numpy_use numpy_1_use_of(const struct symbols *file);

#endif
