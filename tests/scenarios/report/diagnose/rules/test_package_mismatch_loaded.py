"""Packages that load, and do not fit all the same: a plugin, and an old cuDNN."""

import pytest

from harness.extensions import Stack
from harness.findings import commands, needs_bare_machine
from harness.layouts import library_path
from harness.modules import Site

pytestmark = needs_bare_machine


def test_a_harmless_plugin_hides_no_other_finding(lab):
    site = Site(lab)
    site.install("host", "2.0", "", ['host-gpu-plugin==2.0; extra == "gpu"'])
    file = site.wheel("host-gpu-plugin", "1.0", "plug/_p.so")
    code = f"""import ctypes
ctypes.CDLL('{file}')
driver = ctypes.CDLL('libcuda.so.1')
driver.cuInit(0)
driver.cuDevicePrimaryCtxRetain(ctypes.byref(ctypes.c_void_p()), 0)"""
    run = site.run(code, env={**library_path(driver=True), "CUDA_FORCE_PTX_JIT": 1})
    assert set(run.ids) == {"package-mismatch", "forced-jit"}


@pytest.mark.parametrize(
    ("ending", "severity"),
    [("", "note"), ("raise RuntimeError('cuDNN version incompatibility: found (9, 1)')", "error")],
)
def test_an_old_cudnn_is_an_error_once_the_framework_refuses_it(lab, ending, severity):
    stack, cudnn = Stack(lab), "nvidia/cudnn/lib/libcudnn.so.9"
    stack.torch(requires=["nvidia-cudnn-cu12==9.5.1.17"])
    stack.wheel("nvidia-cudnn-cu12", "9.1.0.70", cudnn)
    [finding] = stack.run(f"load({cudnn!r})\n{ending}").report["findings"]
    assert finding["headline"] == "PyTorch 2.6.0 needs cuDNN 9.5 or newer, but gets 9.1.0.70"
    assert finding["severity"] == severity and "cu12==9.5.1.17" in commands(finding)[0]
