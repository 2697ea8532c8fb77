"""The starts of NVML and NCCL, and the calls that fail after their library has started."""

import pytest

from harness.gpu_calls import calls
from harness.paths import PYTHON, STANDIN
from harness.standin import gpu_program, on_standin

# The id is passed by value, and fills sixteen words of the stack.
NCCL_TYPES = "typedef struct { char bytes[128]; } ncclUniqueId;"
NCCL = """int cuInit(unsigned);
    int ncclGetUniqueId(ncclUniqueId *id) { id->bytes[0] = 1, id->bytes[127] = 2; return 0; }
    int ncclCommInitRank(void **comm, int count, ncclUniqueId id, int rank)
    {
        for (volatile long i = 0; i < SPIN; i++);
        return cuInit(0) + id.bytes[0] + id.bytes[127] - count - rank + RESULT;
    }"""
NCCL_CALLER = """int ncclGetUniqueId(ncclUniqueId *);
    int ncclCommInitRank(void **, int, ncclUniqueId, int);
    ncclUniqueId id;
    int main(void) { return ncclGetUniqueId(&id) ?: ncclCommInitRank(0, 2, id, 1); }"""


def nccl_program(lab, result, spin=0):
    flags = [f"-DRESULT={result}", f"-DSPIN={spin}"]
    nccl = lab.library(
        "libnccl.so.2", NCCL_TYPES + NCCL, flags=flags, needs=[STANDIN / "libcuda.so.1"]
    )
    return lab.program("program", NCCL_TYPES + NCCL_CALLER, needs=[nccl])


def test_a_linked_nccl_gets_its_arguments_and_its_failure_is_recorded(lab):
    result = lab.preloaded([nccl_program(lab, 2)], on_standin(lab.root))
    assert result.returncode == 2
    assert [(call.fn, call.kind, call.result, call.parent) for call in calls(result.trace)] == [
        ("ncclGetUniqueId", "nccl", 0, None),
        ("ncclCommInitRank", "nccl", 2, None),
        ("cuInit", "init", 0, None),
    ]


def test_a_busy_start_of_nccl_is_not_taken_for_a_compile(lab):
    result = lab.preloaded([nccl_program(lab, 0, spin=10**9)], on_standin(lab.root))
    report = lab.report(result.trace)
    assert "jit-stall" not in [finding["id"] for finding in report["findings"]]
    assert "ncclCommInitRank" not in str(report["profile"])


@pytest.mark.parametrize("function", ["nvmlInit_v2", "nvmlInitWithFlags"])
def test_nvml_through_ctypes(lab, function):
    nvml = lab.library("libnvidia-ml.so.1", f"int {function}(void) {{ return 18; }}")
    script = f"import ctypes; print(ctypes.CDLL('{nvml}').{function}(0))"
    result = lab.preloaded([PYTHON, "-c", script])
    [call] = calls(result.trace)
    assert (result.stdout, call.fn, call.kind, call.result) == ("18\n", function, "nvml", 18)


@pytest.mark.parametrize("has_context", [True, False])
def test_a_later_handle_that_fails_is_recorded_with_the_free_memory(lab, has_context):
    cublas = lab.library("libcublas.so.12", "int cublasCreate_v2(int *status) { return *status; }")
    main = f"""int cublasCreate_v2(int *);
        int main(void) {{
            CUcontext context;
            if (cuInit(0) || ({has_context:d} && cuCtxCreate(&context, 0, 0)))
                return 9;
            for (int i = 0; i < 100; i++)
                cublasCreate_v2(&(int){{0}});
            return cublasCreate_v2(&(int){{3}});
        }}"""
    program = gpu_program(lab, main, needs=[cublas, STANDIN / "libcuda.so.1"])
    result = lab.preloaded([program], on_standin(lab.root, free_mb=5))
    starts = calls(result.trace, kind="start")
    assert result.returncode == 3
    assert [(call.result, call.count) for call in starts] == [(0, 1), (3, 1)]
    assert [call.gpu_free for call in starts] == [None, 5 << 20 if has_context else None]
