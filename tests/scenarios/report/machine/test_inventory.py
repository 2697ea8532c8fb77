import json
import os
import shutil
from pathlib import Path

import pytest

from harness.findings import Diagnosed, mounted, needs_bare_machine
from harness.layouts import Environment, conda_record, library_path, released
from harness.paths import PYTHON

pytestmark = needs_bare_machine
NAME = "libcublas.so.12"

# Stalls as a dead network mount does, in the command only.
DEAD_MOUNT = r"""
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>
int stat(const char *path, void *status)
{
    while (strstr(path, "/dead") && !strcmp(program_invocation_short_name, "cudatrace"))
        pause();
    return ((int (*)(const char *, void *))dlsym(RTLD_NEXT, "stat"))(path, status);
}
"""
DEAD_FILE = r"""
#include <dlfcn.h>
#include <string.h>
#include <unistd.h>
char *realpath(const char *path, char *real)
{
    while (strstr(path, ".so.15.1"))
        pause();
    return ((char *(*)(const char *, char *))dlsym(RTLD_NEXT, "realpath"))(path, real);
}
"""


def found(run):
    assert run.alarms in (["off-path"], ["path-mistake"]), run.text
    return " ".join(run.report["findings"][0]["fixes"][0]["env"].values())


@pytest.mark.parametrize(
    ("folder", "env"),
    [
        (f"home/.local/lib/{Path(PYTHON).resolve().name}/site-packages/nvidia/cublas/lib", {}),
        ("home/miniforge3/envs/other/targets/x86_64-linux/lib", {}),
        ("home/cuda-12.4/lib64", {}),
        ("sdk/lib64", {"CUDA_HOME": "sdk"}),
        ("sdk/targets/x86_64-linux/lib", {"CUDA_PATH": "sdk"}),
        ("env/lib", {"CONDA_PREFIX": "env"}),
        ("apps/cuda-12.4/lib64", {"PATH": "apps/cuda-12.4/bin"}),
        ("apps/cuda-12.4/lib64", {"LD_LIBRARY_PATH": "apps/cuda-11.8/lib64"}),
        ("extra/nvidia/cu13/lib", {"PYTHONPATH": "extra"}),
    ],
)
def test_the_places_where_people_keep_libraries(lab, folder, env):
    lab.library(f"{folder}/{NAME}")
    command = [PYTHON, "-c", f"import ctypes; ctypes.CDLL('{NAME}')"]
    assert str(lab / folder) in found(
        Diagnosed(lab, command, {name: lab / value for name, value in env.items()})
    )


@pytest.mark.parametrize(
    ("root", "folder", "name"),
    [
        ("/usr/local", "cuda-12.4/lib64", NAME),
        ("/usr/local", "nvidia/lib64", "libcuda.so.1"),
        ("/run", "opengl-driver/lib", "libcuda.so.1"),
    ],
)
def test_the_systems_own_places(lab, root, folder, name):
    lab.library(f"root/{folder}/{name}")
    run = Diagnosed(lab, [lab.opener(), name], wrapper=mounted((lab / "root", root)))
    assert found(run) == f"{root}/{folder}"


def test_the_disk_is_not_crawled_but_search_looks_where_it_is_told(lab):
    library = lab.library(f"data/downloads/unpacked/lib/{NAME}")
    run = Diagnosed(lab, [lab.opener(), NAME])
    assert run.alarms == ["library-missing"]
    again = lab.report(run.result.trace, "--search", lab / "data")
    assert again["findings"][0]["fixes"][0]["env"] == {"LD_LIBRARY_PATH": str(library.parent)}


def test_a_fifo_a_device_and_a_loop_of_links_hang_nothing(lab):
    os.mkfifo(lab.folder("home/cuda-a/lib64") / NAME)
    lab.link(f"home/cuda-b/lib64/{NAME}", "/dev/zero")
    lab.link(f"home/cuda-c/lib64/{NAME}", NAME)
    lab.link("home/cuda-loop", "cuda-loop")
    os.mkfifo(lab.folder("home/.conda") / "environments.txt")
    run = Diagnosed(lab, [lab.opener(), NAME])
    assert (run.alarms, run.report["caveats"]) == (["library-missing"], [])


def test_a_dead_mount_is_given_up_and_reported_as_unknown(lab):
    lab.library(f"home/cuda/lib64/{NAME}")
    trace = lab.preloaded([lab.opener(), NAME], {"CUDA_HOME": lab / "dead"}).trace
    stall = {
        "LD_PRELOAD": lab.library("libdead.so", DEAD_MOUNT),
    }
    report = lab.report(trace, env=stall)
    assert report["caveats"] == [f"Unknown, because it did not answer in time: {lab / 'dead'}."]
    assert [(f["id"], f["basis"]) for f in report["findings"]] == [("off-path", "inferred")]


def test_a_dead_file_among_many_that_are_read_at_once_is_the_one_given_up(lab):
    library = lab.library(f"home/cuda/lib64/{NAME}")
    for number in range(30):
        shutil.copy(library, library.with_name(f"libcufft.so.{number}"))
    dead = library.with_name("libcufft.so.15.1")
    shutil.copy(library, dead)
    trace = lab.preloaded([lab.opener(), NAME]).trace
    stall = {"LD_PRELOAD": lab.library("libdead.so", DEAD_FILE)}
    report = lab.report(trace, env=stall)
    assert report["caveats"] == [f"Unknown, because it did not answer in time: {dead}."]
    assert [f["id"] for f in report["findings"]] == ["off-path"]


def row(lab, library):
    [only] = Diagnosed(lab, [lab.opener(), library.name], library_path(library.parent)).report[
        "libraries"
    ]
    return only["version"], only["from"]


def test_a_wheels_version_comes_from_its_metadata_and_none_of_its_code_runs(lab):
    code = (
        "#include <stdio.h>\n"
        '__attribute__((constructor)) static void f(void) { fputs("x", fopen("ran", "a")); }'
    )
    wheel = Environment(lab).wheel(
        "nvidia-cublas-cu12", "12.4.5.8", f"nvidia/cublas/lib/{NAME}", code
    )
    assert row(lab, wheel) == ("12.4.5.8", "wheel nvidia-cublas-cu12")
    assert (lab / "ran").read_text() == "x"


def test_a_file_that_is_not_what_its_wheel_installed_has_no_version(lab):
    env = Environment(lab)
    wheel = env.wheel("nvidia-cublas-cu12", "12.4.5.8", f"nvidia/cublas/lib/{NAME}")
    env.library(f"nvidia/cublas/lib/{NAME}", "char more[9000] = {1};")
    assert row(lab, wheel)[0] is None


def test_a_framework_does_not_lend_its_version_to_what_it_bundles(lab):
    assert row(lab, Environment(lab).wheel("torch", "1.13.1", f"torch/lib/{NAME}")) == (
        None,
        "wheel torch 1.13.1",
    )


def test_wheels_that_were_moved_into_a_toolkit(lab):
    env = Environment(lab)
    wheel = env.wheel("nvidia-cublas", "13.1.0.3", "nvidia/cu13/lib/libcublas.so.13")
    shutil.move(next(env.site.glob("*.dist-info")), lab.folder("cuda-13.0/dist-info"))
    moved = wheel.rename(lab.folder("cuda-13.0/lib") / wheel.name)
    assert row(lab, moved) == ("13.1.0.3", "toolkit, CUDA 13.0")


def test_condas_package_gives_the_version_only_if_it_is_the_librarys_own(lab):
    blas = released(lab, "env/lib", "libcublas.so.10", "10.2.1.243")
    released(lab, "env/lib", "libcudart.so.10.1", "10.1.243")
    cudnn = released(lab, "env/lib", "libcudnn.so.7", "7.6.5")
    conda_record(lab, "env", "cudatoolkit", "10.1.243", ["lib/libcublas.so.10.2.1.243"])
    conda_record(lab, "env", "cudnn", "7.6.5.32", ["lib/libcudnn.so.7.6.5"])
    assert row(lab, blas) == ("10.2.1.243", "conda, CUDA 10.1")
    assert row(lab, cudnn) == ("7.6.5.32", "conda")


@pytest.mark.parametrize("fault", ["pause()", "abort()"])
def test_a_driver_that_hangs_or_crashes_is_reported_as_unknown(lab, fault):
    queries = "cuDeviceGet", "cuDeviceGetName", "cuDeviceGetAttribute", "cuDeviceGetCount"
    code = f"#include <stdlib.h>\n#include <unistd.h>\nvoid cuInit(void) {{ {fault}; }}"
    driver = lab.library(
        "driver/libcuda.so.1", code + "".join(f"void {name}(void) {{}}" for name in queries)
    )
    result = lab.cudatrace("doctor", "--format", "json", env=library_path(driver.parent))
    assert (
        "Unknown, because it did not answer in time: the NVIDIA driver."
        in json.loads(result.stdout)["caveats"]
    )
