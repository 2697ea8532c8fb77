"""A dlsym that fails in the driver or another GPU library."""

import re

import pytest

from harness.findings import Diagnosed, words
from harness.lab import events
from harness.layouts import Environment, library_path, released
from harness.paths import WHEELS
from harness.written_trace import DRIVER, Process, write

OLD_DRIVER = """
int cuInit(unsigned flags) { return 0; }
int cuCtxCreate_v2(void **context, unsigned flags, int device) { return 0; }
"""

PROGRAM = r"""
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
static void *driver;
#define HAS(name) (dlsym(driver, #name) != NULL)
#define TELL() (errno = 42, printf("%%s", dlerror()), printf(" %%d %%p\n", errno, dlerror()))
#define START() ((int (*)(unsigned))dlsym(driver, "cuInit"))(0)
#define USE() ((int (*)(void *, unsigned, int))dlsym(driver, "cuCtxCreate_v2"))(&(void *){0}, 0, 0)
int main(void) { driver = dlopen("libcuda.so.1", RTLD_NOW); %s; return 0; }
"""


def on_old_driver(lab):
    return library_path(released(lab, "driver", "libcuda.so.1", "418.87.01", OLD_DRIVER).parent)


def diagnosed(lab, steps):
    return Diagnosed(lab, [lab.program("app", PROGRAM % steps)], on_old_driver(lab))


@pytest.mark.parametrize(
    ("steps", "function", "least"),
    [
        ("if (!HAS(cuCtxCreate_v3)) TELL()", "cuCtxCreate_v3", "470.42.01"),
        ("START(); HAS(cuCtxCreate_v3)", "cuCtxCreate_v3", "470.42.01"),
        ("START(); HAS(cuMemAllocAsync); TELL()", "cuMemAllocAsync", "460.27.03"),
        ("START(); USE(); HAS(cuMemPoolCreate); TELL(); return 1", "cuMemPoolCreate", "460.27.03"),
    ],
)
def test_a_function_that_the_driver_is_too_old_for(lab, steps, function, least):
    finding = diagnosed(lab, steps).only("driver-too-old")
    assert f"{function}, which driver 418.87.01 does not have" in finding["headline"]
    assert f"to {least} or newer" in words(finding)


@pytest.mark.parametrize(
    "steps",
    [
        "HAS(cuCtxCreate_v3); TELL(); START(); USE()",
        "HAS(cuCtxCreate_v3); TELL(); START(); USE(); return 1",
        "HAS(cuGetProcAddress); START()",
        "START(); USE(); HAS(cuMemAllocAsync); TELL()",
        "START(); HAS(cuCtxCreate_v3); HAS(cuFuncLoad); HAS(cuLibraryLoadData)",
        "START(); HAS(cuDeviceGetCount_v2); dlerror(); return 1",
        "START(); HAS(cuGraphLaunch_v2); TELL()",
        "HAS(cuNoSuchFunction); TELL()",
    ],
)
def test_a_probe_is_no_alarm(lab, steps):
    run = diagnosed(lab, steps)
    assert run.alarms == [], run.text


def test_a_spelling_is_no_probe_if_the_program_ends_with_its_name(lab):
    run = diagnosed(lab, "START(); HAS(cuDeviceGetCount_v2); TELL(); return 1")
    assert "cuDeviceGetCount_v2" in run.only("driver-too-old")["headline"]


def test_the_program_sees_the_same_error_and_a_loop_is_recorded_once(lab):
    steps = "for (int i = 0; i < 50; i++) { HAS(cuCtxCreate_v3); TELL(); HAS(cuOther); TELL(); }"
    app, env = lab.program("app", PROGRAM % steps), on_old_driver(lab)
    traced = lab.preloaded([app], env)
    assert traced.stdout == lab.run([app], env).stdout
    assert [(e["fn"], e.get("error_read"), e["by"]) for e in events(traced.trace, "dlsym")] == [
        ("cuCtxCreate_v3", None, str(app)),
        ("cuCtxCreate_v3", True, str(app)),
        ("cuOther", True, str(app)),
    ]


def test_a_failed_load_is_no_failed_lookup(lab):
    library = lab.library("libcusparse.so.12", "void absent(void); void *use = absent;")
    result = lab.preloaded([lab.opener(), library])
    assert "undefined symbol" in result.stdout and events(result.trace, "dlsym") == []


@pytest.mark.parametrize(
    ("soname", "function", "finding"),
    [
        ("libnvidia-ml.so.1", "nvmlDeviceGetComputeRunningProcesses_v3", "driver-too-old"),
        ("libnccl.so.2", "ncclCommSplit", "wrong-version"),
    ],
)
def test_a_binding_that_ends_for_want_of_a_function(lab, soname, function, finding):
    code = f"import ctypes\nctypes.CDLL('{lab.library(soname)}').{function}"
    python = Environment(lab).python
    assert function in Diagnosed(lab, [python, "-c", code]).only(finding)["headline"]
    assert Diagnosed(lab, [python, "-c", f"{code[: code.rindex('.')]}; exit(1)"]).alarms == []


def test_the_table_dates_no_function_later_than_nvidias_header_does(lab):
    header = (WHEELS / "cuda_runtime/include/cudaTypedefs.h").read_text()
    firsts = {}
    for name, number in re.findall(r"\*PFN_(cu[A-Za-z0-9]+)_v(\d+)\)", header):
        firsts[name] = min(firsts.get(name, 99999), int(number))
    dated = 0
    for name, first in firsts.items():
        job = Process().load(DRIVER).add(ev="dlsym", fn=name, lib=DRIVER, error_read=True).exit()
        said = re.search(r"came with CUDA (\d+)\.(\d+)", str(lab.report(write(lab, job, facts={}))))
        dated += bool(said)
        assert not said or int(said[1]) * 1000 + int(said[2]) * 10 <= first, name
    assert dated > 150
