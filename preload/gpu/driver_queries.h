/* The driver's functions that we call ourselves, and their parameters.
 * tests/scenarios/preload/gpu/signatures.cpp checks all this against cuda.h. */
#ifndef PRELOAD_GPU_DRIVER_QUERIES_H
#define PRELOAD_GPU_DRIVER_QUERIES_H

#define DRIVER_QUERIES(QUERY)                                                                      \
    QUERY(cuDriverGetVersion, int *)                                                               \
    QUERY(cuDeviceGetCount, int *)                                                                 \
    QUERY(cuDeviceGet, int *, int)                                                                 \
    QUERY(cuDeviceGetName, char *, int, int)                                                       \
    QUERY(cuDeviceGetAttribute, int *, int, int)                                                   \
    QUERY(cuModuleGetLoadingMode, int *)                                                           \
    QUERY(cuCtxGetCurrent, void **)                                                                \
    QUERY(cuMemGetInfo_v2, size_t *, size_t *)                                                     \
    QUERY(cuCtxGetDevice, int *)

enum { ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76, LOADING_EAGER = 1 };

#endif
