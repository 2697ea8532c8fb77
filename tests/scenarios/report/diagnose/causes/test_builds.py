"""Builds that a compiler refuses. tests/real/test_messages.py has NVIDIA's own nvcc."""

import subprocess

import pytest

from harness.findings import Diagnosed, commands, needs_bare_machine, words
from harness.layouts import Environment
from harness.paths import PYTHON

pytestmark = needs_bare_machine

NVCC = r"""
#include <stdio.h>
const char release[] = "Cuda compilation tools, release %s, V";
int main(void) { return fputs("%s\n", stderr) >= 0; }
"""
BACKEND = """import subprocess
def build_wheel(*arguments, **options):
    {}
"""
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def nvcc(lab, folder, release, message=""):
    return lab.program(f"{folder}/bin/nvcc", NVCC % (release, message))


def swallowed(lab, command, env=None):
    command = [str(word) for word in command]
    code = f"import subprocess\nsubprocess.run({command}, capture_output=True, check=True)"
    return Diagnosed(lab, [PYTHON, "-c", code], env)


@pytest.fixture(scope="module")
def pip(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pip")
    subprocess.run([PYTHON, "-m", "venv", folder], check=True)
    return [
        folder / "bin/python",
        "-m",
        "pip",
        "install",
        "--no-index",
        "--disable-pip-version-check",
    ]


def installing(lab, pip, code, env=None):
    lab.write("ext/pyproject.toml", PROJECT)
    lab.write("ext/backend.py", BACKEND.format(code))
    return Diagnosed(lab, [*pip, "./ext"], env)


def test_a_gpu_that_nvcc_has_dropped(lab):
    new = nvcc(lab, "cuda", "13.0", "nvcc fatal   : Unsupported gpu architecture 'sm_35'")
    finding = swallowed(lab, [new, "-arch=sm_35", "k.cu"]).only("build-failed")
    assert finding["headline"].startswith("nvcc 13.0 no longer builds for sm_35")
    assert "CUDA 11.8" in finding["headline"] and "-arch=native" in words(finding)


def test_an_old_nvcc_under_pip_and_a_newer_one_off_the_path(lab, pip):
    refusal = "nvcc fatal   : Unknown option '-generate-dependencies-with-compile'"
    old, new = nvcc(lab, "old", "10.1", refusal), nvcc(lab, "new", "12.4")
    code = f"subprocess.run([{str(old)!r}, '-c', 'k.cu'], check=True)"
    finding = installing(lab, pip, code, {"PATH": f"{new.parent}:/usr/bin"}).only("build-failed")
    assert "toolkit is too old: nvcc 10.1" in finding["headline"]
    assert f"export CUDA_HOME={lab.root}/new" in commands(finding)[0]


def test_a_gcc_that_is_too_new_and_an_older_one(lab):
    message = (
        "error: #error -- unsupported GNU version! gcc versions later than 9 are not supported!"
    )
    lab.write("bin/g++-9", "")
    run = swallowed(lab, [nvcc(lab, "cuda", "11.0", message), "k.cu"], {"PATH": lab / "bin"})
    finding = run.only("build-failed")
    assert finding["headline"] == "gcc is too new for nvcc 11.0, which takes gcc 9 at most"
    assert finding["fixes"][0]["env"]["CXX"] == str(lab / "bin/g++-9")


def test_gcc_whose_own_part_is_killed(lab):
    lab.program("parts/cc1", "#include <signal.h>\nint main(void) { raise(9); }")
    run = swallowed(lab, ["gcc", "-B", lab / "parts", "-c", lab.write("a.c", "")])
    assert "a compiler was killed" in run.only("build-failed")["headline"]


@pytest.mark.parametrize("runner", ["['make', '-j2']", "['cuda/bin/nvcc']"])
def test_compilers_that_are_killed_under_pip(lab, pip, runner):
    lab.program("ext/cuda/bin/nvcc", "#include <signal.h>\nint main(void) { raise(9); }")
    lab.write("ext/Makefile", "all: a b\na b:\n\tcuda/bin/nvcc -c $@.cu\n")
    run = installing(lab, pip, f"subprocess.run({runner}, check=True)", {"MAX_JOBS": 2})
    finding = run.only("build-failed")
    assert finding["headline"] == "a compiler was killed, most likely for want of memory"
    assert commands(finding) == ["export MAX_JOBS=1"]


def test_build_isolation_that_hides_torch(lab, pip):
    finding = installing(lab, pip, "import torch").only("build-failed")
    assert "build isolation" in finding["headline"]
    assert commands(finding)[0].endswith("./ext --no-build-isolation")


def test_a_module_that_is_absent_outside_a_build_is_not_put_down_to_isolation(lab):
    run = Diagnosed(lab, [Environment(lab).python, "-c", "import torch"])
    assert "isolation" not in run.text


def test_an_error_in_the_users_own_source_is_no_finding(lab):
    run = swallowed(lab, ["gcc", "-c", lab.write("a.c", "int main() { return x; }")])
    assert run.ids == [] and "undeclared" in run.report["failure"]["message"]


@pytest.mark.parametrize(
    ("message", "package"),
    [
        ("Ninja is required to load C++ extensions", "ninja"),
        ("invalid command 'bdist_wheel'", "wheel"),
    ],
)
def test_a_tool_that_the_build_names_gets_a_command(lab, message, package):
    run = Diagnosed(lab, [Environment(lab).python, "-c", f"raise RuntimeError({message!r})"])
    [finding] = run.report["findings"]
    assert "install" in commands(finding)[0] and package in commands(finding)[0]


def test_a_compiler_that_is_only_off_the_path(lab):
    python = Environment(lab).python
    code = "raise RuntimeError('No working C++ compiler found in torch._inductor.config.cpp.cxx')"
    lab.write("job.py", code)
    run = Diagnosed(lab, ["/bin/sh", "-c", f"PATH={python.parent} {python} job.py"])
    finding = run.only("toolchain-missing")
    assert "/usr/bin/g++ is installed" in finding["headline"]
    assert commands(finding) == [f"export PATH={python.parent}:/usr/bin"]
