/* The driver's refusals of GPU code. The runtime uses the same numbers from CUDA 10.1 on. */
#ifndef REPORT_JIT_CODE_ERROR_H
#define REPORT_JIT_CODE_ERROR_H

#include "report/trace/trace.h"

enum code_error {
    CODE_FINE = 0,
    CODE_NO_IMAGE = 209,
    CODE_NO_COMPILER = 221,
    CODE_PTX_TOO_NEW = 222,
    CODE_JIT_DISABLED = 223,
};

enum code_error call_code_error(const struct call *call);

#endif
