import os

import pytest

from harness.findings import needs_bare_machine
from harness.installs import make
from harness.paths import CACHE, STACKS


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("gelf.h", "libelf"),
        ("jansson.h", "Jansson"),
        ("zlib.h", "zlib"),
        ("toml++/toml.h", "toml++"),
    ],
)
def test_a_missing_dependency_is_named_with_its_cure(lab, header, name):
    lab.write(f"include/{header}", "#error not installed")
    result = make(f"CPPFLAGS=-I{lab / 'include'}", "-j1", build=lab / "build", check=False)
    assert result.returncode != 0
    assert f"without the development files of {name}." in result.stderr
    assert "apt install" in result.stderr


def test_a_missing_compiler_is_named(lab):
    result = make("CC=absent-cc", "-j1", build=lab / "build", check=False)
    assert "without a C compiler for glibc (CC is absent-cc)" in result.stderr


@pytest.mark.parametrize("verbose", ["0", "1"])
def test_make_prints_a_short_line_for_each_file_and_with_v_the_commands(lab, verbose):
    source, goal = "report/base/units.c", lab / "build/objects/command/report/base/units.o"
    options = ["--no-silent", "--no-print-directory", f"V={verbose}"]
    printed = make(*options, goal, build=lab / "build", env=lab.env).stdout
    [line] = printed.splitlines()
    if verbose == "1":
        assert line.endswith(f"-c -o {goal} {source}")
    else:
        assert line == f"  CC    {source}"


def test_no_step_of_the_build_prints_its_command(lab):
    """A dry run shows every recipe; a quiet one begins with the printf of its short line."""
    planned = make("--dry-run", "test-programs", build=lab / "build").stdout
    steps = [line for line in planned.splitlines() if " -o " in line and line[0] != "\t"]
    assert len(steps) > 100
    assert [line for line in steps if not line.startswith("printf ")] == []


def test_a_goal_after_clean_starts_afresh(lab):
    make("demo-programs", build=lab / "build")
    lab.write("build/stale", "")
    make("-j4", "clean", "demo-programs", build=lab / "build")
    assert not (lab / "build/stale").exists()
    assert (lab / "build/demo/app/train").exists()


def test_the_demo_finds_its_fault_and_cures_it_beside_a_toolkit(lab):
    """tests/isolate hides this machine's toolkits, so the demo is given one to be misled by."""
    for name in ("libnvJitLink.so.12", "libcusparse.so.12"):
        lab.library(f"cuda/lib64/{name}")
    toolkit = {"CUDA_HOME": lab / "cuda", "LD_LIBRARY_PATH": lab / "cuda/lib64"}
    shown = make("demo-show", env={**os.environ, **lab.environment(toolkit)}).stdout
    broken, fixed = shown.split("== 5.")[0].split("== 4.")
    assert '"outcome":"failed"' in broken
    assert "error[shadowed]" in broken
    assert "$ unset LD_LIBRARY_PATH" in fixed
    assert "train: cuSPARSE is loaded" in fixed
    assert "error[" not in fixed


@needs_bare_machine
@pytest.mark.skipif(not (STACKS / "demo/.installed").exists(), reason="make setup installs CuPy")
def test_the_demo_cures_real_cupy_and_times_its_compile(lab):
    shown = make(
        "demo-show", f"CACHE={CACHE}", f"DEMO={lab.root}/demo", env={**os.environ, **lab.env}
    ).stdout
    broken, fixed = shown.split("== 5.")[1].split("== 6.")
    assert "error[off-path]: NVRTC is installed" in broken
    assert (
        "Compiled " in fixed
        and "by NVRTC (1 compile)" in " ".join(fixed.split())
        and "error[" not in fixed
    )
