"""A long job's trace stays small, and still adds up."""

import os
import signal
import subprocess
import time

import pytest

from harness.gpu_calls import calls, close_to, seconds, steadied
from harness.paths import LIBRARY
from harness.standin import (
    DRIVER,
    cubin_image,
    fatbin,
    gpu_library,
    gpu_program,
    load_results,
    module_loader,
    on_standin,
    ptx,
    ptx_image,
)

START = """extern const char gpu_code[]; CUcontext context; CUmodule module; CUfunction function;
           cuInit(0); cuCtxCreate(&context, 0, 0);"""
NATIVE = fatbin(cubin_image(86))

# For strict seccomp, which kills a thread at any call but read, write and exit.
SYSTEM_CALLS = """
#include <errno.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
"""

# Stands for NVRTC, with compiles as short as the test likes. The program is their microseconds.
QUICK_NVRTC = """#include <unistd.h>
int nvrtcCompileProgram(long program) { return program < 0 ? 6 : usleep(program); }"""


def run(lab, body, code=NATIVE, before="", **settings):
    needs = [
        DRIVER,
        gpu_library(lab, "libcode.so", code),
        lab.library("libnvrtc.so.12", QUICK_NVRTC),
    ]
    source = (
        f"int nvrtcCompileProgram(long); {before} int main(void) {{ {START} {body} return 0; }}"
    )
    return lab.preloaded(
        [gpu_program(lab, source, needs=needs, flags=["-fPIC"])], on_standin(lab.root, **settings)
    )


def test_only_a_kernels_first_launch_is_an_event_and_the_rest_make_no_system_call(lab):
    body = """
        CUfunction kernels[2];
        cuModuleLoadData(&module, gpu_code);
        cuModuleGetFunction(&kernels[0], module, "kernel0");
        cuModuleGetFunction(&kernels[1], module, "kernel1");
        int failed = 0;
        for (int i = 0; i < 100000; i++) {
            if (i == 2 && prctl(PR_SET_SECCOMP, 1))
                return 77;
            failed |= cuLaunchKernel(kernels[i % 2], 1, 1, 1, 1, 1, 1, 0, 0, 0, 0);
        }
        syscall(SYS_exit, failed || !cuLaunchKernel(kernels[0], 1, 1, 1, 1, 1, 0, 0, 0, 0, 0));"""
    result = run(lab, body, before=SYSTEM_CALLS)
    if result.returncode == 77:
        pytest.skip("this kernel or sandbox refuses strict seccomp")
    assert result.returncode == 0
    assert [call.count for call in calls(result.trace, fn="cuLaunchKernel")] == [1, 1]


@pytest.mark.parametrize(
    "call",
    [
        "cuKernelGetFunction(&function, kernel)",
        "cuFuncLoad((CUfunction)kernel)",
        'cuLibraryGetKernel(&kernel, library, "kernel1")',
        "cuLibraryGetModule(&module, library)",
        'cuModuleGetFunction(&function, module, "kernel0")',
        "cuDevicePrimaryCtxRetain(&context, 0)",
        "cuDriverGetVersion(&(int){0})",
        'cuGetProcAddress("cuLaunchKernel", &(void *){0}, 12000, 0, 0)',
    ],
    ids=lambda call: call.split("(")[0],
)
def test_what_a_library_may_call_before_each_launch_makes_no_system_call(lab, call):
    body = f"""
        CUlibrary library;
        CUkernel kernel;
        CHECK(cuModuleLoadData(&module, gpu_code));
        CHECK(cuLibraryLoadData(&library, gpu_code, 0, 0, 0, 0, 0, 0));
        CHECK(cuLibraryGetKernel(&kernel, library, "kernel0"));
        int failed = 0;
        for (int i = 0; i < 1000; i++) {{
            if (i == 2 && prctl(PR_SET_SECCOMP, 1))
                return 77;
            errno = 33;
            failed |= {call} || errno != 33;
        }}
        syscall(SYS_exit, failed);"""
    result = run(lab, body, before=SYSTEM_CALLS)
    if result.returncode == 77:
        pytest.skip("this kernel or sandbox refuses strict seccomp")
    assert result.returncode == 0
    name = call.split("(")[0]
    timed = name not in ("cuDriverGetVersion", "cuGetProcAddress")
    assert bool(calls(result.trace, fn=name)) == timed


def test_a_look_up_is_timed_again_after_a_load_which_may_have_reused_its_handle(lab):
    body = """for (int turn = 0; turn < 3; turn++) {
                  cuModuleLoadData(&module, gpu_code);
                  for (int i = 0; i < 9000; i++) cuModuleGetFunction(&function, module, "kernel0");
                  cuModuleUnload(module);
              }"""
    trace = run(lab, body, fatbin(ptx_image(ptx())), CUDA_CACHE_DISABLE=1).trace
    assert [call.count for call in calls(trace, fn="cuModuleGetFunction")] == [1, 1, 1]
    parents = [call.parent.fn for call in calls(trace, kind="driver_compiler")]
    assert parents == ["cuModuleGetFunction"] * 3


def test_kernels_named_in_one_buffer_all_keep_their_module(lab):
    body = """char name[] = "kernel0";
              cuModuleLoadData(&module, gpu_code);
              for (; name[6] < '3'; name[6]++) {
                  cuModuleGetFunction(&function, module, name);
                  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0);
              }"""
    launches = calls(run(lab, body).trace, fn="cuLaunchKernel")
    assert [call.images for call in launches] == ["cubin:sm_86"] * 3


def test_endless_new_modules_are_folded_too(lab):
    text = ptx(75).replace("\n", "\\n")
    body = f"""char text[2000];
               for (int i = 0; i < 30000; i++) {{
                   sprintf(text, "// %d\\n%s", i, "{text}");
                   cuModuleLoadData(&module, text);
               }}"""
    loads = calls(run(lab, body, CUDA_DISABLE_PTX_JIT=1).trace, fn="cuModuleLoadData")
    assert sum(load.count for load in loads) == 30000
    assert len(loads) < 22000


@steadied
def test_small_compiles_add_up_and_failures_stay_apart(lab):
    body = """TIMED(({ for (int i = 0; i < 1500; i++) nvrtcCompileProgram(i % 100 ? 1000 : -1);
                       0; }));"""
    result = run(lab, body)
    [(_, own_clock)] = load_results(result)
    assert seconds(calls(result.trace, kind="compiler")) == close_to(own_clock)
    assert len(calls(result.trace, kind="compiler")) < 1100
    counts = [
        sum(call.count for call in calls(result.trace, kind="compiler", result=r)) for r in (0, 6)
    ]
    assert counts == [1485, 15]


def test_folded_compiles_stay_under_their_loads(lab):
    body = "for (int i = 0; i < 50; i++) cuModuleLoadData(&module, gpu_code);"
    trace = run(lab, body, ptx(), CUDA_CACHE_DISABLE=1).trace
    compiles = calls(trace, kind="driver_compiler")
    assert sum(compile_.count for compile_ in compiles) == 50 > len(compiles)
    assert all(compile_.count == compile_.parent.count for compile_ in compiles)


@steadied
def test_folded_compiles_on_parallel_threads_share_the_wall_clock(lab):
    before = """\n#include <pthread.h>
        static void *work(void *unused)
        { for (int i = 0; i < 25; i++) nvrtcCompileProgram(20000); return NULL; }"""
    body = """for (int i = 0; i < 1000; i++) nvrtcCompileProgram(i < 999 ? 0 : 2000);
              pthread_t threads[4];
              TIMED(({ for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, 0);
                       for (int i = 0; i < 4; i++) pthread_join(threads[i], 0); 0; }));"""
    result = run(lab, body, before=before)
    [(_, own_clock)] = load_results(result)
    later = calls(result.trace, kind="compiler")[999:]
    assert sum(call.folded for call in later) > 1.8
    written = sum(call.seconds for call in later[1:])
    assert written + sum(call.wall for call in later) == close_to(own_clock)


@steadied
def test_a_slow_call_among_folded_ones_gets_its_own_lines(lab):
    body = """for (int i = 0; i < 1100; i++) nvrtcCompileProgram(0);
              TIMED(nvrtcCompileProgram(1000000));"""
    result = run(lab, body)
    [(_, own_clock)] = load_results(result)
    assert calls(result.trace, kind="compiler")[-1].seconds == close_to(own_clock)


def test_a_job_killed_in_a_stall_leaves_the_culprit_on_disk(lab):
    library, trace = gpu_library(lab, "libold.so", ptx()), lab.new_trace()
    env = lab.environment(on_standin(idle_ms=60000, LD_PRELOAD=LIBRARY, CUDATRACE_DIR=trace))
    with subprocess.Popen([module_loader(lab), library], env=env) as job:
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and not any(
            '"driver_compiler"' in file.read_text() for file in trace.glob("*.jsonl")
        ):
            time.sleep(0.02)
        os.kill(job.pid, signal.SIGKILL)
    stalled = [(call.fn, call.owner) for call in calls(trace, seconds=None)]
    assert stalled == [
        (fn, str(library)) for fn in ("cuModuleLoadData", "__cuda_CallJitEntryPoint")
    ]
