#include "report/knowledge/compilers.h"

#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#include "report/base/list.h"
#include "report/base/text.h"

#define ENTRIES(...)                                                                               \
    .entries = ((const struct entry_point[]){__VA_ARGS__, {ENTRY_NONE, NULL, NULL}})

const struct compiler compilers[] = {
    /* These compile nothing themselves, but set the others' variables while they run. */
    {"vllm", "vLLM", .files = "*-packages/vllm/*",
     .cache = {"VLLM_CACHE_ROOT XDG_CACHE_HOME/vllm HOME/.cache/vllm",
               .off = "VLLM_DISABLE_COMPILE_CACHE=1", .guests = "torch.compile triton deepgemm",
               .off_for = "torch.compile",
               .keys = "torch_compile_cache/*/rank_*/*/cache_key_factors.json",
               .key_form = KEYS_IN_JSON}},
    {"sglang", "SGLang",
     .cache = {"SGLANG_CACHE_DIR HOME/.cache/sglang",
               .guests = "torch.compile triton deepgemm flashinfer tilelang"}},

    {"torch.compile",
     ENTRIES(
         {ENTRY_PREPARES, "*/torch/__init__.py", "compile"},
         {ENTRY_COMPILES, "*/torch/_dynamo/convert_frame.py", "__call__ _compile compile_frame"},
         {ENTRY_COMPILES, "*/torch/_dynamo/aot_compile.py", "aot_compile_fullgraph"},
         {ENTRY_COMPILES, "*/torch/_dynamo/backends/common.py", "_wrapped_bw_compiler"},
         {ENTRY_COMPILES, "*/torch/_inductor/compile_fx.py", "compile_fx compile_fx_inner"},
         {ENTRY_COMPILES, "*/torch/_inductor/runtime/compile_tasks.py", "_worker_compile_triton"},
         {ENTRY_COMPILES, "*/torch/_inductor/runtime/triton_heuristics.py", "precompile"},
         {ENTRY_COMPILES_ANEW, "*/torch/_inductor/runtime/triton_heuristics.py",
          "autotune_to_one_config"},
         {ENTRY_COMPILES_ANEW, "*/torch/_inductor/compile_fx.py", "fx_codegen_and_compile"},
         {ENTRY_COMPILES, "*/torch/_inductor/codecache.py", "_worker_compile_cpp"}),
     .programs = "ptxas*", .marks = "/torchinductor_",
     .advice = "Keep torch.compile's cache between runs: TORCHINDUCTOR_CACHE_DIR names its folder.",
     .files = "*-packages/torch/_dynamo/*",
     .cache = {"TORCHINDUCTOR_CACHE_DIR TMPDIR/torchinductor_$USER",
               .off = "TORCHINDUCTOR_FORCE_DISABLE_CACHES=1 TORCH_COMPILE_FORCE_DISABLE_CACHES=1 "
                      "TORCHINDUCTOR_FX_GRAPH_CACHE=0",
               .unwritable = UNWRITABLE_FAILS_USE, .guests = "triton", .keys = "fxgraph/*/*/*",
               .key_form = KEYS_IN_LINES, .move = MOVE_KEEPS},
     .repeats = {{"*/torch/_dynamo/convert_frame.py", "compile_inner", 0},
                 {"*/torch/_dynamo/output_graph.py", "call_user_compiler", 1},
                 "*/torch/*",
                 "Give it the same kind of arguments each time. If their sizes vary, pad them or "
                 "pass dynamic=True to torch.compile. If a Python value varies, pass a tensor.",
                 "TORCH_LOGS=recompiles"}},
    {"flashinfer", "FlashInfer",
     ENTRIES({ENTRY_COMPILES, "*/flashinfer/jit/core.py", "build_and_load build build_jit_specs"}),
     .programs = "nvcc cc1plus", .marks = "/flashinfer/",
     .advice = "Keep FlashInfer's cache between runs: it is .cache/flashinfer below "
               "FLASHINFER_WORKSPACE_BASE.",
     .files = "*-packages/flashinfer/*",
     .cache = {"FLASHINFER_WORKSPACE_BASE/.cache/flashinfer HOME/.cache/flashinfer",
               .unwritable = UNWRITABLE_FAILS_IMPORT, .builds_there = true,
               .prebuilt = {"flashinfer-python", "flashinfer-jit-cache",
                            "https://flashinfer.ai/whl", "12.9 13.0 13.4"}}},
    {"deepgemm", "DeepGEMM",
     ENTRIES(
         {ENTRY_COMPILES, "*/vllm/model_executor/warmup/deep_gemm_warmup.py", "deep_gemm_warmup"}),
     .programs = "nvcc", .marks = "/deep_gemm/ /.deep_gemm/ /deep_gemm_cpp",
     .advice = "Keep DeepGEMM's cache between runs: DG_JIT_CACHE_DIR names its folder.",
     .cache = {"DG_JIT_CACHE_DIR DJ_JIT_CACHE_DIR HOME/.dj? HOME/.deep_gemm", .several_roots = true,
               .unwritable = UNWRITABLE_FAILS_MISS}},
    {"tilelang", "TileLang",
     ENTRIES({ENTRY_COMPILES, "*/tilelang/jit/__init__.py", "compile par_compile"},
             {ENTRY_COMPILES_ANEW, "*/tilelang/jit/kernel.py", "_compile_and_create_adapter"},
             {ENTRY_COMPILES_ANEW, "*/tilelang/engine/lower.py", "lower"}),
     .programs = "nvcc", .marks = "/tilelang/",
     .advice = "Keep TileLang's cache between runs: TILELANG_CACHE_DIR names its folder.",
     .files = "*-packages/tilelang/*",
     .cache = {"TILELANG_CACHE_DIR HOME/.tilelang/cache", .off = "TILELANG_DISABLE_CACHE=1",
               .unwritable = UNWRITABLE_FAILS_MISS}},
    {"cpp_extension", "PyTorch's cpp_extension",
     ENTRIES({ENTRY_COMPILES, "*/torch/utils/cpp_extension.py", "load load_inline _jit_compile"}),
     .programs = "nvcc cc1plus cc1", .marks = "TORCH_EXTENSION_NAME= /torch_extensions/",
     .advice = "Build the extension ahead of the job, or keep its build folder between runs "
               "(TORCH_EXTENSIONS_DIR), with a short and constant TORCH_CUDA_ARCH_LIST.",
     .ahead = "A short and constant TORCH_CUDA_ARCH_LIST makes each build shorter.",
     .files = "*-packages/torch/utils/cpp_extension.py",
     .cache = {"TORCH_EXTENSIONS_DIR XDG_CACHE_HOME/torch_extensions HOME/.cache/torch_extensions",
               .in_code = "build_directory=", .unwritable = UNWRITABLE_FAILS_USE,
               .builds_there = true, .move = MOVE_LOSES}},
    {"triton", "Triton",
     ENTRIES({ENTRY_COMPILES, "*triton/compiler/compiler.py", "compile"},
             {ENTRY_COMPILES, "*triton/runtime/jit.py", "_do_compile"},
             {ENTRY_COMPILES_ANEW, "*triton/compiler/compiler.py", "make_ir"},
             {ENTRY_COMPILES_ANEW, "*triton/backends/*/compiler.py",
              "make_ttir make_ttgir make_llir make_ptx make_cubin make_amdgcn make_hsaco"},
             {ENTRY_COMPILES_ANEW, "*triton/runtime/build.py", "_build"},
             {ENTRY_COMPILES_ANEW, "*triton/runtime/autotuner.py", "_bench"}),
     .programs = "ptxas*", .marks = "triton/backends/",
     .own_ptxas = "triton/backends/nvidia/bin/ptxas*", .ptxas_variable = "TRITON_PTXAS_PATH",
     .advice = "Keep Triton's cache between runs: TRITON_CACHE_DIR names its folder, and "
               "TRITON_CACHE_AUTOTUNING=1 keeps the results of tuning there too.",
     .files = "*-packages/triton/*",
     .cache = {"TRITON_CACHE_DIR TRITON_HOME/.triton/cache HOME/.triton/cache",
               .off = "TRITON_ALWAYS_COMPILE=1", .keep_all = "TRITON_CACHE_AUTOTUNING=1",
               .left_out = "the results of tuning", .in_code = "knobs.cache.", .move = MOVE_LOSES,
               .unwritable = UNWRITABLE_FAILS_MISS}},
    {"xla", "XLA",
     ENTRIES(
         {ENTRY_COMPILES, "*/jax/_src/pjit.py",
          "_trace_for_jit _create_pjit_jaxpr _resolve_and_lower _pjit_lower jit_trace jit_lower"},
         {ENTRY_COMPILES, "*/jax/_src/stages.py", "lower compile"},
         {ENTRY_COMPILES, "*/jax/_src/interpreters/pxla.py", "compile parallel_callable"},
         {ENTRY_COMPILES_ANEW, "*/jax/_src/compiler.py",
          "backend_compile backend_compile_and_load"},
         {ENTRY_USES_CACHE, "*/jax/_src/compilation_cache.py",
          "compress_executable decompress_executable"},
         {ENTRY_USES_CACHE, "*/jax/_src/lru_cache.py", "__init__ get put"}),
     .programs = "ptxas nvlink", .marks = "/jaxlib/ /jax_plugins/",
     .advice = "Have JAX keep what XLA compiles: set JAX_COMPILATION_CACHE_DIR to a folder that "
               "lasts between runs.",
     .files = "*-packages/jaxlib/*",
     .cache = {"JAX_COMPILATION_CACHE_DIR", .off = "JAX_ENABLE_COMPILATION_CACHE=0",
               .keep_all = "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS=0",
               .left_out = "what compiles in under a second",
               .in_code = "jax_compilation_cache_dir set_cache_dir( initialize_cache(",
               .keys = "*-cache", .move = MOVE_LOSES},
     .repeats = {{"*/jax/_src/interpreters/pxla.py", "_cached_compilation", 1},
                 {"*/jax/_src/interpreters/pxla.py", "_cached_compilation", 0},
                 "*/jax/*",
                 "Call jax.jit once, outside any loop, and pad the arrays to a few fixed shapes. "
                 "A static argument must not vary.",
                 "JAX_EXPLAIN_CACHE_MISSES=1"}},
    {"warp", "Warp",
     ENTRIES({ENTRY_COMPILES, "*/warp/*context.py", "load _compile compile_aot_module"},
             {ENTRY_COMPILES_ANEW, "*/warp/*build.py", "build_cuda build_cpu _build_lto_base"}),
     .advice = "Keep Warp's cache between runs (WARP_CACHE_PATH), or compile ahead with "
               "warp.compile_aot_module.",
     .files = "*-packages/warp/*",
     .cache = {"WARP_CACHE_PATH XDG_CACHE_HOME/warp HOME/.cache/warp",
               .in_code = "kernel_cache_dir init_kernel_cache( cache_kernels",
               .unwritable = UNWRITABLE_FAILS_USE}},
    {"cupy", "CuPy",
     ENTRIES({ENTRY_COMPILES, "*/cupy/cuda/compiler.py",
              "_compile_module_with_cache _compile_with_cache_cuda _compile_with_cache_hip"},
             {ENTRY_COMPILES_ANEW, "*/cupy/cuda/compiler.py",
              "compile_using_nvrtc _compile_using_nvrtc_no_warning compile_using_nvcc "
              "compile_using_hipcc"}),
     .programs = "nvcc", .marks = "/cupy/ /cupy_backends/",
     .advice = "Keep CuPy's cache between runs: CUPY_CACHE_DIR names its folder.",
     .files = "*-packages/cupy/*",
     .cache = {"CUPY_CACHE_DIR HOME/.cupy/kernel_cache", .off = "CUPY_CACHE_IN_MEMORY=1",
               .move = MOVE_KEEPS, .unwritable = UNWRITABLE_FAILS_MISS}},
    {"numba-cuda",
     ENTRIES({ENTRY_COMPILES, "*/numba/cuda/dispatcher.py", "compile compile_device"},
             {ENTRY_COMPILES_ANEW, "*/numba/cuda/compiler.py",
              "compile compile_all compile_cuda compile_ptx"}),
     .marks = "/numba/",
     .advice = "Have numba-cuda keep its kernels: pass cache=True to @cuda.jit.",
     .cache = {.in_code = "cache=True", .turn_on = "Pass cache=True to @cuda.jit."}},
    {"cutlass-dsl", "CUTLASS DSL",
     ENTRIES(
         {ENTRY_COMPILES, "*/cutlass/base_dsl/dsl.py", "generate_original_ir compile_and_cache"},
         {ENTRY_COMPILES_ANEW, "*/cutlass/base_dsl/compiler.py",
          "_compile compile compile_and_jit"}),
     .advice = "Keep the cache of CUTLASS DSL between runs: CUTE_DSL_CACHE_DIR names its folder. "
               "cute.compile never uses that cache.",
     .ahead = "cute.compile never uses that cache.",
     .cache = {"CUTE_DSL_CACHE_DIR TMPDIR/$USER/cutlass_python_cache",
               .off = "CUTE_DSL_NO_CACHE=1 CUTE_DSL_DISABLE_FILE_CACHING=1",
               .left_out = "what cute.compile makes"}},
    {"tensorrt", "TensorRT",
     ENTRIES({ENTRY_COMPILES_ANEW, "*/onnxruntime/capi/onnxruntime_inference_collection.py",
              "_create_inference_session"}),
     .only_with = "libnvinfer_builder_resource",
     .advice =
         "Have onnxruntime keep TensorRT's engines: set ORT_TENSORRT_ENGINE_CACHE_ENABLE=1 and "
         "ORT_TENSORRT_CACHE_PATH, or trt_engine_cache_enable where the program passes options "
         "to that provider.",
     .cache = {"ORT_TENSORRT_CACHE_PATH PWD", .needs = "ORT_TENSORRT_ENGINE_CACHE_ENABLE=1",
               .in_code = "trt_engine_cache_enable"}},
    {"jiterator", "PyTorch's jiterator", .marks = "/libtorch_cuda.so /libcaffe2_nvrtc.so",
     .advice = "Keep PyTorch's kernel cache between runs: PYTORCH_KERNEL_CACHE_PATH names its "
               "folder.",
     .cache = {"PYTORCH_KERNEL_CACHE_PATH XDG_CACHE_HOME/torch/kernels HOME/.cache/torch/kernels",
               .makes_no_folder = true, .off = "USE_PYTORCH_KERNEL_CACHE=0"}},

    /* The library times these itself. Their advice is for when no compiler above drove them. */
    {"nvcc", .programs = "nvcc",
     .advice = "Build this code once, ahead of the job, or keep its build folder between runs."},
    {"ptxas", .programs = "ptxas*"},
    {"NVRTC", .libraries = "libnvrtc libnvrtc-builtins"},
    {"nvJitLink", .libraries = "libnvJitLink"},
    {"OpenCL", .advice =
                   "Keep the OpenCL driver's cache between runs, or have the program save its "
                   "binaries (clGetProgramInfo, then clCreateProgramWithBinary)."},
};
const size_t compiler_count = COUNT(compilers);
_Static_assert(COUNT(compilers) <= sizeof(compiler_set) * CHAR_BIT, "a set has a bit for each");

const struct compiler *compiler_find(const char *name)
{
    for (size_t i = 0; i < compiler_count; i++)
        if (text_equal(compilers[i].name, name))
            return &compilers[i];
    return NULL;
}

const char *compiler_title(const char *name)
{
    const struct compiler *compiler = compiler_find(name);
    return text_or(compiler ? compiler->title : NULL, name);
}

const char *compiler_advice(const char *name)
{
    const struct compiler *compiler = compiler_find(name);
    return text_or(
        compiler ? compiler->advice : NULL,
        "Have the program keep its compiled kernels between runs, or compile them ahead.");
}

bool compiler_has_library(const char *stem)
{
    for (size_t i = 0; i < compiler_count; i++)
        if (text_has_word(compilers[i].libraries, stem))
            return true;
    return false;
}

bool compiler_runs(const struct compiler *compiler, const char *program)
{
    return text_matches_any(compiler->programs, program);
}

const struct compiler *compiler_timed_as(const char *program)
{
    for (size_t i = 0; i < compiler_count; i++)
        if (text_starts(program, compilers[i].name) && compiler_runs(&compilers[i], program))
            return &compilers[i];
    return NULL;
}

const struct compiler *compiler_marked(const char *text, const char *program)
{
    for (size_t i = 0; i < compiler_count; i++) {
        text_list marks = texts_split(compilers[i].marks, " ");
        EACH (mark, marks)
            if (text_has(text, *mark) && (!program || compiler_runs(&compilers[i], program)))
                return &compilers[i];
    }
    return NULL;
}

compiler_set compiler_bit(const struct compiler *compiler)
{
    return (compiler_set)1 << (compiler - compilers);
}

const struct compiler *compiler_of_file(const char *path)
{
    for (size_t i = 0; path && i < compiler_count; i++)
        if (compilers[i].files && fnmatch(compilers[i].files, path, 0) == 0)
            return &compilers[i];
    return NULL;
}

bool compiler_has_cache(const struct compiler *compiler)
{
    return compiler && (compiler->cache.places || compiler->cache.turn_on);
}

const char *compiler_cache_variable(const struct compiler *compiler)
{
    const char *places = compiler->cache.places;
    return places ? text_slice(places, strcspn(places, "/ ")) : NULL;
}
