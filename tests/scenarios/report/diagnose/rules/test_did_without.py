"""Programs that try a GPU library by name, do not find it, and go on."""

import pytest

from harness.findings import Diagnosed, needs_bare_machine
from harness.layouts import Environment
from harness.paths import PYTHON
from harness.standin import DRIVER, cubin_image, fatbin, gpu_library, on_standin

pytestmark = needs_bare_machine

ENGINE = """
void try_cudnn(void) { dlopen("libcudnn.so.9", RTLD_NOW); __asm__(""); }
void use_gpu(void)
{
    CHECK(cuInit(0) || cuCtxCreate(&(CUcontext){0}, 0, 0));
    CHECK(cuModuleLoadData(&(CUmodule){0}, gpu_code));
}"""


@pytest.mark.parametrize(
    ("steps", "severities"),
    [
        ("first.try_cudnn(); first.use_gpu()", []),
        ("first.try_cudnn()", ["error"]),
        ("first.use_gpu(); first.try_cudnn()", ["error"]),
        ("first.try_cudnn(); second.use_gpu()", ["error"]),
        ("try: CDLL('libcudnn.so.9')\nexcept OSError: first.use_gpu()", ["warning"]),
    ],
    ids=["content", "on the CPU", "lost later", "beside another's use", "asker unknown"],
)
def test_a_library_is_not_needed_by_code_that_then_uses_the_gpu(lab, steps, severities):
    for name in ("first", "second"):
        gpu_library(lab, f"lib{name}.so", fatbin(cubin_image(86)), ENGINE, needs=[DRIVER])
    code = "from ctypes import CDLL\nfirst, second = CDLL('libfirst.so'), CDLL('libsecond.so')\n"
    run = Diagnosed(lab, [PYTHON, "-c", code + steps], on_standin(lab.root))
    assert run.result.returncode == 0
    assert [f["severity"] for f in run.report["findings"] if f["id"] in run.alarms] == severities


@pytest.mark.parametrize("cuda", [12, 13])
def test_of_two_releases_that_are_tried_the_frameworks_own_is_wanted(lab, cuda):
    venv = Environment(lab)
    core = venv.library("cupy/_core/core.so")
    venv.package(f"cupy-cuda{cuda}x", "14.3.0", [core])
    code = f"""import contextlib, ctypes
ctypes.CDLL({str(core)!r})
for release in 13, 12:
    with contextlib.suppress(OSError):
        ctypes.CDLL(f"libcublasLt.so.{{release}}")"""
    finding = Diagnosed(lab, [venv.python, "-c", code]).only("library-missing")
    assert finding["libraries"] == [f"libcublasLt.so.{cuda}"]
