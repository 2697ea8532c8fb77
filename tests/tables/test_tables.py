"""Every package that a fix can name exists, and holds the file."""

import fnmatch
import json
import subprocess

import pytest
from indexes import conda_solves, files_of, newest_wheel

from harness.paths import BUILD

SUFFIXES = {
    "libcudart": "8.0 9.0 9.2 10.0 10.1 10.2 11.0 12 13",
    "libcublas": "10 11 12 13",
    "libcublasLt": "11 12 13",
    "libcufft": "10 11 12",
    "libcurand": "10",
    "libcusolver": "10 11 12",
    "libcusparse": "11 12",
    "libnvrtc": "11.0 11.2 12 13",
    "libnvrtc-builtins": "11.2 11.7 11.8 12.1 12.4 12.9 13.0 13.2",
    "libnvJitLink": "12 13",
    "libcupti": "11.0 11.2 11.7 11.8 12 13",
    "libnvToolsExt": "1",
    "libcufile": "0",
    "libnvjpeg": "11 12 13",
    "libnppicc": "11 12 13",
    "libcudnn": "6 7 8 9",
    "libcudnn_ops_infer": "8",
    "libcudnn_graph": "9",
    "libnvinfer": "8 10",
    "libnccl": "2",
    "libcusparseLt": "0",
    "libcudss": "0 1",
    "libcutensor": "1 2",
    "libnvshmem_host": "3",
    "libOpenCL": "1",
    "libpocl": "2",
}
SONAMES = [f"{stem}.so.{suffix}" for stem, known in SUFFIXES.items() for suffix in known.split()]
TABLES = json.loads(subprocess.check_output([BUILD / "tests/tables-list", *SONAMES]))
WHEELS = sorted({(r["wheel"], r["folder"], r["soname"]) for r in TABLES["libraries"] if r["wheel"]})
CONDA = sorted({" ".join(row["conda"]) for row in TABLES["libraries"] if row["conda"]})


@pytest.mark.parametrize("stems", TABLES["stems"])
def test_each_row_is_among_those_checked(stems):
    assert any(fnmatch.filter(SUFFIXES, stem) for stem in stems.split())


@pytest.mark.parametrize(("wheel", "folder", "soname"), WHEELS)
def test_a_wheel_holds_the_library_where_the_fix_expects_it(wheel, folder, soname):
    if wheel.startswith("tensorrt"):
        pytest.skip("PyPI has only a stub, which fetches the wheel from NVIDIA's own index")
    assert newest_wheel(wheel), "there is no such wheel"
    assert f"{folder}/{soname}" in files_of(newest_wheel(wheel))


@pytest.mark.parametrize("packages", CONDA)
def test_conda_forge_has_the_packages(packages):
    assert conda_solves(*packages.split())
