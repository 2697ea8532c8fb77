#include "report/jit/code_error.h"

#include "report/base/text.h"

enum code_error call_code_error(const struct call *call)
{
    /* Libraries, compilers and HIP number their errors in their own ways. */
    bool from_driver =
        call->kind == CALL_MODULE || call->kind == CALL_LINK || call->kind == CALL_CONTEXT;
    if (!text_starts(call->function, from_driver ? "cu" : "cuda"))
        return CODE_FINE;
    bool known = call->result == CODE_NO_IMAGE ||
                 (call->result >= CODE_NO_COMPILER && call->result <= CODE_JIT_DISABLED);
    return known ? (enum code_error)call->result : CODE_FINE;
}
