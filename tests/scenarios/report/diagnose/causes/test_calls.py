"""Failed GPU calls, in small libraries that give any result, beside the stand-in for NVML."""

import gzip
import json
import re
import subprocess
import sys

import pytest

from harness.findings import Diagnosed, needs_bare_machine, on_tmpfs, words
from harness.layouts import DRIVER_STARTER
from harness.paths import BUILD, ROOT, WHEELS
from harness.standin import DRIVER, on_standin
from harness.written_trace import Process, write

pytestmark = needs_bare_machine

LIBRARY = r"""
#include <stdlib.h>
#include <string.h>
#define F(name) int name(void) \
    { return strcmp(getenv("FAIL_IN"), #name) ? 0 : atoi(getenv("FAIL_WITH")); }
F(cuInit) F(cuDevicePrimaryCtxRetain) F(cuModuleLoadData) F(cudaSetDevice) F(cublasCreate_v2)
F(cudnnCreate) F(nvrtcCompileProgram) F(ncclCommInitRank)
int cuDriverGetVersion(int *version) { *version = 13000; return 0; }
int cuDeviceGetCount(int *count) { *count = 1; return 0; }
int cuDeviceGet(int *device, int ordinal) { *device = ordinal; return ordinal; }
int cuDeviceGetAttribute(int *value, int which) { *value = which == 75 ? 9 : 0; return 0; }
int cuCtxGetCurrent(void **context) { *context = context; return 0; }
int cuMemGetInfo_v2(size_t *free, size_t *total)
{
    *total = 24ul << 30;
    *free = getenv("FREE_MB") ? atol(getenv("FREE_MB")) * 1000000 : 0;
    return !getenv("FREE_MB");
}
"""
CALLER = r"""
#include <dlfcn.h>
static long room[512];
static int call(const char *file, const char *name, void *first, void *second)
{ return ((int (*)())dlsym(dlopen(file, RTLD_NOW), name))(first, second, 0); }
int main(int argc, char **argv)
{
    int failed = call("libcuda.so.1", "cuInit", 0, 0) ||
        call("libcuda.so.1", "cuDevicePrimaryCtxRetain", room, 0) ||
        call("libcudart.so.13", "cudaSetDevice", 0, 0) ||
        call("libcublas.so.13", "cublasCreate_v2", room, 0) ||
        call("libcudnn.so.9", "cudnnCreate", room, 0) ||
        call("libnvrtc.so.13", "nvrtcCompileProgram", 0, 0) ||
        call("libcuda.so.1", "cuModuleLoadData", room, room) ||
        call("libnccl.so.2", "ncclCommInitRank", room, 0);
    return failed && argc == 1;
}
"""
NAMES = "cuda.so.1 cudart.so.13 cublas.so.13 cudnn.so.9 nvrtc.so.13 nccl.so.2"


@pytest.fixture
def failing(lab):
    for name in NAMES.split():
        lab.library(f"lib/lib{name}", LIBRARY)
    program = lab.program("app", CALLER)

    def run(function, result, *arguments, wrapper=(), **variables):
        path = f"{lab / 'lib'}:{BUILD}/tests/standin-nvml"
        env = {"LD_LIBRARY_PATH": path, "FAIL_IN": function, "FAIL_WITH": result, **variables}
        return Diagnosed(lab, [program, *arguments], env, wrapper=wrapper)

    return run


@pytest.fixture
def holder(lab):
    code = f"import ctypes, sys\nctypes.CDLL('{DRIVER}')\nprint(flush=True)\nsys.stdin.read()"
    script = lab.write("serve.py", code)
    command = [sys.executable, script, "--api-key", "hunter2hunter2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def test_each_result_gets_its_meaning(failing):
    for function, result, expected, meaning in [
        ("cuDevicePrimaryCtxRetain", 214, "gpu-unavailable", "uncorrectable"),
        ("cuDevicePrimaryCtxRetain", 801, "gpu-call-failed", "does not support"),
        ("cuDevicePrimaryCtxRetain", 4242, "gpu-call-failed", "error 4242"),
        ("cudaSetDevice", 101, "gpu-unavailable", "no GPU of that number"),
        ("cudnnCreate", 1002, "mixed-install", "SUBLIBRARY_VERSION_MISMATCH"),
        ("nvrtcCompileProgram", 5, "gpu-call-failed", "does not know this GPU"),
        ("cuModuleLoadData", 218, "gpu-call-failed", "CUDA_ERROR_INVALID_PTX"),
    ]:
        said = words(failing(function, result).only(expected))
        assert f"{function} gave {result}" in said and meaning in said


def test_the_process_that_fills_the_gpu_is_named_also_once_it_has_gone(failing, holder):
    gpus = {"STANDIN_HOLDER": holder.pid, "STANDIN_HELD_MB": 24000, "STANDIN_SM": "86,86"}
    run = failing("cuDevicePrimaryCtxRetain", 2, **gpus)
    holder.communicate()
    finding = run.only("gpu-memory")
    assert "other processes hold 22.4 GiB" in finding["headline"]
    assert f"serve.py (pid {holder.pid})" in run.text
    assert finding["fixes"][0]["env"]["CUDA_VISIBLE_DEVICES"] == "1"
    assert b"hunter2" not in gzip.decompress(run.result.trace.read_bytes())


def test_a_full_gpu_that_the_job_does_not_use_is_not_blamed(failing, holder):
    gpus = {"STANDIN_HOLDER": holder.pid, "STANDIN_HELD_MB": 24000, "STANDIN_SM": "86,86"}
    run = failing("cuDevicePrimaryCtxRetain", 2, CUDA_VISIBLE_DEVICES=1, **gpus)
    assert "the job itself" in run.only("gpu-memory")["headline"] and "serve.py" not in run.text


def test_a_gpu_in_exclusive_mode(failing, holder):
    run = failing("cuDevicePrimaryCtxRetain", 46, STANDIN_MODE=3, STANDIN_HOLDER=holder.pid)
    assert "exclusive mode" in run.only("gpu-unavailable")["headline"] and "serve.py" in run.text


@pytest.mark.parametrize(
    ("free", "headline", "basis"),
    [(40, "no GPU memory was left", "measured"), (None, "no memory was left", "inferred")],
)
def test_weights_that_leave_no_room_for_cublas(failing, free, headline, basis):
    finding = failing("cublasCreate_v2", 1, FREE_MB=free).only("gpu-memory")
    assert headline in finding["headline"] and finding["basis"] == basis


def test_memory_is_not_blamed_where_plenty_was_free(failing):
    [finding] = failing("cublasCreate_v2", 1, FREE_MB=20000).report["findings"]
    assert "the cause is unknown" in finding["headline"] and "18.6 GiB of" in words(finding)


def test_more_ranks_than_gpus(failing):
    run = failing("cudaSetDevice", 101, RANK=3, LOCAL_RANK=3, LOCAL_WORLD_SIZE=4)
    assert "4 ranks on this machine, but has 1 GPU" in run.only("gpu-unavailable")["headline"]


@pytest.mark.parametrize(("size", "blamed"), [("64m", True), ("8g", False)])
def test_nccl_and_the_size_of_dev_shm(failing, size, blamed):
    run = failing("ncclCommInitRank", 2, wrapper=on_tmpfs("/dev/shm", f"size={size}"))
    assert ("--shm-size" in words(run.only("rank-setup"))) == blamed
    assert ("NCCL_DEBUG=WARN" in run.text) != blamed


def test_nccl_and_an_interface_that_does_not_exist(failing):
    finding = failing("ncclCommInitRank", 3, NCCL_SOCKET_IFNAME="nosuch0").only("rank-setup")
    assert "no such interface" in finding["headline"]
    assert finding["fixes"][0]["env"] == {"NCCL_SOCKET_IFNAME": None}


def test_a_failed_call_in_a_healthy_run_stays_quiet(failing):
    run = failing("cuModuleLoadData", 200, "go-on")
    assert run.ids == []
    facts = json.loads(gzip.decompress(run.result.trace.read_bytes()).splitlines()[-1])["facts"]
    assert not facts.get("state", {}).get("known")


def test_a_job_that_went_on_without_its_gpu_is_warned(failing):
    finding = failing("cuDevicePrimaryCtxRetain", 2, "go-on").only("gpu-memory", "warning")
    assert "went on" in words(finding)


REFUSING = r"""
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
int access(const char *path, int mode)
{
    if (!strstr(path, "/dev/nvidia"))
        return faccessat(AT_FDCWD, path, mode, 0);
    errno = REFUSAL;
    return -1;
}
"""


@pytest.mark.parametrize(
    ("error", "phrase"), [("EPERM", "device cgroup"), ("EACCES", "may not open")]
)
def test_device_files_that_are_refused(lab, error, phrase):
    """A test may not make a device cgroup, so a library gives the kernel's answer in its stead."""
    refusing = lab.library("refusing.so", REFUSING.replace("REFUSAL", error))
    files = "touch /dev/null /dev/nvidiactl /dev/nvidia0; "
    files += f"LD_PRELOAD={refusing} ASAN_OPTIONS=verify_asan_link_order=0"
    app = lab.program("app", DRIVER_STARTER)
    run = Diagnosed(lab, [app], on_standin(init=100), wrapper=on_tmpfs("/dev", "mode=755", files))
    finding = run.only("no-device")
    assert phrase in finding["headline"] and ("--gpus all" in words(finding)) == (error == "EPERM")


@pytest.mark.parametrize(
    ("state", "phrase"),
    [
        ({"nvswitch": True}, "is not running"),
        ({"nvswitch": True, "fabric_manager": True}, "another version"),
    ],
)
def test_the_fabric_manager(lab, state, phrase):
    job = Process().load("/usr/lib/libcuda.so.1")
    job.call("init", "cuInit", 0, 0.01, result=802)
    facts = {"system": {"cards": 8}, "state": {"known": True, **state}}
    [finding] = lab.report(write(lab, job.exit(1, at=1), facts=facts))["findings"]
    assert finding["id"] == "no-device" and phrase in finding["headline"]


def test_the_tables_agree_with_nvidias_headers():
    tables = "".join(f.read_text() for f in ROOT.glob("report/knowledge/failures/*_results.def"))
    for family, prefix, header in [
        ("driver", "CUDA_ERROR_", "cuda_runtime/include/cuda.h"),
        ("runtime", "cudaError", "cuda_runtime/include/driver_types.h"),
        ("nvrtc", "NVRTC_ERROR_", "cuda_nvrtc/include/nvrtc.h"),
    ]:
        theirs = dict(re.findall(rf"\b{prefix}(\w+) *= *(\d+)", (WHEELS / header).read_text()))
        rows = tables.split(f"RESULTS({family},")[1].split("RESULTS(")[0]
        ours = {name: code for code, name in re.findall(r'[{(](\d+), "(\w+)"', rows)}
        newer = ours.keys() - theirs.keys()
        assert len(ours) > 5 and newer <= {"CALL_REQUIRES_NEWER_DRIVER"}
        assert ours == {name: theirs.get(name, code) for name, code in ours.items()}
