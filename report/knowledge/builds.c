#include "report/knowledge/builds.h"

#include <string.h>

#include "report/base/list.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/gpus.h"
#include "report/knowledge/releases.h"

#define BUILDS(...) .builds = ((const struct package_build[]){__VA_ARGS__, {0}})

#define TORCH_INDEXES "https://download.pytorch.org/whl"
#define TORCH_INDEX(name, size) .index = TORCH_INDEXES "/" name, .megabytes = size
#define VLLM_INDEX(name) .index = "https://wheels.vllm.ai/{version}/" name

#define FOR_ONNX .libraries = "libcudart libcublas libcufft libcurand libnvrtc libcudnn"
#define FOR_CTRANSLATE .libraries = "libcublas libcudnn"
#define MATHEMATICS "libcudart libcublas libcufft libcurand libcusolver libcusparse"
#define FOR_CUPY .libraries = MATHEMATICS " libnvrtc libnvJitLink"

static const struct package_build torch_builds[] = {
    {">=2.12,<2.17", "13.2", .sms = "75 80 86 90 100 120", "80 90 100 110 120",
     TORCH_INDEX("cu132", 2700)},
    {">=2.9,<2.15", "13.0", .sms = "75 80 86 90 100 120", "80 90 100 110 120",
     TORCH_INDEX("cu130", 2600)},
    {">=2.8,<2.11", "12.8", .sms = "70 75 80 86 90 100 120", TORCH_INDEX("cu128", 3900)},
    {">=2.7,<2.12", "12.8", .sms = "75 80 86 90 100 120", "90 100 120", TORCH_INDEX("cu128", 3900)},
    {">=2.6,<2.15", "12.6", .sms = "50 60 70 75 80 86 90", "80 90", TORCH_INDEX("cu126", 3000)},
    {">=2.4,<2.7", "12.4", .sms = "50 60 70 75 80 86 90", TORCH_INDEX("cu124", 2700)},
    {">=2.1,<2.6", "12.1", .sms = "50 60 70 75 80 86 90", TORCH_INDEX("cu121", 2600)},
    {">=2.0,<2.8", "11.8", .sms = "37 50 60 70 75 80 86 90", TORCH_INDEX("cu118", 2700)},
    {"==2.0.*", "11.7", .sms = "37 50 60 70 75 80 86", TORCH_INDEX("cu117", 2300)},
    {0},
};

static const struct package_builds packages[] = {
    {"torch", "pytorch-gpu", torch_builds, "torchvision torchaudio torchcodec xformers",
     .indexes = TORCH_INDEXES},
    {
        "tensorflow tensorflow-cpu tensorflow-gpu",
        "tensorflow-gpu",
        BUILDS({">=2.18,<2.23", "12.5", "9", "60 70 80 89 90", .package = "tensorflow[and-cuda]",
                .megabytes = 3400},
               {">=2.16,<2.18", "12.3", "8", "50 60 70 80 90", .package = "tensorflow[and-cuda]",
                .megabytes = 2500},
               {"==2.14.1", "11.8", "8", "35 50 60 70 75 80", .package = "tensorflow[and-cuda]",
                .megabytes = 2300},
               {">=2.12,<2.14", "11.8", "8", "35 50 60 70 75 80",
                .libraries = MATHEMATICS " libcudnn", .megabytes = 2100}),
    },
    {
        "jaxlib jax-cuda*-plugin jax-cuda*-pjrt",
        "jaxlib=*=cuda*",
        BUILDS({"", "13", "9", NULL, "", "jax[cuda13]", "jax-cuda13-plugin", .megabytes = 2000},
               {"", "12", "9", NULL, "", "jax[cuda12]", "jax-cuda12-plugin", .megabytes = 3000}),
    },
    {
        "cupy cupy-cuda*",
        "cupy",
        BUILDS({">=14", "13", .arm_sms = "", "cupy-cuda13x[ctk]", .megabytes = 1200},
               {">=14", "12", .arm_sms = "", "cupy-cuda12x[ctk]", .megabytes = 1800},
               {"<14", "13", .arm_sms = "", "cupy-cuda13x", FOR_CUPY},
               {"<14", "12", .arm_sms = "", "cupy-cuda12x", FOR_CUPY},
               {"<14", "11", .arm_sms = "", "cupy-cuda11x", FOR_CUPY}),
    },
    {
        "onnxruntime-gpu onnxruntime",
        "onnxruntime=*=*cuda*",
        BUILDS({">=1.28", "13.0", "9", .package = "onnxruntime-gpu[cuda,cudnn]", FOR_ONNX,
                .megabytes = 1500},
               {">=1.21,<1.27", "12", "9", .package = "onnxruntime-gpu[cuda,cudnn]", FOR_ONNX,
                .megabytes = 2000},
               {">=1.19,<1.21", "12", .cudnn = "9", FOR_ONNX},
               {">=1.14,<1.19", "11.8", .cudnn = "8", FOR_ONNX}),
    },
    {
        "ctranslate2",
        BUILDS({">=4.5,<5", "12", .cudnn = "9", FOR_CTRANSLATE},
               {">=4,<4.5", "12", .cudnn = "8", FOR_CTRANSLATE},
               {"==3.*", "11", .cudnn = "8", FOR_CTRANSLATE}),
        .preferred = "4.6.0",
    },
    {
        "bitsandbytes",
        BUILDS({"==0.51.0", .cuda = "11.8 12.4 12.6 12.8 13.0 13.2 13.4 13.5"},
               {"==0.48.2", .cuda = "11.8 12.0 12.1 12.2 12.3 12.4 12.5 12.6 12.8 12.9 13.0"},
               {"==0.45.5", .cuda = "11.7 11.8 12.0 12.1 12.2 12.3 12.4 12.5 12.6 12.8"}),
        .one_library_per_cuda = true,
    },
    {
        "vllm",
        BUILDS({">=0.20", "13.0", .arm_sms = ""},
               {">=0.20", "12.9", .arm_sms = "", VLLM_INDEX("cu129")},
               {">=0.13,<0.20", "12.9", .arm_sms = ""},
               {">=0.13,<0.20", "13.0", .arm_sms = "", VLLM_INDEX("cu130")}),
    },
    {"flash-attn", .from_source = true, .for_building = "FLASH_ATTENTION_FORCE_BUILD"},
    {"mamba-ssm", .from_source = true, .for_building = "MAMBA_FORCE_BUILD"},
    {"causal-conv1d", .from_source = true, .for_building = "CAUSAL_CONV1D_FORCE_BUILD"},
};

const struct package_builds *builds_at(size_t index)
{
    return index < COUNT(packages) ? &packages[index] : NULL;
}

const struct package_builds *builds_of_package(const char *name)
{
    for (size_t i = 0; i < COUNT(packages); i++)
        if (text_matches_any(packages[i].packages, name))
            return &packages[i];
    return NULL;
}

bool builds_name_package(const char *name)
{
    for (size_t i = 0; i < COUNT(packages); i++)
        for (const struct package_build *build = packages[i].builds; build && build->cuda; build++)
            if (text_starts(build->package, name) && build->package[strlen(name)] == '[')
                return true;
    return builds_of_package(name);
}

const char *build_requirement(const struct package_builds *builds,
                              const struct package_build *build)
{
    return text_or(build->package, text_between(builds->packages, "", " "));
}

published_list build_releases(const struct package_builds *builds,
                              const struct package_build *build)
{
    const char *name = text_between(build_requirement(builds, build), "", "[");
    published_list all = published_releases(text_or(build->plugin, name)), found = {0};
    EACH (release, all)
        if (version_within((*release)->version, build->versions))
            *LIST_ADD(found) = *release;
    return found;
}

const char *builds_newest(const struct package_builds *builds)
{
    const char *newest = NULL;
    for (const struct package_build *build = builds->builds; build && build->cuda; build++) {
        published_list releases = build_releases(builds, build);
        if (releases.count && version_compare(releases.items[0]->version, newest) > 0)
            newest = releases.items[0]->version;
    }
    return newest;
}

/* Code serves the later GPUs of its own major generation. */
bool build_has_code(const struct package_build *build, bool arm, unsigned sm)
{
    text_list sms = texts_split(arm ? build->arm_sms : build->sms, " ");
    EACH (each, sms) {
        unsigned own = (unsigned)version_part(*each, 0);
        if (own / 10 == sm / 10 && own <= sm)
            return true;
    }
    const struct gpu_generation *generation = gpu_generation_find(sm);
    struct release_range span = release_span(build->cuda);
    return !sms.count && generation && version_compare(span.last, generation->first_toolkit) >= 0 &&
           (!generation->last_toolkit ||
            version_compare(span.first, generation->last_toolkit) <= 0);
}
