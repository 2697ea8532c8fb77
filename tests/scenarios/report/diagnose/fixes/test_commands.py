"""What a fix's command is, where pasting it would need a machine or a tool that is not here."""

import json

import pytest

from harness.doctor import doctor, faults
from harness.extensions import NEW_ERROR, Stack, calls
from harness.findings import Diagnosed, commands, summaries, words
from harness.layouts import Environment, conda_record


@pytest.mark.parametrize(
    ("uid", "no_sudo", "start", "warned"),
    [
        (0, True, "apt", False),
        (0, False, "apt", False),
        (7, False, "sudo apt", False),
        (7, True, "apt", True),
    ],
)
def test_a_system_library(lab, uid, no_sudo, start, warned):
    stack = Stack(lab)
    file = stack.extension("audio", "1.0", needs=[stack.absent("libGLESv2.so.9")])
    run = stack.run(f"load({file!r})").on_machine(distribution=["debian"], no_sudo=no_sudo)
    run.with_events(lambda event: "uid" in event and event.update(uid=uid))
    finding = run.only("library-missing")
    assert commands(finding)[0].startswith(start)
    assert ("sudo" in commands(finding)[0]) == start.startswith("sudo")
    assert ("there is no sudo" in summaries(finding)[0]) == warned


@pytest.mark.parametrize(
    ("command", "tool"),
    [
        ("/opt/conda/bin/conda create -n env --solver=libmamba pytorch", "conda"),
        ("/opt/conda/bin/conda install mamba numpy", "conda"),
        ("/opt/conda/bin/mamba create -n env pytorch", "mamba"),
        ("micromamba create -n env pytorch", "micromamba"),
    ],
)
def test_condas_package_comes_back_by_its_own_tool_from_its_own_channel(lab, command, tool):
    env = Environment(lab, "env", "conda")
    part = env.library("acme/libpart.so")
    module = env.library("acme/_C.so", needs=[part], runpath="$ORIGIN")
    files = [file.relative_to(lab / "env") for file in (part, module)]
    conda_record(lab, "env", "acme", "1.0", files)
    record = lab / "env/conda-meta/acme-1.0-h0_0.json"
    url = "https://conda.anaconda.org/pytorch/linux-64/acme-1.0-h0_0.conda"
    record.write_text(json.dumps({**json.loads(record.read_text()), "url": url}))
    lab.write("env/conda-meta/history", f"==> 2026-01-05 10:00:00 <==\n# cmd: {command}\n")
    part.unlink()
    [fix] = commands(Diagnosed(lab, env.loading(module)).only("broken-build"))
    assert fix.split()[0].endswith(tool) and fix.split()[0].split("/")[-1] == tool
    assert fix.endswith("--force-reinstall pytorch::acme=1.0=h0_0")


@pytest.mark.parametrize(
    ("pin", "wanted", "broken"),
    [
        (">=0.5,<3", "'ext>1.0,<3'", False),
        (">=0.5", "'ext>1.0'", False),
        ("==1.0", "'ext>1.0'", True),
    ],
)
def test_an_upgrade_keeps_a_pin_or_says_whose_it_breaks(lab, pin, wanted, broken):
    stack = Stack(lab).torch()
    file = stack.extension("ext", "1.0", calls(NEW_ERROR), needs=[stack.c10], requires=["torch"])
    stack.package("app", "4.0", requires=[f"ext{pin}"])
    finding = stack.run(f"load({file!r})").only("package-mismatch")
    by_trial, newest = commands(finding)
    assert by_trial.startswith("cudatrace fix --apply -- ")
    assert newest.endswith(f" {wanted} torch==2.6.0")
    assert ("This breaks app 4.0, which asks for ext==1.0" in summaries(finding)[1]) == broken


def test_a_private_package_is_never_replaced_from_an_index(lab):
    stack = Stack(lab)
    base = stack.extension("base", "2.0", file="libbase.so")
    record = {"url": "https://example.com/base-2.0-py3-none-any.whl", "archive_info": {}}
    lab.write(stack.site / "base-2.0.dist-info/direct_url.json", json.dumps(record))
    stack.package("app", "1.0", requires=["base<2"])
    lab.write(stack.site / "base/__init__.py", "")
    lab.write(stack.site / "app/__init__.py", "from base import gone")
    run = stack.run(f"load({base!r}); import app")
    [finding] = run.report["findings"]
    assert "base came from base-2.0-py3-none-any.whl" in words(finding)
    assert not [command for command in commands(finding) if "pip install" in command]


def test_an_absent_requirement_of_any_name_is_installed(lab):
    stack = Stack(lab)
    needed = stack.absent("libarrow.so.1900")
    file = stack.extension("acme", "1.0", needs=[needed], requires=["pyarrow>=19"])
    assert commands(stack.run(f"load({file!r})").only("library-missing"))[0].endswith(
        "'pyarrow>=19'"
    )


def test_a_manifest_that_cannot_be_read_is_named(lab):
    stack = Stack(lab, "app/.venv", "uv")
    lab.write("app/uv.lock", "")
    lab.write("app/pyproject.toml", "[project]\nname = job\n")
    stack.extension("acme", "1.0", file="_C.abi3.so", needs=[stack.absent("libcutensor.so.2")])
    finding = faults(doctor(lab, "--python", stack.python))["library-missing"]
    assert "pyproject.toml is not TOML: line 2" in words(finding)


def test_a_cache_that_does_not_make_its_own_folder(lab):
    busy = "#include <time.h>\nint nvrtcCompileProgram(void) { while (clock() < 1.1e6); return 0; }"
    nvrtc = lab.library("lib/libnvrtc.so.13", busy)
    use = "int nvrtcCompileProgram(); int kernel(void) { return nvrtcCompileProgram(0, 0, 0) + 1; }"
    torch = lab.library("lib/libtorch_cuda.so", use, needs=[nvrtc], runpath="$ORIGIN")
    main = "int kernel(void); int main(void) { return !kernel(); }"
    job = lab.program("job", main, needs=[torch], runpath="$ORIGIN/lib")
    run = Diagnosed(lab, [job], {"PYTORCH_KERNEL_CACHE_PATH": lab / "not/made"})
    assert run.report["jit"]["caches"][0]["writable"] is False
    [finding] = [each for each in run.report["findings"] if each["id"] == "jit-cache"]
    check = f'{commands(finding)[0]} && test -d "$PYTORCH_KERNEL_CACHE_PATH"'
    assert lab.run(["bash", "-c", check]).returncode == 0
