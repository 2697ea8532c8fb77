#include "tracer/gpu/catalog.h"

#include <string.h>

static const struct library libraries[] = {
    {"libcuda", "the NVIDIA driver", FAMILY_DRIVER, USE_ESSENTIAL},
    {"libnvidia-ml", "NVML", FAMILY_DRIVER, USE_OPTIONAL},
    {"libnvidia-ptxjitcompiler", "the driver's compiler", FAMILY_DRIVER, USE_OPTIONAL},
    {"libnvidia-nvvm", "the driver's NVVM", FAMILY_DRIVER, USE_OPTIONAL},
    {"libnvidia-nvvm70", "the driver's older NVVM", FAMILY_DRIVER, USE_OPTIONAL},
    {"libnvidia-tileiras", "the driver's Tile IR compiler", FAMILY_DRIVER, USE_OPTIONAL},
    {"libnvidia-gpucomp", "the driver's shared compiler", FAMILY_DRIVER, USE_OPTIONAL},
    {"libnvidia-fatbinaryloader", "the driver's code loader", FAMILY_DRIVER, USE_OPTIONAL},

    {"libcudart", "the CUDA runtime", FAMILY_TOOLKIT, USE_ESSENTIAL},
    {"libcublas", "cuBLAS", FAMILY_TOOLKIT, USE_ESSENTIAL},
    {"libcublasLt", "cuBLASLt", FAMILY_TOOLKIT, USE_ESSENTIAL},
    {"libcufft", "cuFFT", FAMILY_TOOLKIT, USE_ESSENTIAL},
    {"libcufftw", "cuFFTW", FAMILY_TOOLKIT, USE_OPTIONAL},
    {"libcurand", "cuRAND", FAMILY_TOOLKIT, USE_ESSENTIAL},
    {"libcusolver", "cuSOLVER", FAMILY_TOOLKIT, USE_ESSENTIAL},
    {"libcusolverMg", "cuSOLVERMg", FAMILY_TOOLKIT, USE_SELDOM},
    {"libcusparse", "cuSPARSE", FAMILY_TOOLKIT, USE_ESSENTIAL},
    {"libnvrtc", "NVRTC", FAMILY_TOOLKIT, USE_OPTIONAL},
    {"libnvrtc-builtins", "NVRTC's builtins", FAMILY_TOOLKIT, USE_OPTIONAL},
    {"libnvJitLink", "nvJitLink", FAMILY_TOOLKIT, USE_OPTIONAL},
    {"libcupti", "CUPTI", FAMILY_TOOLKIT, USE_OPTIONAL},
    {"libnvvm", "NVVM", FAMILY_TOOLKIT, USE_OPTIONAL},
    {"libnvToolsExt", "NVTX", FAMILY_TOOLKIT, USE_OPTIONAL},
    {"libcufile", "cuFile", FAMILY_TOOLKIT, USE_SELDOM},
    {"libnvjpeg", "nvJPEG", FAMILY_TOOLKIT, USE_SELDOM},
    {"libnpp*", "NPP", FAMILY_TOOLKIT, USE_OPTIONAL},

    {"libcudnn", "cuDNN", FAMILY_CUDNN, USE_ESSENTIAL},
    {"libcudnn_*", "cuDNN", FAMILY_CUDNN, USE_ESSENTIAL},

    {"libnvinfer", "TensorRT", FAMILY_TENSORRT, USE_OPTIONAL},
    {"libnvinfer_*", "TensorRT", FAMILY_TENSORRT, USE_OPTIONAL},
    {"libnvonnxparser", "TensorRT", FAMILY_TENSORRT, USE_OPTIONAL},
    {"libnvparsers", "TensorRT", FAMILY_TENSORRT, USE_OPTIONAL},

    {"libnccl", "NCCL", FAMILY_ADDON, USE_OPTIONAL},
    {"libcusparseLt", "cuSPARSELt", FAMILY_ADDON, USE_SELDOM},
    {"libcudss", "cuDSS", FAMILY_ADDON, USE_OPTIONAL},
    {"libcutensor", "cuTENSOR", FAMILY_ADDON, USE_OPTIONAL},
    {"libnvshmem_host", "NVSHMEM", FAMILY_ADDON, USE_SELDOM},

    {"libOpenCL", "the OpenCL loader", FAMILY_OPENCL, USE_OPTIONAL},
    {"libnvidia-opencl", "NVIDIA's OpenCL", FAMILY_OPENCL, USE_OPTIONAL},
    {"libamdocl64", "AMD's OpenCL", FAMILY_OPENCL, USE_OPTIONAL},
    {"libigdrcl", "Intel's GPU OpenCL", FAMILY_OPENCL, USE_OPTIONAL},
    {"libintelocl", "Intel's CPU OpenCL", FAMILY_OPENCL, USE_OPTIONAL},
    {"libMesaOpenCL", "Mesa's OpenCL", FAMILY_OPENCL, USE_OPTIONAL},
    {"libRusticlOpenCL", "Mesa's Rusticl", FAMILY_OPENCL, USE_OPTIONAL},
    {"libpocl", "PoCL", FAMILY_OPENCL, USE_OPTIONAL},

    {"libamdhip64", "the HIP runtime", FAMILY_ROCM, USE_OPTIONAL},
    {"libhsa-runtime64", "the HSA runtime", FAMILY_ROCM, USE_OPTIONAL},
    {"libamd_comgr", "AMD's code object manager", FAMILY_ROCM, USE_OPTIONAL},
    {"libhiprtc", "hiprtc", FAMILY_ROCM, USE_OPTIONAL},
    {"libhipblas", "hipBLAS", FAMILY_ROCM, USE_OPTIONAL},
    {"libhipblaslt", "hipBLASLt", FAMILY_ROCM, USE_OPTIONAL},
    {"libhipfft", "hipFFT", FAMILY_ROCM, USE_OPTIONAL},
    {"libhiprand", "hipRAND", FAMILY_ROCM, USE_OPTIONAL},
    {"libhipsolver", "hipSOLVER", FAMILY_ROCM, USE_OPTIONAL},
    {"libhipsparse", "hipSPARSE", FAMILY_ROCM, USE_OPTIONAL},
    {"librocblas", "rocBLAS", FAMILY_ROCM, USE_OPTIONAL},
    {"librocfft", "rocFFT", FAMILY_ROCM, USE_OPTIONAL},
    {"librocrand", "rocRAND", FAMILY_ROCM, USE_OPTIONAL},
    {"librocsolver", "rocSOLVER", FAMILY_ROCM, USE_OPTIONAL},
    {"librocsparse", "rocSPARSE", FAMILY_ROCM, USE_OPTIONAL},
    {"libMIOpen", "MIOpen", FAMILY_ROCM, USE_OPTIONAL},
    {"librccl", "RCCL", FAMILY_ROCM, USE_OPTIONAL},
};

const char *library_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool library_is_driver_helper(const char *path)
{
    const struct library *library = catalog_find(path);
    return library && library->family == FAMILY_DRIVER && library->use == USE_OPTIONAL &&
           strcmp(library->stem, "libnvidia-ml") != 0;
}

bool library_name_parse(const char *path, struct library_name *name)
{
    enum { HASH_DIGITS = 8 };
    const char *base = library_base_name(path);
    const char *so = strstr(base, ".so");
    while (so && so[3] != '\0' && so[3] != '.')
        so = strstr(so + 1, ".so");
    if (!so)
        return false;

    size_t length = (size_t)(so - base);
    bool renamed = length > HASH_DIGITS + 1 && strchr("-.", so[-HASH_DIGITS - 1]) &&
                   strspn(so - HASH_DIGITS, "0123456789abcdef") == HASH_DIGITS;
    *name = (struct library_name){
        .stem = base,
        .stem_length = renamed ? length - HASH_DIGITS - 1 : length,
        .suffix = so[3] ? so + 4 : "",
        .renamed = renamed,
    };
    return true;
}

static bool stem_matches(const char *pattern, const struct library_name *name)
{
    size_t i = sizeof "lib" - 1; /* which both start with */
    while (i < name->stem_length && pattern[i] == name->stem[i])
        i++;
    return pattern[i] == '*' || (pattern[i] == '\0' && i == name->stem_length);
}

const struct library *catalog_find(const char *path)
{
    struct library_name name;
    if (!path || !library_name_parse(path, &name) || strncmp(name.stem, "lib", 3) != 0)
        return NULL;
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        if (stem_matches(libraries[i].stem, &name))
            return &libraries[i];
    return NULL;
}

const struct library *catalog_at(size_t index)
{
    return index < sizeof libraries / sizeof *libraries ? &libraries[index] : NULL;
}

static bool parse_pair(const char *a, const char *b, struct library_name *x, struct library_name *y)
{
    return library_name_parse(a, x) &&
           strncmp(library_base_name(b), x->stem, x->stem_length) == 0 &&
           library_name_parse(b, y) && x->stem_length == y->stem_length;
}

bool library_same_stem(const char *a, const char *b)
{
    struct library_name x, y;
    return parse_pair(a, b, &x, &y);
}

static bool suffix_extends(const char *longer, const char *shorter)
{
    size_t length = strlen(shorter);
    return length == 0 ||
           (strncmp(longer, shorter, length) == 0 && (!longer[length] || longer[length] == '.'));
}

bool library_same_release(const char *wanted, const char *soname)
{
    struct library_name x, y;
    if (!parse_pair(wanted, soname, &x, &y))
        return false;

    /* In the toolkit ".so.10.0" is CUDA 10.0 and ".so.10" a later release, not a shorter name. */
    const struct library *library = catalog_find(wanted);
    if (library && library->family == FAMILY_TOOLKIT && strcmp(x.suffix, "10.0") == 0 &&
        strcmp(y.suffix, "10") == 0)
        return false;
    return suffix_extends(x.suffix, y.suffix) || suffix_extends(y.suffix, x.suffix);
}

bool library_is_compat(const char *path)
{
    static const char *const folders[] = {COMPAT_FOLDERS};
    for (; path && *path; path += strcspn(path, "/")) {
        path += strspn(path, "/");
        for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
            size_t length = strlen(folders[i]);
            if (strncmp(path, folders[i], length) == 0 && (!path[length] || path[length] == '/'))
                return true;
        }
    }
    return false;
}
