"""Faults within one package."""

import pytest

from harness.extensions import Stack, calls, guilty
from harness.findings import commands, needs_bare_machine, words

pytestmark = needs_bare_machine


@pytest.mark.parametrize(
    "symbol", ["_Z12run_mha_fwd_IfLi64EEvv", "_ZN5flash3fwdEv", "kernel_start"]
)
def test_a_symbol_that_is_nobody_elses_is_its_own(lab, symbol):
    stack = Stack(lab).torch()
    file = stack.extension("attention", "3.0", calls(symbol), needs=[stack.c10], requires=["torch"])
    finding = stack.run(f"load({file!r})").only("broken-build")
    assert finding["headline"] == "attention 3.0 is a broken build: it lacks a function of its own"
    assert guilty(finding) == ["attention"]
    assert commands(finding)[0].startswith("cudatrace fix --apply -- ")
    assert "attention" in commands(finding)[1]


def test_a_deleted_file_is_laid_to_the_package_that_had_it(lab):
    stack = Stack(lab)
    lost = stack.wheel("core", "1.0", "core/libcore_math.so")
    file = stack.extension("user", "2.0", needs=[lost], requires=["core"])
    lost.unlink()
    finding = stack.run(f"load({file!r})").only("broken-build")
    assert finding["headline"] == "core 1.0 has lost its file libcore_math.so"
    assert "--force-reinstall" in commands(finding)[0]
    assert "core==1.0" in commands(finding)[0]


@pytest.mark.parametrize("library", ["libaudio.so", "libgomp-a34b3233.so.1"])
def test_a_wheel_that_was_packed_without_its_library(lab, library):
    stack = Stack(lab)
    file = stack.extension("audio", "2.0", needs=[stack.absent(library)])
    finding = stack.run(f"load({file!r})").only("broken-build")
    assert f"it lacks its own {library}" in finding["headline"]


def quantizer(stack, cudas):
    more = [stack.library(f"quantize/libquantize_cuda{cuda}.so") for cuda in cudas]
    return stack.extension(
        "quantize", "0.45", file="libquantize_cpu.so", requires=["torch"], more=more
    )


def test_no_binary_for_the_frameworks_cuda(lab):
    stack = Stack(lab).torch("2.16.0", "13.2")
    file = quantizer(stack, ["118", "126", "121"])
    finding = stack.run(f"load({file!r})").only("broken-build", "warning")
    assert (
        finding["headline"]
        == "quantize 0.45 has no binary for CUDA 13.2, and took its one for the CPU"
    )
    assert "11.8, 12.1 and 12.6" in words(finding)


def test_the_cpu_binary_is_no_fault_where_there_is_no_gpu_to_use(lab):
    stack = Stack(lab).torch("2.6.0", "12.4")
    file = quantizer(stack, ["118", "121"])
    assert stack.run(f"load({file!r})").ids == []
    started = stack.run(f"ctypes.CDLL('libcuda.so.1').cuInit(0); load({file!r})", driver=True)
    assert "no binary for CUDA 12.4" in started.only("broken-build", "warning")["headline"]
