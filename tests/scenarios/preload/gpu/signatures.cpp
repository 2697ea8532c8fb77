// Compiles only if each shape in hooks.def, and each query of the driver, agrees with the vendor's
// header. test_signatures.py compiles it.
#define CL_TARGET_OPENCL_VERSION 300
#ifdef CHECK_HIP // its types clash with CUDA's
#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#else
#include <CL/cl.h>
#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime_api.h>
#include <nvJitLink.h>
#include <nvPTXCompiler.h>
#include <nvrtc.h>
#include <nvvm.h>
#define __COMMON_FUNCTIONS_H__ // keeps out the part that only nvcc can read
#define __CUDA_INTERNAL_COMPILATION__
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_runtime.h>
// cuda.h gives this name to the second version, and keeps only the type of the first.
#undef cuGetProcAddress
extern PFN_cuGetProcAddress_v11030 cuGetProcAddress;
#endif

#include <type_traits>

template <class T> constexpr bool is_int = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T> constexpr bool is_status = is_int<T> && sizeof(T) == sizeof(int);
template <class T> using pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
template <class T> constexpr bool is_handle = std::is_pointer_v<T> && std::is_class_v<pointee<T>>;

template <class T> constexpr bool has_letter(char letter)
{
    switch (letter) {
    case 'i':
    case 'k':
        return std::is_pointer_v<T> && std::is_void_v<pointee<T>>;
    case 'n':
        return std::is_same_v<T, size_t>;
    case 'p':
    case 's':
        return std::is_same_v<T, const char *>;
    case 'h':
        return is_handle<T>;
    case 'd':
        return std::is_same_v<T, int>;
    case 'O':
        return std::is_pointer_v<T> && is_handle<pointee<T>>;
    case 'F':
        return std::is_same_v<T, void **>;
    case 'V':
    case 'E':
        return std::is_same_v<T, int *>;
    default:
        return letter == '-';
    }
}

template <class Result, class... Parameters>
constexpr bool has_shape(Result (*)(Parameters...), const char *shape)
{
    bool positions_hold = true, right = true, status_by_pointer = false;
    [[maybe_unused]] auto check = [&](bool matches, bool takes_one_word) {
        right = right && *shape && matches && (*shape == '-' || positions_hold);
        positions_hold = positions_hold && takes_one_word;
        status_by_pointer = status_by_pointer || *shape == 'E';
        shape += *shape != '\0';
    };
    (check(has_letter<Parameters>(*shape), is_int<Parameters> || std::is_pointer_v<Parameters>),
     ...);
    return right && !*shape && sizeof...(Parameters) <= 16 &&
           (is_status<Result> || std::is_pointer_v<Result>) &&
           (!status_by_pointer || std::is_pointer_v<Result>);
}

#define CHECK(name, shape)                                                                         \
    static_assert(has_shape(std::decay_t<decltype(name)>{}, shape), #name " is not " shape);

#ifndef CHECK_HIP
#include "preload/gpu/driver_queries.h"

template <class Ours, class Theirs>
constexpr bool passes_for = std::is_same_v<Ours, Theirs> || (is_status<Ours> && is_status<Theirs>) ||
(std::is_same_v<Ours, int *> && std::is_same_v<Theirs, CUmoduleLoadingMode *>) ||
                            (std::is_same_v<Ours, void **> && has_letter<Theirs>('O'));

template <class... Ours, class... Theirs>
constexpr bool same_query(int (*)(Ours...), CUresult (*)(Theirs...))
{
    return (passes_for<Ours, Theirs> && ...);
}

#define QUERY(name, ...) static_assert(same_query((int (*)(__VA_ARGS__)) nullptr, name), #name);
DRIVER_QUERIES(QUERY)
static_assert(LOADING_EAGER == int{CU_MODULE_EAGER_LOADING});
static_assert(ATTRIBUTE_MAJOR == int{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR});
static_assert(ATTRIBUTE_MINOR == int{CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR});
#endif

// One CHECK for each row that has a shape and belongs to these headers
#include "rows.h"
