#include "report/knowledge/failures/results.h"

#include "report/base/memory.h"
#include "report/base/text.h"

struct result_row {
    int code;
    const char *name; /* without its family's prefix */
    const char *topic, *meaning;
};

/* The topic of a result that means nothing by itself. */
#define ROUTINE "routine"

#define RESULTS(family, ...) static const struct result_row family[] = {__VA_ARGS__, {0}};
#include "report/knowledge/failures/cuda_results.def"
#include "report/knowledge/failures/library_results.def"

/* The first that the function's name starts with holds. The runtime numbers its results as
 * the driver does, under names of its own. */
static const struct family {
    const char *functions, *prefix;
    const struct result_row *rows;
} families[] = {
    {"cublas", "CUBLAS_STATUS_", cublas},
    {"cudnn", "CUDNN_STATUS_", cudnn},
    {"cufft", "CUFFT_", cufft},
    {"curand", "CURAND_STATUS_", curand},
    {"cusolver", "CUSOLVER_STATUS_", cusolver},
    {"cusparse", "CUSPARSE_STATUS_", cusolver},
    {"cuda", "cudaError", runtime},
    {"__cudaLaunch", "cudaError", runtime},
    {"cu", "CUDA_ERROR_", driver},
    {"nvrtc", "NVRTC_ERROR_", nvrtc},
    {"hiprtc", "HIPRTC_ERROR_", nvrtc},
    {"nvJitLink", "NVJITLINK_ERROR_", nvjitlink},
    {"__nvJitLink", "NVJITLINK_ERROR_", nvjitlink},
    {"nvPTXCompiler", "NVPTXCOMPILE_ERROR_", ptx_compiler},
    {"nvvm", "NVVM_ERROR_", nvvm},
    {"nvml", "NVML_ERROR_", nvml},
    {"nccl", "nccl", nccl},
    {"cl", "CL_", opencl},
};

static const struct result_row *row_find(const struct result_row *rows, int code)
{
    for (; rows->code; rows++)
        if (rows->code == code)
            return rows;
    return NULL;
}

static struct result_meaning meaning_in(const struct family *family, int result)
{
    const struct result_row *own = row_find(family->rows, result);
    const struct result_row *row =
        family->rows == runtime && !(own && own->meaning) ? row_find(driver, result) : own;
    bool routine = row && text_equal(row->topic, ROUTINE);
    return (struct result_meaning){
        .name = own ? text_format("%s%s", family->prefix, own->name) : NULL,
        .meaning = row ? row->meaning : NULL,
        .topic = row && row->topic && !routine ? row->topic : "call-failed",
        .routine = routine,
    };
}

struct result_meaning result_meaning(const char *function, int result)
{
    for (size_t i = 0; i < COUNT(families); i++)
        if (text_starts(function, families[i].functions))
            return meaning_in(&families[i], result);
    return (struct result_meaning){.topic = "call-failed"};
}

const char *result_describe(const char *function, int result)
{
    struct result_meaning known = result_meaning(function, result);
    return text_format("%s gave %d%s%s", function, result,
                       known.name ? text_format(" (%s)", known.name) : "",
                       known.meaning ? text_format(": %s", known.meaning) : "");
}
