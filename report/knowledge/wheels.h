/* The names under which pip and conda really have NVIDIA's libraries. */
#ifndef REPORT_KNOWLEDGE_WHEELS_H
#define REPORT_KNOWLEDGE_WHEELS_H

#include <stdint.h>

#include "report/base/list.h"

/* Until CUDA 12, conda has all of the toolkit's libraries in this package. */
#define CONDA_WHOLE_TOOLKIT "cudatoolkit"

/* A wheel that holds nothing, and has an extra for each library of one toolkit. */
#define WHEEL_WHOLE_TOOLKIT "cuda-toolkit"

/* Wheels that have a library under one name and in one folder. */
struct wheel_series {
    const char *suffixes, *cudas; /* specifiers for the soname's number, and for CUDA */
    const char *versions;         /* for the wheel, if not all have it; {suffix} is that number */
    const char *folder;           /* in site-packages, if not the usual; {cuda} is the major one */
};

struct library_package {
    const char *stems;           /* of the catalog's libraries that it holds, joined by spaces */
    const char *pip;             /* without the "-cu12"; NULL if there is no wheel */
    const char *conda;           /* on conda-forge, or NULL */
    int megabytes;               /* of its wheel, roughly */
    struct wheel_series only[3]; /* the first that fits; with none, there are wheels for all */
    const char *conda_versions;  /* as `versions`, in conda's form */
};

/* The package that holds a library, given by name or path, or NULL. */
const struct library_package *library_package(const char *path);

/* NULL after the last. */
const struct library_package *library_package_at(size_t index);

/* The name of the wheel that has this soname for this major release of CUDA, or NULL. */
const char *wheel_name(const char *soname, int cuda);

/* What has to follow that name to get this soname: "==9.*", or "" if the name settles it. */
const char *wheel_specifiers(const char *soname, int cuda);

/* The releases of that wheel which still run on the GPU: "<9.11". NULL for all, or if `sm` is 0. */
const char *wheel_limit(const char *name, int64_t sm);

/* A requirement for the wheel, narrowed to those releases where it allows later ones too. */
const char *wheel_for_gpu(const char *name, const char *specifiers, int64_t sm);

/* Whether two wheels of different names put their files in one place. */
bool wheels_share_files(const char *name, const char *other);

/* The folder in site-packages into which that wheel puts it. */
const char *wheel_folder(const char *soname, int cuda);

/* The wheel that has ptxas and libdevice, and the folder in site-packages that is their toolkit. */
const char *wheel_of_nvcc(int cuda);
const char *wheel_of_nvcc_folder(int cuda);
#define CONDA_NVCC "cuda-nvcc"

/* Whether a package of this name holds GPU libraries, or compilers. */
bool wheel_holds_gpu_tools(const char *name);

/* Patterns for the folders in site-packages that those wheels put libraries into. */
text_list wheel_library_folders(void);

/* Adds what conda-forge needs to be told. `release` may be NULL, and `sm` 0. False if it has no
 * such package. */
bool conda_packages_add(text_list *packages, const char *soname, const char *release, int64_t sm);

/* Keeps conda to this major release of CUDA, and to those that know the GPU, unless `sm` is 0. */
const char *conda_cuda_requirement(const char *release, int64_t sm);

#endif
