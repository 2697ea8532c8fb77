"""A cure speaks to the tool that owns the environment, and outlasts that tool's next sync."""

import json
import platform

import pytest

from harness.cures import Case, shell, with_network
from harness.doctor import doctor, faults
from harness.findings import commands, words
from harness.paths import PYTHON
from harness.projects import Indexes, files_of

# CuPy 13 needs NVRTC, and does not bring it.
COMPILE = """from cupy.cuda import nvrtc
print(nvrtc.getVersion()[0])"""
CUPY = "cupy-cuda12x==13.6.0"
PROJECT = '[project]\nname = "job"\nversion = "1"\nrequires-python = ">=3.11,<3.12"\n'


# With a map of its own from conda's names to PyPI's, pixi asks no server for one.
PIXI = """rm -f pyproject.toml; pixi init -q; echo '{"python": null}' > map.json
sed -i '/^channels/a conda-pypi-map = {conda-forge = "map.json"}' pixi.toml
pixi add -q python=3.11"""

PIXI_PYPROJECT = f"""{PROJECT}# Kept.
[dependency-groups]
gpu = ["onnxruntime", "onnxruntime-gpu"]
[tool.pixi]
workspace.channels = ["conda-forge"]
workspace.platforms = ["linux-{platform.machine().replace("x86_64", "64")}"]
workspace.conda-pypi-map.conda-forge = "map.json"
pypi-options.index-url = "{{url}}/pypi"
environments.gpu = ["gpu"]
"""

# How it makes the environment, where that is, and its sync.
INSTALLERS = {
    "pip": (f"{PYTHON} -m venv env; env/bin/pip install -q {CUPY}", "env", ":"),
    "uv pip": (f"uv venv -q -p {PYTHON} env; uv pip install -q -p env {CUPY}", "env", ":"),
    "uv add": (f"uv add -q -p {PYTHON} {CUPY}", ".venv", "uv sync"),
    "poetry": (
        f"{PYTHON} -m venv .venv; printf '[tool.poetry]\\npackage-mode = false' >> pyproject.toml;"
        f"poetry add -q {CUPY}",
        ".venv",
        "poetry sync",
    ),
    "pixi": (
        f"{PIXI}; pixi add -q --pypi {CUPY}",
        ".pixi/envs/default",
        "pixi run true",
    ),
}


@pytest.mark.parametrize("tool", INSTALLERS)
def test_a_missing_wheel(lab, tool):
    make, prefix, sync = INSTALLERS[tool]
    with_network(lab)
    lab.write("pyproject.toml", PROJECT)
    shell(lab, make)
    case = Case(lab, lab / prefix / "bin/python", COMPILE)
    assert all(word in commands(case.first)[0] for word in tool.split())
    assert case.cure(sync=sync, holds="cupy-cuda12x") == "12\n"


@pytest.mark.parametrize("tool", ["conda", "mamba", "micromamba", "pixi"])
def test_a_missing_package_of_conda_forge(lab, tool):
    with_network(lab)
    if tool == "pixi":
        prefix, sync = ".pixi/envs/default", "pixi run true"
        shell(lab, PIXI)
    else:
        prefix, sync = "env", f"{tool} install -q -y -p $PWD/env -c conda-forge python=3.11"
        shell(
            lab, f"{tool} create -q -y -p $PWD/env --override-channels -c conda-forge python=3.11"
        )
    site = lab / prefix / "lib/python3.11/site-packages"
    needed = lab.library("build-machine/libnvrtc.so.12")
    extension = lab.library((site / "kernels/_C.so").relative_to(lab.root), needs=[needed])
    code = f"import ctypes; print(ctypes.CDLL({str(extension)!r}).nvrtcVersion is not None)"
    case = Case(lab, lab / prefix / "bin/python", code)
    assert commands(case.first)[0].split()[0].endswith(tool)
    assert case.cure(sync=sync, holds=None) == "True\n"


def test_a_clash_in_a_uv_project_stays_cured(lab):
    with_network(lab)
    lab.write("pyproject.toml", PROJECT)
    shell(lab, f"uv add -q -p {PYTHON} torch==2.16.0 xgboost==3.1.3 numpy")
    shell(lab, "uv pip install -q --reinstall --no-deps nvidia-nccl-cu12==2.27.5")
    case = Case(lab, lab / ".venv/bin/python", "import torch, xgboost; print(torch.ones(1).item())")
    assert case.first["id"] == "wheel-clash" and "xgboost" in words(case.first)
    assert case.cure(sync="uv run true && uv sync") == "1.0\n"
    assert case.version("nvidia-nccl-cu12") == ""

    answer = lab.cudatrace("doctor").stdout
    assert ".venv/bin/python" in answer and "PyTorch 2.16.0" in answer


def conda_packages(prefix):
    return {record.stem for record in prefix.glob("conda-meta/*.json")}


@pytest.mark.parametrize("tool", ["conda", "pixi"])
def test_a_damaged_package_of_conda_forge_is_all_that_changes(lab, tool):
    with_network(lab)
    if tool == "pixi":
        prefix = lab / ".pixi/envs/default"
        shell(lab, f"{PIXI} pyzmq")
    else:
        prefix = lab / "env"
        made = "conda create -q -y -p $PWD/env --override-channels -c conda-forge"
        shell(lab, f"{made} --solver=libmamba python=3.11 pyzmq")
    packages, files = conda_packages(prefix), files_of(prefix / "lib")
    manifests = [path.read_bytes() for path in lab.root.glob("pixi.*")]
    [record] = prefix.glob("conda-meta/libsodium-*.json")
    own = {path.removeprefix("lib/") for path in json.loads(record.read_text())["files"]}
    (prefix / "lib/libsodium.so").resolve().unlink()

    case = Case(lab, prefix / "bin/python", "import zmq; print('loaded')")
    assert commands(case.first)[0].startswith(f"{tool} ")
    assert case.cure(holds=None) == "loaded\n"
    after = files_of(prefix / "lib")
    assert {path for path in files | after if files.get(path) != after.get(path)} <= own
    assert conda_packages(prefix) == packages
    assert [path.read_bytes() for path in lab.root.glob("pixi.*")] == manifests


@pytest.fixture
def indexes(lab):
    with_network(lab)
    served = Indexes(lab)
    yield served
    served.close()


def test_pixi_takes_another_build_from_its_index_and_nothing_else(lab, indexes):
    indexes.torch("2.11.0", "13.0")
    indexes.torch("2.11.0+cu128", "12.8", index="whl/cu128")
    indexes.wheel("steady", "1.0")
    indexes.wheel("steady", "0.1", index="whl/cu128")
    options = f'# Kept.\n[pypi-options]\nindex-url = "{indexes.url}/pypi"'
    shell(lab, f"{PIXI}; echo '{options}' >> pixi.toml; pixi add -q --pypi torch steady")
    prefix = lab / ".pixi/envs/default"
    packages, files = conda_packages(prefix), files_of(prefix / "lib")

    machine = ["--python", prefix / "bin/python", "--driver", "570", "--gpu", "H100"]
    [fix, *_] = commands(faults(doctor(lab, *machine))["driver-too-old"])
    shell(lab, f"{fix.replace('https://download.pytorch.org', indexes.url)} || exit; pixi run true")
    after = files_of(prefix / "lib")
    changed = {path for path in files | after if files.get(path) != after.get(path)}
    assert changed and all("/site-packages/torch" in path for path in changed)
    assert any("torch-2.11.0+cu128" in path for path in after)
    assert conda_packages(prefix) == packages and "# Kept." in (lab / "pixi.toml").read_text()


def test_a_clash_in_a_feature_of_a_pixi_project_with_a_pyproject(lab, indexes):
    indexes.rivals()
    lab.write("map.json", '{"python": null}')
    manifest = lab.write("pyproject.toml", PIXI_PYPROJECT.format(url=indexes.url))
    shell(lab, "pixi install -q -e gpu")
    prefix = lab / ".pixi/envs/gpu"
    packages, machine = conda_packages(prefix), ["--python", prefix / "bin/python"]
    [fix] = commands(faults(doctor(lab, *machine))["wheel-clash"])
    shell(lab, f"{fix} || exit; pixi run -e gpu true")
    site = prefix / "lib/python3.11/site-packages"
    assert [path.stem for path in site.glob("onnx*.dist-info")] == ["onnxruntime_gpu-1.20.0"]
    built = lab / "built/onnxruntime-gpu/_C.abi3.so"
    assert (site / "onnxruntime/capi/_C.abi3.so").read_bytes() == built.read_bytes()
    assert conda_packages(prefix) == packages and "# Kept." in manifest.read_text()
