#include "report/knowledge/frameworks.h"

#include <string.h>

#include "report/base/text.h"
#include "report/base/version.h"

static const struct framework tensorflow = {
    .title = "TensorFlow",
    .packages = "tensorflow tensorflow-gpu tensorflow-cpu tf-nightly tf-nightly-gpu",
    .folders = "tensorflow tensorflow_core",
    .libraries = "libtensorflow_framework.so* libtensorflow_cc.so*",
    .symbol_families = "tensorflow tsl xla stream_executor absl TF_",
    .build_file = "tensorflow/python/platform/build_info.py",
    .cuda_key = "cuda_version",
    .cudnn_key = "cudnn_version",
    .cpu_marks = (const char *const[]){"'is_cuda_build', False", "is_cuda_build = False", NULL},
    .gpu_mark = "'is_cuda_build', True",
    .tested_builds =
        (const struct tested_build[]){
            {">=1.10,<1.13", "9.0", "7"},
            {">=1.13,<2.1", "10.0", "7.4"},
            {">=2.1,<2.4", "10.1", "7.6"},
            {"==2.4.*", "11.0", "8.0"},
            {">=2.5,<2.12", "11.2", "8.1"},
            {">=2.12,<2.14", "11.8", "8.6"},
            {"==2.14.*", "11.8", "8.7"},
            {"==2.15.*", "12.2", "8.9"},
            {">=2.16,<2.18", "12.3", "8.9"},
            {">=2.18,<2.22", "12.5", "9.3"},
            {0},
        },
    .tested_packages = "tensorflow-gpu tensorflow>=2.1",
    /* Before 1.14 it links its libraries. */
    .steps =
        (const struct load_step[]){
            {LOAD_IMPORT, .what = "tensorflow/python/_pywrap_tensorflow_internal.so "
                                  "tensorflow_core/python/_pywrap_tensorflow_internal.so"},
            {LOAD_BY_NAME, "libcudart libcublas", .versions = ">=1.14"},
            {LOAD_BY_NAME, "libcublasLt", .cudas = ">=11"},
            {LOAD_BY_NAME, "libcufft", .versions = ">=1.14"},
            {LOAD_BY_NAME, "libcurand", .versions = ">=1.14,<2.12"},
            {LOAD_BY_NAME, "libcusolver libcusparse libcudnn", .versions = ">=1.14"},
            {0},
        },
    .asker = "tensorflow/libtensorflow_framework.so* tensorflow_core/libtensorflow_framework.so*",
    .xla_versions = ">=2.11", /* from then on Keras compiles its optimizers */
};

/* PyTorch turns to its wheels when its first load fails. Newer releases do so in any case: for the
 * few that they name there, or for all. */
#define TORCH_ALL_WHEELS "torch/__init__.py", "cuda_libs", .to = "CDLL(global_deps_lib_path"
#define TORCH_AFTER_SUCCESS "torch/__init__.py", "/proc/self/maps", .to = "except"

static const struct framework pytorch = {
    .title = "PyTorch",
    .packages = "torch",
    .folders = "torch",
    .library_folders = "torch/lib",
    .libraries =
        "libtorch.so libtorch_c*.so libtorch_hip.so libtorch_python.so libc10*.so libcaffe2*.so",
    .symbol_families = "at c10 c10d caffe2 torch aoti_ torch_",
    .build_file = "torch/version.py",
    .cuda_key = "cuda",
    .cpu_marks = (const char *const[]){"\ncuda = None", "\ncuda: Optional[str] = None", NULL},
    .gpu_files = "torch/lib/libtorch_cuda.so",
    .steps =
        (const struct load_step[]){
            {LOAD_TRY, .what = "torch/lib/libtorch_global_deps.so"},
            {LOAD_WHEELS, .named_in = {TORCH_ALL_WHEELS}, .after = IF_TRY_FAILED},
            {LOAD_WHEELS, .named_in = {TORCH_AFTER_SUCCESS, ".so.*"}, .after = IF_TRY_WORKED},
            {LOAD_WHEELS, .named_in = {TORCH_ALL_WHEELS}, .after = IF_TRY_WORKED,
             .provided = {TORCH_AFTER_SUCCESS}, .unless = {TORCH_AFTER_SUCCESS, ".so.*"}},
            {LOAD_IMPORT, .what = "torch/lib/libtorch_global_deps.so torch/_C.*so"},
            {LOAD_OPEN, .what = "torch/lib/libtorch_cuda.so torch/lib/libtorch_cuda_linalg.so"},
            {0},
        },
    .asker = "torch/lib/libc10_cuda.so",
    .finds_wheels = ">=2.0",
};

static const struct framework jax = {
    .title = "JAX",
    .packages = "jaxlib jax-cuda*-plugin",
    .folders = "jaxlib jax_plugins jax_cuda*",
    .gpu_files = "jaxlib/cuda/*.so",
    .steps =
        (const struct load_step[]){
            {LOAD_WHEELS, .named_in = {"jax_plugins/xla_cuda*/__init__.py",
                                       "def _load_nvidia_libraries", .to = "\ndef "}},
            {LOAD_OPEN, .what = "jax_plugins/xla_cuda*/xla_cuda_plugin.so jaxlib/xla_extension.so"},
            {LOAD_BY_NAME,
             .what = "libcudart libcublas libcublasLt libcufft libcusolver libcusparse libcudnn"},
            {0},
        },
    .asker = "jax_plugins/xla_cuda*/xla_cuda_plugin.so jaxlib/xla_extension.so",
    .xla_versions = "",
};

static const struct framework cupy = {
    .title = "CuPy",
    .packages = "cupy cupy-cuda*",
    .folders = "cupy cupy_backends cupyx",
    .gpu_files = "cupy_backends/cuda/libs/cublas.*so",
    .steps =
        (const struct load_step[]){
            {LOAD_PATHFINDER,
             "libnvJitLink libcublasLt libcublas libcusparse libcusolver libcurand libcufft "
             "libnvrtc",
             .provided = {"cupy_backends/cuda/libs/__init__.py", .mark = "pathfinder"}},
            {LOAD_IMPORT, .what = "cupy_backends/cuda/api/runtime.*so cupy/_core/core.*so"},
            {LOAD_OPEN,
             .what = "cupy_backends/cuda/libs/cublas.*so cupy_backends/cuda/libs/curand.*so "
                     "cupy_backends/cuda/libs/cusolver.*so cupy_backends/cuda/libs/cusparse.*so "
                     "cupy/cuda/cufft.*so cupy/cuda/cub.*so cupy/cuda/thrust.*so"},
            {LOAD_BY_NAME, .what = "libnvrtc"},
            {0},
        },
    .asker = "cupy_backends/cuda/libs/nvrtc.*so",
    .finds_wheels = ">=14",
};

static const struct framework onnxruntime = {
    .title = "onnxruntime",
    .packages = "onnxruntime onnxruntime-gpu",
    .folders = "onnxruntime",
    .build_file = "onnxruntime/capi/build_and_package_info.py",
    .cuda_key = "cuda_version",
    .gpu_files = "onnxruntime/capi/libonnxruntime_providers_cuda.so",
    .steps =
        (const struct load_step[]){
            {LOAD_OPEN, .what = "onnxruntime/capi/libonnxruntime_providers_shared.so "
                                "onnxruntime/capi/libonnxruntime_providers_cuda.so"},
            {LOAD_BY_NAME, .what = "libcudnn"},
            {0},
        },
    .asker = "onnxruntime/capi/libonnxruntime_providers_cuda.so",
    .preloader = "onnxruntime.preload_dlls()",
};

static const struct framework *const frameworks[] = {
    &tensorflow,
    &pytorch,
    &jax,
    &cupy,
    &onnxruntime,
    &(const struct framework){"CTranslate2", "ctranslate2",
                              .folders = "ctranslate2 ctranslate2.libs"},
    &(const struct framework){"XGBoost", "xgboost", .folders = "xgboost xgboost.libs"},
    &(const struct framework){"PlaidML", "plaidml", .folders = "plaidml"},
};

const struct framework *framework_at(size_t index)
{
    return index < COUNT(frameworks) ? frameworks[index] : NULL;
}

/* Asked for every file of every process, so it allocates nothing. */
static bool any_pattern_matches(const char *patterns, const char *name, size_t length)
{
    for (size_t size; (size = strcspn(patterns, " ")); patterns += size + !!patterns[size]) {
        if (*patterns != *name)
            continue;
        size_t head = strcspn(patterns, " *"), tail = head < size ? size - head - 1 : 0;
        if ((head < size ? length >= head + tail : length == size) &&
            memcmp(patterns, name, head) == 0 &&
            memcmp(patterns + size - tail, name + length - tail, tail) == 0)
            return true;
    }
    return false;
}

const struct framework *framework_of_package(const char *name)
{
    for (size_t i = 0; i < COUNT(frameworks); i++)
        if (any_pattern_matches(frameworks[i]->packages, name, strlen(name)))
            return frameworks[i];
    return NULL;
}

const struct framework *framework_of_folder(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT(frameworks); i++)
        if (any_pattern_matches(frameworks[i]->folders, name, length))
            return frameworks[i];
    return NULL;
}

const struct tested_build *framework_tested_build(const char *name, const char *version)
{
    const struct framework *framework = framework_of_package(name);
    if (!framework)
        return NULL;
    text_list tested = texts_split(framework->tested_packages, " ");
    EACH (each, tested) {
        size_t length = strcspn(*each, "<>=");
        if (!text_equal(text_slice(*each, length), name) ||
            !version_within(version, *each + length))
            continue;
        for (const struct tested_build *build = framework->tested_builds; build->versions; build++)
            if (version_within(version, build->versions))
                return build;
    }
    return NULL;
}

bool framework_has_library(const struct framework *framework, const char *name)
{
    return framework->libraries && any_pattern_matches(framework->libraries, name, strlen(name));
}

const struct framework *framework_of_symbol_family(const char *family)
{
    for (size_t i = 0; family && i < COUNT(frameworks); i++)
        if (frameworks[i]->symbol_families &&
            text_has_word(frameworks[i]->symbol_families, family + strspn(family, "0123456789")))
            return frameworks[i];
    return NULL;
}

bool framework_needs_xla(const struct framework *framework, const char *version)
{
    return framework->xla_versions && version_within(version, framework->xla_versions);
}

void frameworks_add_library_folders(text_list *folders)
{
    for (size_t i = 0; i < COUNT(frameworks); i++) {
        text_list own = texts_split(frameworks[i]->library_folders, " ");
        EACH (folder, own)
            texts_add_once(folders, *folder);
    }
}

bool frameworks_have_word(const char *word)
{
    for (size_t i = 0; i < COUNT(frameworks); i++)
        if (strcasecmp(frameworks[i]->title, word) == 0 ||
            text_has_word(frameworks[i]->folders, word))
            return true;
    return false;
}
