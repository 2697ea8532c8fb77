"""Failures in the words of the real programs."""

import os
import socket

import pytest

from harness.findings import Diagnosed, commands, on_tmpfs, words
from harness.paths import CACHE, STACKS

TORCH = STACKS / "torch/bin/python"
OLD_TORCH = STACKS / "torch-cu124/bin/python"
VLLM = STACKS / "vllm/bin/python"
UV = CACHE / "tools/bin/uv"
NVCC_13 = next(STACKS.glob("vllm/lib/*/site-packages/nvidia/cu13/bin/nvcc"), None)
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 440449768\n"

SETUP = """from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension
setup(name="ext", version="1", ext_modules=[CUDAExtension("ext", ["a.cu", "b.cu"])],
      cmdclass={"build_ext": BuildExtension})
"""


def first(run, expected):
    assert run.alarms == [expected], run.text
    return run.report["findings"][0]


def extension(lab):
    for name in "ab":
        lab.write(f"ext/{name}.cu", f"__global__ void {name}() {{}}")
    return lab.write("ext/setup.py", SETUP).parent


def installer(lab, kind, python):
    if kind == "uv":
        return [UV, "pip", "install", "--offline", "--python", python, "--target", lab / "target"]
    return [python, "-m", "pip", "install", "--no-index", "--no-deps", "--target", lab / "target"]


def test_nvcc_and_a_gpu_that_it_has_dropped(lab):
    command = [str(NVCC_13), "-arch=sm_35", "-c", str(lab.write("k.cu", ""))]
    code = f"import subprocess\nsubprocess.run({command}, capture_output=True, check=True)"
    run = Diagnosed(lab, [TORCH, "-c", code])
    assert first(run, "build-failed")["headline"].startswith("nvcc 13.0 no longer builds for sm_35")
    assert "nvcc fatal" in run.report["failure"]["message"]


@pytest.mark.parametrize("python", [TORCH, OLD_TORCH], ids=["new", "old"])
def test_a_tcpstore_on_a_port_that_is_taken(lab, python):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        code = f"import torch.distributed as d\nd.TCPStore('127.0.0.1', {port}, 1, True)"
        run = Diagnosed(lab, [python, "-c", code])
    headline = first(run, "rank-setup")["headline"]
    assert f"port {port} is taken" in headline and f"pid {os.getpid()}" in headline


def test_gloo_and_an_interface_that_does_not_exist(lab):
    code = """import torch.distributed as d
d.init_process_group("gloo", store=d.HashStore(), rank=0, world_size=1)"""
    run = Diagnosed(lab, [TORCH, "-c", code], {"GLOO_SOCKET_IFNAME": "eth9"})
    assert "GLOO_SOCKET_IFNAME is eth9" in first(run, "rank-setup")["headline"]


@pytest.mark.parametrize("flaw", ["is a Git LFS pointer", "is cut short"])
@pytest.mark.parametrize(
    ("name", "save", "load"),
    [
        ("model.safetensors", "safetensors.torch.save_file", "safetensors.torch.load_file"),
        ("model.pt", "torch.save", "torch.load"),
    ],
)
def test_damaged_weights(lab, flaw, name, save, load):
    damage = f"open(path, 'w').write({POINTER!r})" if "LFS" in flaw else "os.truncate(path, 3000)"
    code = f"""import os, sys, torch, safetensors.torch
path = os.path.join(sys.argv[1], "model" + {name[5:]!r})
{save}({{"w": torch.zeros(9000)}}, path)
{damage}
{load}(path)"""
    run = Diagnosed(lab, [VLLM, lab.write("load.py", code), lab.folder("bert")])
    assert first(run, "model-files")["headline"].startswith(f"{name} {flaw}")


def test_a_data_loader_and_a_small_dev_shm(lab):
    code = """import torch
for _ in torch.utils.data.DataLoader(torch.zeros(8, 10**7), batch_size=4, num_workers=1): pass"""
    run = Diagnosed(lab, [TORCH, "-c", code], wrapper=on_tmpfs("/dev/shm", "size=64m"))
    finding = first(run, "system-limit")
    assert "/dev/shm has only 64 MiB" in finding["headline"] and "--shm-size" in words(finding)


def test_cupy_on_a_read_only_home(lab):
    wrapper = on_tmpfs(lab / "home", "ro")
    run = Diagnosed(lab, [STACKS / "cupy/bin/python", "-c", "import cupy"], wrapper=wrapper)
    finding = run.report["findings"][0]
    assert finding["severity"] == "error" and "CuPy" in finding["headline"], run.text
    paste = f'{commands(finding)[0]}\nexec "$@"'
    assert lab.run([*wrapper, "bash", "-c", paste, "bash", *run.command]).returncode == 0


def test_a_toolkit_that_differs_from_torchs(lab):
    command = [*installer(lab, "pip", OLD_TORCH), "--no-build-isolation", extension(lab)]
    run = Diagnosed(lab, command, {"CUDA_HOME": NVCC_13.parents[1]})
    assert first(run, "build-failed")["headline"] == (
        "nvcc is of CUDA 13.0, but PyTorch was built with CUDA 12.4"
    )


@pytest.mark.parametrize(("kind", "python", "cuda"), [("pip", OLD_TORCH, 12.4), ("uv", VLLM, 13.0)])
def test_ninjas_compilers_are_killed(lab, kind, python, cuda):
    """A test may not make the kernel kill for memory, so each compiler kills itself.

    It first runs for a while, as a real one does, so that both have started when one dies."""
    code = """#include <signal.h>
#include <stdio.h>
#include <unistd.h>
int main(int count, char **words)
{ return count > 2 ? sleep(2) + raise(9) : puts("release RELEASE, V") < 0; }"""
    lab.program("cuda/bin/nvcc", code.replace("RELEASE", str(cuda)))
    command = [*installer(lab, kind, python), "--no-build-isolation", extension(lab)]
    env = {"CUDA_HOME": lab / "cuda", "TORCH_CUDA_ARCH_LIST": "8.6"}
    run = Diagnosed(lab, command, env | {"PATH": f"{python.parent}:/usr/bin:/bin"})
    finding = first(run, "build-failed")
    assert "a compiler was killed" in finding["headline"] and "MAX_JOBS" in commands(finding)[0]


def test_uvs_build_isolation_hides_torch(lab):
    lab.write(
        "ext/pyproject.toml",
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]',
    )
    lab.write("ext/backend.py", "import torch")
    finding = first(Diagnosed(lab, [*installer(lab, "uv", OLD_TORCH), lab / "ext"]), "build-failed")
    assert commands(finding)[0].endswith("--no-build-isolation")


def test_a_script_that_is_started_without_its_launcher(lab):
    script = lab.write("train.py", "import torch.distributed as d\nd.init_process_group('gloo')")
    [command] = commands(first(Diagnosed(lab, [OLD_TORCH, script]), "rank-setup"))
    assert (
        lab.run(["bash", "-c", command], {"GLOO_SOCKET_IFNAME": "lo"}, timeout=90).returncode == 0
    )


@pytest.mark.parametrize(
    ("stack", "name", "value", "code"),
    [
        ("torch", "TORCH_LOGS", "recompile", "import torch"),
        ("torch", "TORCH_DISTRIBUTED_DEBUG", "VERBOSE", "import torch.distributed"),
        ("jax", "JAX_PLATFORMS", "gpu0", "import jax; jax.numpy.ones(1)"),
        ("jax", "XLA_FLAGS", "--xla_gpu_no_such_flag", "import jax; jax.numpy.ones(1)"),
        ("vllm", "HF_HUB_DOWNLOAD_TIMEOUT", "60s", "import huggingface_hub.constants"),
        ("vllm", "SSL_CERT_FILE", "/no/such/bundle.pem", "import httpx; httpx.Client()"),
        ("vllm", "ALL_PROXY", "socks://127.0.0.1:9/", "import httpx; httpx.Client()"),
    ],
)
def test_a_variable_that_a_package_cannot_use(lab, stack, name, value, code):
    job = [STACKS / stack / "bin/python", lab.write("job.py", code)]
    run = Diagnosed(lab, job, {name: value})
    [command] = commands(first(run, "bad-setting"))
    assert command == f"unset {name}" and run.paste(command).returncode == 0


@pytest.mark.parametrize("wrapper", ["torch.nn.DataParallel", "torch.compile"])
def test_weights_that_were_saved_from_a_wrapper(lab, wrapper):
    start = f"import torch\nm = torch.nn.Linear(1, 1)\nweights = {wrapper}(m).state_dict()\n"
    run = Diagnosed(lab, [TORCH, lab.write("job.py", f"{start}m.load_state_dict(weights)")])
    cure = first(run, "model-files")["fixes"][0]["summary"].partition(": ")[2]
    assert lab.run([TORCH, "-c", f"{start}m.load_state_dict({cure})"]).returncode == 0


@pytest.mark.parametrize(
    ("options", "cure"),
    [(["-n", "999", "--allow-run-as-root"], "--oversubscribe"), (["-n", "1"], "as another user")],
)
def test_mpirun_refuses_to_start(lab, options, cure):
    if "--allow-run-as-root" not in options and os.getuid() != 0:
        pytest.skip("only root is refused")
    assert cure in words(first(Diagnosed(lab, ["mpirun", *options, "true"]), "rank-setup"))
