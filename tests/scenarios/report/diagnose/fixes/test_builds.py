"""The choice of a release and a build, from the tables, for environments that doctor is shown."""

import re
import shlex

import pytest
from packaging.requirements import Requirement

from harness.doctor import doctor
from harness.extensions import Stack
from harness.findings import Diagnosed, commands, needs_bare_machine, summaries
from harness.layouts import Environment
from harness.standin import on_standin

pytestmark = needs_bare_machine


@pytest.fixture
def venv(lab):
    return Environment(lab)


def torch(venv, version, cuda, requires=(), **beside):
    """PyTorch with its CUDA runtime, and compiled packages: name=(version, requirements)."""
    major = cuda.split(".")[0]
    runtime = venv.wheel("nvidia-cuda-runtime", f"{cuda}.1", f"nvidia/lib/libcudart.so.{major}")
    links = {"needs": [runtime], "flags": [f"-Wl,-rpath,{runtime.parent}"]}
    names = ["lib/libtorch_global_deps.so", "lib/libtorch_cuda.so", "_C.so"]
    files = [venv.library(f"torch/{name}", **links) for name in names]
    venv.lab.write(venv.site / "torch/version.py", f"cuda = '{cuda}'\n")
    venv.package("torch", version, files, ["nvidia-cuda-runtime", *requires])
    for name, (release, needs) in beside.items():
        venv.package(name, release, [venv.library(f"{name}/_C.so", **links)], needs)


def jax_for_cpu(venv, version):
    venv.wheel("jaxlib", version, "jaxlib/_jax.so")
    venv.package("jax", version, requires=[f"jaxlib=={version}"])


def torch_with_its_cudnn(venv):
    venv.wheel("nvidia-cudnn-cu12", "9.1.0.70", "nvidia/cudnn/lib/libcudnn.so.9")
    torch(venv, "2.5.1", "12.4", ["nvidia-cudnn-cu12==9.1.0.70"])


def advice(venv, name, driver, gpu):
    answer = doctor(venv.lab, "--python", venv.python, "--driver", driver, "--gpu", gpu)
    return next(finding for finding in answer["findings"] if finding["id"] == name)


def installs(finding):
    """What each `pip install` of the first fix asks for, by name."""
    steps = [shlex.split(step) for step in commands(finding)[0].split(" && ")]
    return [
        {
            Requirement(word).name: word
            for word in step[step.index("install") + 1 :]
            if word[0] != "-" and "://" not in word
        }
        for step in steps
        if "install" in step and "--no-deps" not in step
    ]


def test_jax_keeps_its_release_where_that_has_a_build_for_the_gpu(venv):
    jax_for_cpu(venv, "0.11.2")
    [wanted] = installs(advice(venv, "cpu-build", "570", "V100"))
    assert wanted["jax"] == "jax[cuda12]==0.11.2"


@pytest.mark.parametrize(("gpu", "cudnn"), [("V100", "nvidia-cudnn-cu12<9.11"), ("T4", None)])
def test_a_frameworks_cudnn_stays_below_the_release_that_dropped_the_gpu(venv, gpu, cudnn):
    jax_for_cpu(venv, "0.10.2")
    [wanted] = installs(advice(venv, "cpu-build", "570", gpu))
    assert wanted.get("nvidia-cudnn-cu12") == cudnn


@pytest.mark.parametrize(("sm", "specifiers"), [(70, "==9.*,<9.11"), (75, "==9.*")])
def test_so_does_a_missing_cudnn(lab, venv, sm, specifiers):
    runtime = venv.wheel("nvidia-cuda-runtime-cu12", "12.6.77", "nvidia/lib/libcudart.so.12")
    needs = [lab.library("elsewhere/libcudnn.so.9"), runtime]
    file = venv.wheel(
        "speech", "1.0", "speech/_C.so", needs=needs, flags=[f"-Wl,-rpath,{runtime.parent}"]
    )
    needs[0].unlink()
    code = f"import ctypes; ctypes.CDLL('libcuda.so.1').cuInit(0); ctypes.CDLL('{file}')"
    run = Diagnosed(lab, [venv.python, "-c", code], {**on_standin(), "STANDIN_SM": str(sm)})
    [wanted] = installs(run.report["findings"][0])
    assert wanted["nvidia-cudnn-cu12"] == f"nvidia-cudnn-cu12{specifiers}"


def test_jax_beside_pytorch_takes_the_release_that_accepts_its_cudnn(venv):
    torch_with_its_cudnn(venv)
    jax_for_cpu(venv, "0.10.2")
    finding = advice(venv, "cpu-build", "580", "A100")
    assert installs(finding) == [
        {"jax": "jax[cuda12]==0.5.3", "jaxlib": "jaxlib", "torch": "torch==2.5.1"}
    ]
    assert "torch 2.5.1 asks for nvidia-cudnn-cu12==9.1.0.70" in summaries(finding)[0]


def test_where_no_build_keeps_every_pin_the_fix_says_so_and_changes_nothing(venv):
    torch_with_its_cudnn(venv)
    jax_for_cpu(venv, "0.10.2")
    venv.package("flax", "0.12.7", requires=["jax>=0.8.1"])
    finding = advice(venv, "cpu-build", "580", "A100")
    assert commands(finding) == []
    assert re.search(r"keeps every pin.*torch 2.5.1 asks for nvidia-cudnn", summaries(finding)[0])


def test_vllm_changes_its_cuda_with_pytorch_and_its_pins_hold(venv):
    torch(
        venv,
        "2.14.0+cu130",
        "13.0",
        torchvision=("0.29.2", ["torch>=2.14.0"]),
        vllm=("0.35.0", ["torch==2.14.0", "torchvision==0.29.2"]),
        flash_attn=("2.8.3", ["torch"]),
    )
    finding = advice(venv, "driver-too-old", "570", "H100")
    first, second = installs(finding)
    assert first == {"torch": "torch==2.14.0", "torchvision": "torchvision==0.29.2"}
    assert (second["vllm"], second["torch"]) == ("vllm==0.35.0", "torch==2.14.0")
    assert re.search(r"pytorch.org/whl/cu126.*wheels.vllm.ai/0.35.0/cu129", commands(finding)[0])
    assert "flash-attn must be built again" in summaries(finding)[0]


@pytest.mark.parametrize("version", ["2.1.0", "2.1.1", "2.2.0", "2.2.1"])
def test_each_release_keeps_the_torchaudio_that_was_built_for_it(venv, version):
    torch(venv, version, "12.1", torchaudio=("2.5.1", ["torch==2.5.1"]))
    [wanted] = installs(advice(venv, "driver-too-old", "470", "A100"))
    assert wanted == {"torch": f"torch=={version}", "torchaudio": f"torchaudio=={version}"}


@pytest.mark.parametrize("version", ["9.0.0", "9.1.0.dev20400101+cu130"])
def test_a_release_newer_than_the_tables_is_not_taken_back(venv, version):
    torch(venv, version, "13.0")
    finding = advice(venv, "driver-too-old", "570", "H100")
    assert not any("torch==" in command for command in commands(finding))
    assert re.search(r"unknown to cudatrace, whose tables are of 20\d\d-", summaries(finding)[0])


def test_a_vendors_build_is_not_taken_for_the_release_that_it_precedes(venv):
    torch(venv, "2.6.0a0+df5bbc09d1.nv24.12", "12.6", torchvision=("0.21.0", ["torch==2.6.0"]))
    [wanted] = installs(advice(venv, "driver-too-old", "470", "A100"))
    assert wanted == {"torch": "torch==2.7.1", "torchvision": "torchvision==0.22.1"}


@pytest.mark.parametrize(
    ("version", "pin", "broken"),
    [
        ("2.7.0.dev20250210+cu126", "torch>2.7.0.dev20250101", False),
        ("2.7.0.dev20250210+cu126", "torch>=2.7.0.dev20250201,<2.7.0.dev20250301", False),
        ("2.6.0a0+df5bbc09d1.nv24.12", "torch>=2.5", False),
        ("2.6.0a0+df5bbc09d1.nv24.12", "torch==2.6.0", True),
    ],
)
def test_a_prerelease_breaks_a_pin_only_where_pip_says_so(lab, version, pin, broken):
    stack = Stack(lab).torch(version)
    file = stack.extension("vision", "1.0", needs=[stack.c10], requires=[pin])
    assert ("package-mismatch" in stack.run(f"load({file!r})").ids) == broken
