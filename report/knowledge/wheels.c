#include "report/knowledge/wheels.h"

#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/releases.h"
#include "tracer/gpu/catalog.h"

enum { FIRST_SPLIT_IN_CONDA = 12, OLDEST_CONDA_CUDNN = 7, LAST_WITH_TOOLS_EXT = 12 };
static const char oldest_conda_toolkit[] = "9.2";

#define ITS_NUMBER "=={suffix}.*"

/* clang-format off */
static const struct library_package packages[] = {
    {"libcudart", "nvidia-cuda-runtime", "cuda-cudart", .megabytes = 3},
    {"libcublas libcublasLt", "nvidia-cublas", "libcublas", .megabytes = 550},
    {"libcufft libcufftw", "nvidia-cufft", "libcufft", .megabytes = 200},
    {"libcurand", "nvidia-curand", "libcurand", .megabytes = 65},
    {"libcusolver libcusolverMg", "nvidia-cusolver", "libcusolver", .megabytes = 300},
    {"libcusparse", "nvidia-cusparse", "libcusparse", .megabytes = 300},
    {"libnvrtc", "nvidia-cuda-nvrtc", "cuda-nvrtc", .megabytes = 90},
    {"libnvrtc-builtins", "nvidia-cuda-nvrtc", "cuda-nvrtc", 90,
     .only = {{">=11.7", "", .versions = ITS_NUMBER}}},
    {"libnvJitLink", "nvidia-nvjitlink", "libnvjitlink", 40, .only = {{"", .cudas = ">=12"}}},
    {"libcupti", "nvidia-cuda-cupti", "cuda-cupti", 10,
     .only = {{">=11.7", "", .versions = ITS_NUMBER}}},
    {"libnvToolsExt", "nvidia-nvtx", "cuda-nvtx", 1,
     {{"", .cudas = "==11"}, {"", "==12", .versions = "==12.4.127"}}, "<12.9"},
    {"libcufile", "nvidia-cufile", "libcufile", 1, .only = {{"", .cudas = ">=12"}}},
    {"libnvjpeg", "nvidia-nvjpeg", "libnvjpeg", 5, .only = {{">=11", "", .versions = ITS_NUMBER}}},
    {"libnpp*", "nvidia-npp", "libnpp", 250, .only = {{">=11", "", .versions = ITS_NUMBER}}},
    {"libcudnn libcudnn_*", "nvidia-cudnn", "cudnn", 700,
     {{">=9", "", .versions = ITS_NUMBER}, {"==8", "<=12", .versions = ITS_NUMBER}}, "={suffix}"},
    {"libnvinfer libnvinfer_* libnvonnxparser libnvparsers", "tensorrt", .megabytes = 3000,
     .only = {{">=10", "", ITS_NUMBER, "tensorrt_libs"}}},
    {"libnccl", "nvidia-nccl", "nccl", .megabytes = 300},
    {"libcusparseLt", "nvidia-cusparselt", "cusparselt", 200,
     .only = {{"", "==12", .versions = ">=0.7"}, {"", ">=13", .versions = "<0.9"}}},
    {"libcudss", "nvidia-cudss", "libcudss", 150,
     .only = {{"", ">=12", ITS_NUMBER, "nvidia/cu{cuda}/lib"}}},
    {"libcutensor", "cutensor", "cutensor", 250,
     {{">=2", "", ITS_NUMBER, "cutensor/lib"}, {"==1", "<=12", ITS_NUMBER, "cutensor/lib"}},
     "={suffix}"},
    {"libnvshmem_host", "nvidia-nvshmem", .megabytes = 500},
    {"libOpenCL", .conda = "ocl-icd"},
    {"libpocl", .conda = "pocl"},
};
/* clang-format on */

/* Libraries that dropped older GPUs between two releases of the same soname. */
static const struct {
    const char *pip;
    int64_t oldest_sm; /* that it still runs on */
    const char *versions_before;
} dropped_gpus[] = {
    {"nvidia-cudnn", 75, "<9.11"},
    {"tensorrt", 75, "<10.5"},
};

/* Where wheels that no fix would name have put libraries. */
#define OTHER_FOLDERS "nvidia/*/lib nvidia/*/nvvm/lib64 cusparselt/lib"

const struct library_package *library_package_at(size_t index)
{
    return index < COUNT(packages) ? &packages[index] : NULL;
}

const struct library_package *library_package(const char *path)
{
    const struct library *library = catalog_find(path);
    for (size_t i = 0; library && i < COUNT(packages); i++)
        if (text_has_word(packages[i].stems, library->stem))
            return &packages[i];
    return NULL;
}

/* As much of it as a soname has: "9" of cuDNN's "9.1.0", but "11.7" of CUPTI's. */
static const char *suffix_of(const char *soname)
{
    struct library_name name;
    if (!library_name_parse(soname, &name) || !*name.suffix)
        return NULL;
    struct release_range range = release_of_library(soname, NULL);
    bool of_one_release = range.first && text_equal(range.first, range.last);
    return version_cut(name.suffix, of_one_release ? 2 : 1);
}

/* NVTX needs nothing else of its toolkit, so the last wheel that has its old name serves all. */
static int wheel_cuda(const char *soname, int cuda)
{
    return library_same_stem(soname, "libnvToolsExt.so") && cuda > LAST_WITH_TOOLS_EXT
               ? LAST_WITH_TOOLS_EXT
               : cuda;
}

/* NULL if no wheel has it. */
static const struct wheel_series *series_find(const char *soname, int cuda)
{
    static const struct wheel_series all;
    const struct library_package *package = library_package(soname);
    const char *release = text_format("%d", wheel_cuda(soname, cuda)), *suffix = suffix_of(soname);
    if (!package || !package->pip || release_wheel_naming(release) == WHEELS_NONE ||
        !release_within(release, release_of_library(soname, NULL)))
        return NULL;
    /* The wheels for CUDA 11 are of its last releases, which renamed some libraries. */
    const char *shipped = release_soname(release, catalog_find(soname)->stem);
    if (shipped && !library_same_release(soname, shipped))
        return NULL;
    for (const struct wheel_series *series = package->only;
         series < package->only + COUNT(package->only) && series->cudas; series++)
        if ((!suffix || version_within(suffix, series->suffixes)) &&
            version_within(release, series->cudas))
            return series;
    return package->only[0].cudas ? NULL : &all;
}

static bool has_plain_names(int cuda)
{
    return release_wheel_naming(text_format("%d", cuda)) == WHEELS_PLAIN;
}

static bool has_plain_name(const char *soname, int cuda)
{
    return catalog_find(soname)->family == FAMILY_TOOLKIT &&
           has_plain_names(wheel_cuda(soname, cuda));
}

const char *wheel_name(const char *soname, int cuda)
{
    if (!series_find(soname, cuda))
        return NULL;
    const char *name = library_package(soname)->pip;
    return has_plain_name(soname, cuda) ? name
                                        : text_format("%s-cu%d", name, wheel_cuda(soname, cuda));
}

static const char *with_suffix(const char *versions, const char *soname)
{
    if (!text_has(versions, "{suffix}"))
        return text_or(versions, "");
    return suffix_of(soname) ? text_replace(versions, "{suffix}", suffix_of(soname)) : "";
}

const char *wheel_specifiers(const char *soname, int cuda)
{
    const struct wheel_series *series = series_find(soname, cuda);
    bool loose = has_plain_names(cuda) && release_numbers_library(catalog_find(soname)->stem);
    return with_suffix(loose ? ITS_NUMBER : series ? series->versions : NULL, soname);
}

const char *wheel_limit(const char *name, int64_t sm)
{
    for (size_t i = 0; sm && i < COUNT(dropped_gpus); i++)
        if (sm < dropped_gpus[i].oldest_sm &&
            text_starts(name, text_format("%s-cu", dropped_gpus[i].pip)))
            return dropped_gpus[i].versions_before;
    return NULL;
}

const char *wheel_for_gpu(const char *name, const char *specifiers, int64_t sm)
{
    const char *limit = wheel_limit(name, sm);
    bool narrows = limit && version_ranges_meet(specifiers, limit) &&
                   version_ranges_meet(specifiers, text_format(">=%s", limit + 1));
    return text_format("%s%s%s%s", name, specifiers, narrows && *specifiers ? "," : "",
                       narrows ? limit : "");
}

/* Only the toolkit's own wheels put the release of CUDA into their files' names or folders. */
bool wheels_share_files(const char *name, const char *other)
{
    if (text_equal(name, other) ||
        !text_equal(text_between(name, "", "-cu1"), text_between(other, "", "-cu1")))
        return false;
    for (size_t i = 0; i < COUNT(packages); i++)
        if (text_equal(packages[i].pip, text_between(name, "", "-cu1"))) {
            const char *soname = text_format("%s.so", text_between(packages[i].stems, "", " "));
            return catalog_find(soname)->family != FAMILY_TOOLKIT &&
                   !text_has(packages[i].only[0].folder, "{cuda}");
        }
    return false;
}

const char *wheel_folder(const char *soname, int cuda)
{
    const struct wheel_series *series = series_find(soname, cuda);
    const char *folder = series && series->folder       ? series->folder
                         : has_plain_name(soname, cuda) ? "nvidia/cu{cuda}/lib"
                                                        : NULL;
    if (folder)
        return text_replace(folder, "{cuda}", text_format("%d", cuda));
    const char *name = text_between(library_package(soname)->pip, "-", " ");
    return text_format("nvidia/%s/lib", text_replace(name, "-", "_"));
}

const char *wheel_of_nvcc(int cuda)
{
    return has_plain_names(cuda) ? text_format("nvidia-cuda-nvcc==%d.*", cuda)
                                 : text_format("nvidia-cuda-nvcc-cu%d", cuda);
}

const char *wheel_of_nvcc_folder(int cuda)
{
    return has_plain_names(cuda) ? text_format("nvidia/cu%d", cuda) : "nvidia/cuda_nvcc";
}

bool wheel_holds_gpu_tools(const char *name)
{
    static const char *const starts[] = {"nvidia-", WHEEL_WHOLE_TOOLKIT, "triton"};
    for (size_t i = 0; i < COUNT(starts); i++)
        if (text_starts(name, starts[i]))
            return true;
    for (size_t i = 0; i < COUNT(packages); i++)
        if (packages[i].pip && text_starts(name, packages[i].pip))
            return true;
    return false;
}

text_list wheel_library_folders(void)
{
    text_list folders = texts_split(OTHER_FOLDERS, " ");
    for (size_t i = 0; i < COUNT(packages); i++)
        if (!text_starts(packages[i].only[0].folder, "nvidia/"))
            texts_add_once(&folders, packages[i].only[0].folder);
    return folders;
}

bool conda_packages_add(text_list *names, const char *soname, const char *release, int64_t sm)
{
    const struct library *library = catalog_find(soname);
    const struct library_package *package = library_package(soname);
    const char *suffix = suffix_of(soname);
    if (!package || !package->conda ||
        (!release && suffix && release_numbers_library(library->stem)) ||
        (release && version_compare(release_span(release).last, oldest_conda_toolkit) < 0) ||
        (library->family == FAMILY_CUDNN && suffix && version_part(suffix, 0) < OLDEST_CONDA_CUDNN))
        return false;
    bool split = !release || version_part(release, 0) >= FIRST_SPLIT_IN_CONDA;
    if (release)
        texts_add_once(names,
                       text_format("%s=%s", split ? "cuda-version" : CONDA_WHOLE_TOOLKIT, release));
    const char *limit = wheel_limit(text_format("%s-cu", text_or(package->pip, "")), sm);
    if (limit && suffix && version_part(limit + 1, 0) == version_part(suffix, 0))
        texts_add_once(names, text_format("%s>=%s,%s", package->conda, suffix, limit));
    else if (split || library->family != FAMILY_TOOLKIT)
        texts_add_once(names, text_format("%s%s", package->conda,
                                          with_suffix(package->conda_versions, soname)));
    return true;
}

const char *conda_cuda_requirement(const char *release, int64_t sm)
{
    const struct gpu_generation *generation = gpu_generation_find((unsigned)sm);
    int major = version_part(release, 0);
    return generation && version_part(generation->first_toolkit, 0) == major
               ? text_format("cuda-version>=%s,<%d", generation->first_toolkit, major + 1)
               : text_format("cuda-version=%d", major);
}
