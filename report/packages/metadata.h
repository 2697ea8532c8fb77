/* Reads the text of Python packages' metadata. Nothing here touches the disk. */
#ifndef REPORT_PACKAGES_METADATA_H
#define REPORT_PACKAGES_METADATA_H

#include "report/packages/package.h"

/* "Nvidia_cuDNN.cu12" becomes "nvidia-cudnn-cu12". */
const char *metadata_normal_name(const char *name);

/* The name and version in "torch-2.5.1.dist-info". False if it is no such folder name. */
bool metadata_from_folder_name(const char *name, struct package *package);

/* The CUDA major release in a name such as "nvidia-cublas-cu12" or "cupy-cuda13x", or NULL. */
const char *metadata_cuda_in_name(const char *name);

/* Those of the Requires-Dist lines that name GPU packages. */
text_list metadata_gpu_requirements(const text_list *lines);

/* A line of PEP 508: `torch[opt] >=2.4 ; extra == "gpu"`, or `name @ https://...`. */
struct requirement {
    const char *name;       /* in normal form, like the extras */
    const char *specifiers; /* "==12.4.127", or "" */
    text_list extras;       /* those that it asks of that package */
    const char *url;        /* or NULL */
    const char *marker;     /* for marker.h, or NULL */
};

/* It refuses nothing, since installers have accepted much that PEP 508 does not. */
struct requirement metadata_requirement(const char *line);

/* The same line with no address in it. */
const char *metadata_without_url(const char *line);

/* The quoted version that Python source gives to `key`, as a variable or in a dictionary. */
const char *metadata_build_value(const char *source, const char *key);

#endif
