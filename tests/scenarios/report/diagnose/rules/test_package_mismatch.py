"""One package against another."""

import pytest

from harness.extensions import NEW_ERROR, OLD_ERROR, Stack, calls, defines, guilty
from harness.findings import commands, needs_bare_machine, words
from harness.layouts import conda_record, driver, library_path, versioned

pytestmark = needs_bare_machine

START_DRIVER = "ctypes.CDLL('libcuda.so.1').cuInit(0)\n"
TRY_DRIVER = "try: ctypes.CDLL('libcuda.so.1')\nexcept OSError: pass\n"


@pytest.mark.parametrize("has, wants, flag", [(OLD_ERROR, NEW_ERROR, 1), (NEW_ERROR, OLD_ERROR, 0)])
def test_the_other_cxx_abi_is_told_from_the_symbol_without_a_pin(lab, has, wants, flag):
    stack = Stack(lab).torch(symbols=[has])
    file = stack.extension(
        "flash-attn", "2.7.4", calls(wants), needs=[stack.c10], requires=["torch"]
    )
    finding = stack.run(f"load({file!r})").only("package-mismatch")
    assert (
        finding["headline"] == "flash-attn 2.7.4 was built for the other C++ ABI of PyTorch 2.6.0"
    )
    assert "c10::Error::Error(c10::SourceLocation, std::string)" in words(finding)
    assert f"compiled with _GLIBCXX_USE_CXX11_ABI={flag}" in words(finding)
    assert guilty(finding) == ["flash-attn"]
    assert "--no-build-isolation" in commands(finding)[0]


@pytest.mark.parametrize(
    "symbol",
    ["_ZN3c105ErrorC2Ei", "_ZN3c104impl3cowEv", "_ZN2at7Context5alertEv", "aoti_torch_new"],
)
def test_a_symbol_of_the_frameworks_means_another_release(lab, symbol):
    stack = Stack(lab).torch()
    file = stack.extension("unheard-of", "1.0", calls(symbol), needs=[stack.c10])
    finding = stack.run(f"load({file!r})").only("package-mismatch")
    assert finding["headline"] == "unheard-of 1.0 was built for another release than PyTorch 2.6.0"
    assert finding["basis"] == "inferred"


@pytest.mark.parametrize("platform, rebuilds", [("linux", True), ("manylinux2014", False)])
def test_a_wheel_that_only_looks_compiled_here_can_be_cured_by_trial(lab, platform, rebuilds):
    stack = Stack(lab).torch()
    file = stack.extension("texts", "1.0", calls("_ZN3c105ErrorC2Ei"), needs=[stack.c10])
    lab.write(stack.site / "texts-1.0.dist-info/WHEEL", f"Tag: py3-none-{platform}_x86_64\n")
    offered = commands(stack.run(f"load({file!r})").only("package-mismatch"))
    assert ("--no-build-isolation" in offered[0]) is rebuilds
    assert "cudatrace fix --apply" in offered[rebuilds]


@pytest.mark.parametrize("ending, severity", [("", "warning"), ("sys.exit(1)", "error")])
def test_a_swallowed_failure_names_both_versions(lab, ending, severity):
    stack = Stack(lab).torch("2.13.0.dev20260501+cu124")
    file = stack.extension(
        "torchvision",
        "0.26.0",
        calls("_ZN3c104impl3cowEv"),
        needs=[stack.c10],
        requires=["torch==2.11.0"],
    )
    run = stack.run(f"swallow({file!r})\n{TRY_DRIVER}import _ssl\n{ending}")
    finding = run.report["findings"][0]
    assert (finding["id"], finding["severity"]) == ("package-mismatch", severity), run.text
    assert "built for PyTorch 2.11.0, but 2.13.0.dev20260501+cu124" in finding["headline"]
    assert guilty(finding) == ["torchvision"]


def test_a_cuda_that_the_driver_cannot_run_is_never_advised(lab):
    stack = Stack(lab).torch("2.9.0", "12.9")
    needs = [stack.c10, stack.absent("libcudart.so.13"), stack.absent("libcublas.so.13")]
    file = stack.extension("vllm", "0.20.0", needs=needs, requires=["torch==2.9.0"])
    env = library_path(driver(lab, "driver", "575.57.08"))
    finding = stack.run(f"{START_DRIVER}load({file!r})", env).only("package-mismatch")
    assert (
        finding["headline"] == "vllm 0.20.0 was built for CUDA 13, but PyTorch 2.9.0 for CUDA 12.9"
    )
    assert "your driver (575.57.08) cannot run that" in words(finding)
    assert "nvidia-cuda-runtime" not in words(finding)
    assert "wrong release" not in words(finding)


def test_two_packages_that_lack_one_library_are_both_named(lab):
    stack = Stack(lab).torch("2.16.0", "13.2")
    needs = [stack.c10, stack.absent("libcudart.so.12")]
    files = [stack.extension(name, "1.0", needs=needs) for name in ("first", "second")]
    run = stack.run("".join(f"swallow({file!r})\n" for file in files))
    assert run.alarms == ["package-mismatch"] * 2, run.text
    assert [guilty(f) for f in run.report["findings"]] == [["first"], ["second"]]
    assert {f["severity"] for f in run.report["findings"]} == {"warning"}


def test_a_framework_that_several_packages_disagree_with_is_the_odd_one(lab):
    stack = Stack(lab).torch("2.16.0", "13.2")
    pin = ["torch==2.14.0"]
    file = stack.extension("server", "1.0", calls("_ZN3c101fEv"), needs=[stack.c10], requires=pin)
    stack.extension("kernels", "2.0", requires=pin)
    finding = stack.run(f"load({file!r})").only("package-mismatch")
    assert "torch==2.14.0" in commands(finding)[0]
    assert "torch" in guilty(finding)


def test_a_newer_runtime_is_not_forced_on_the_framework(lab):
    stack = Stack(lab).torch("2.3.0", "12.1")
    flags = versioned(lab, "libcudart.so.12")
    stack.library("nvidia/cuda_runtime/lib/libcudart.so.12", flags=flags)
    newer = lab.library("build-machine/libcudart.so.12", defines("cudaNewThing"), flags=flags)
    file = stack.extension("kernels", "2.0", calls("cudaNewThing"), needs=[stack.c10, newer])
    finding = stack.run(f"load({file!r})").only("package-mismatch")
    assert (
        finding["headline"]
        == "kernels 2.0 was built for a newer CUDA than the 12.1 of PyTorch 2.3.0"
    )


def test_an_extension_for_cuda_beside_a_cpu_build(lab):
    stack = Stack(lab).torch("2.6.0+cpu", None)
    needs = [stack.c10, stack.absent("libc10_cuda.so"), stack.absent("libcudart.so.12")]
    file = stack.extension("kernels", "2.0", needs=needs)
    finding = stack.run(f"load({file!r})").only("package-mismatch")
    assert "built for CUDA, but PyTorch 2.6.0+cpu for the CPU alone" in finding["headline"]


@pytest.mark.parametrize("library", ["libamdhip64.so.6", "libc10_hip.so"])
def test_an_extension_for_rocm_beside_a_build_for_cuda(lab, library):
    stack = Stack(lab).torch()
    file = stack.extension("kernels", "2.0", needs=[stack.c10, stack.absent(library)])
    finding = stack.run(f"load({file!r})").only("package-mismatch")
    assert "kernels 2.0 was built for AMD's GPUs (ROCm)" in finding["headline"]
    assert guilty(finding) == ["kernels"]


def test_a_framework_for_rocm_is_a_fault_only_on_nvidias_card(lab):
    run = Stack(lab).torch("2.6.0+rocm6.2", None).run("")
    assert run.on_machine(amd_device=True).alarms == []
    finding = run.on_machine(amd_device=False, cards=1).only("package-mismatch", "warning")
    assert "ROCm" in finding["headline"]
    assert "torch" in commands(finding)[0]


def test_a_framework_for_cuda_on_amds_card(lab):
    run = Stack(lab).torch().run(TRY_DRIVER)
    assert "package-mismatch" not in run.ids
    finding = run.on_machine(amd_device=True).only("package-mismatch", "warning")
    assert "this machine's is AMD's" in finding["headline"]


def test_a_host_need_be_no_framework(lab):
    stack = Stack(lab)
    stack.wheel("pyarrow", "19.0.0", "pyarrow/libarrow.so.1900")
    file = stack.extension(
        "tables", "24.6", needs=[stack.absent("libarrow.so.1600")], requires=["pyarrow>=16,<17"]
    )
    finding = stack.run(f"load('pyarrow/libarrow.so.1900'); load({file!r})").only(
        "package-mismatch"
    )
    assert finding["headline"] == "tables 24.6 needs pyarrow >=16,<17, but 19.0.0 is installed"
    assert "pyarrow>=16,<17" in commands(finding)[0]


def test_another_python(lab):
    stack = Stack(lab)
    file = stack.extension("fast", "1.0", calls("_PyThing_FromTheFuture"))
    finding = stack.run(f"load({file!r})").only("package-mismatch")
    assert finding["headline"] == "fast 1.0 was built for another release of Python"


@pytest.mark.parametrize(
    "version, requires, claim",
    [
        ("1.0", "torch==2.5.1", "built for PyTorch 2.5.1"),
        ("1.0+cu12torch2.4cxx11abiFALSE", "torch", "built for PyTorch 2.4"),
        ("1.0+cu118", "torch==2.6.0", "built for CUDA 11"),
    ],
)
def test_a_package_that_loads_against_its_word_is_an_alarm_only_if_the_job_fails(
    lab, version, requires, claim
):
    stack = Stack(lab).torch()
    file = stack.extension("audio", version, needs=[stack.c10], requires=[requires])
    run = stack.run(f"load({file!r})")
    assert (run.ids, run.alarms) == (["package-mismatch"], [])
    finding = stack.run(f"load({file!r}); sys.exit(1)").only("package-mismatch", "warning")
    assert claim in finding["headline"]


def test_packages_that_fit_raise_nothing(lab):
    stack = Stack(lab).torch("2.6.0+cu124")
    file = stack.extension(
        "vision",
        "1.0+cu126",
        calls(OLD_ERROR),
        needs=[stack.c10],
        requires=["torch==2.6.0", "torch==2.1; extra == 'old'"],
    )
    assert stack.run(f"load({file!r}); sys.exit(1)").ids == []


def test_a_pin_is_not_blamed_for_a_missing_system_library(lab):
    stack = Stack(lab).torch()
    needs = [stack.c10, stack.absent("libGLU.so.99")]
    file = stack.extension("vision", "1.0", needs=needs, requires=["torch==2.5.1"])
    run = stack.run(f"load({file!r})")
    assert run.alarms[0] == "library-missing", run.text


def test_a_framework_whose_libraries_conda_packs_apart_is_still_the_one_named(lab):
    stack = Stack(lab, manager="conda")
    c10 = lab.library("venv/lib/libc10.so", defines(OLD_ERROR))
    conda_record(lab, "venv", "libtorch", "2.6.0", ["lib/libc10.so"])
    stack.package("torch", "2.6.0", [stack.library("torch/_C.so", needs=[c10])])
    code, pin = calls(NEW_ERROR), ["torch==2.8.0"]
    file = stack.extension("vision", "0.23.0", code, needs=[c10], requires=pin)
    run = stack.run(f"ctypes.CDLL({str(c10)!r}); load('torch/_C.so'); load({file!r})")
    [finding] = run.report["findings"]
    assert "built for PyTorch 2.8.0, but 2.6.0 is installed" in finding["headline"]
