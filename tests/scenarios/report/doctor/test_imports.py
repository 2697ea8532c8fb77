"""`doctor --import`: what only an import shows."""

import fcntl
import signal

import pytest

from harness.doctor import doctor, faults
from harness.extensions import guilty
from harness.findings import commands, needs_bare_machine, words
from harness.modules import Site

pytestmark = needs_bare_machine


@pytest.fixture
def site(lab):
    site = Site(lab)
    site.install("torch", "2.5.1", {"torch/__init__.py": "", "torch/version.py": "\ncuda = None\n"})
    return site


def imported(site, *options, env=None):
    answer = doctor(site.lab, "--python", site.python, "--import", *options, env=env)
    found = faults(answer)
    found.pop("cpu-build", None)
    return found, {package["name"]: package for package in answer["packages"]}


def test_only_the_gpu_stack_is_imported_and_only_when_asked(site):
    for name, requires in {"tuner": ["torch"], "linter": []}.items():
        site.install(name, "1.0", f"print('noise'); open('{name}-ran', 'w')", requires)
    doctor(site.lab, "--python", site.python)
    assert not list(site.lab.root.glob("*-ran"))
    found, packages = imported(site, env={"TMPDIR": site.lab.folder("Zoë's scratch")})
    assert found == {} and {name: p["imports"] for name, p in packages.items()} == {
        "torch": True,
        "tuner": True,
    }
    assert [path.name for path in site.lab.root.glob("*-ran")] == ["tuner-ran"]
    assert not list((site.lab / "Zoë's scratch").iterdir())


def test_a_name_that_another_package_lacks_is_one_finding_for_all_who_meet_it(site):
    site.install("hub", "2.0", "")
    site.install("models", "1.0", "from hub import cached_download", ["hub", "torch"])
    site.install("tuner", "1.0", "import models", ["models"])
    answer = doctor(site.lab, "--python", site.python, "--import")
    [error] = [finding for finding in answer["findings"] if finding["severity"] == "error"]
    assert error["headline"] == "models 1.0 uses hub.cached_download, which hub 2.0 does not have"
    assert "models/__init__.py:1" in words(error) and "-c 'import " in commands(error)[0]
    assert {p["name"] for p in answer["packages"] if p["state"] == "fails"} == {"models", "tuner"}


def test_a_pin_that_the_import_confirms_is_told_once(site):
    site.install("hub", "2.0", "")
    site.install("models", "1.0", "from hub import cached_download", ["hub<1", "torch"])
    answer = doctor(site.lab, "--python", site.python, "--import")
    [finding] = [f for f in answer["findings"] if f["id"] == "package-mismatch"]
    assert finding["severity"] == "error" and "'hub<1'" in commands(finding)[0]


def test_a_lazy_package_is_made_to_import_its_heart(site):
    files = {
        "transformers/__init__.py": "",
        "transformers/modeling_utils.py": "from torch import x",
    }
    site.install("transformers", "5.0", files)
    assert guilty(imported(site)[0]["package-mismatch"]) == ["transformers", "torch"]


def test_what_builds_on_a_framework_that_fails_is_not_blamed(site):
    site.lab.write(site.site / "torch/__init__.py", "import ctypes; ctypes.string_at(0)")
    site.install("tuner", "1.0", "import torch", ["torch"])
    found, packages = imported(site)
    assert len(found) == 1
    assert (packages["torch"]["state"], packages["tuner"]["state"]) == ("fails", "not-checked")


@pytest.mark.parametrize("end", ["os._exit(3)", "os._exit(0)", "sys.exit()"])
def test_a_failure_that_no_rule_explains_is_an_error_all_the_same(site, end):
    site.install("tuner", "1.0", f"import os, sys; {end}", ["torch"])
    finding = imported(site)[0]["import-failed"]
    assert finding["severity"] == "error" and commands(finding)[0].endswith("-c 'import tuner'")


@pytest.mark.parametrize("library", ["libcuda.so.1", "libnvidia-encode.so.1"])
def test_an_import_that_needs_a_driver_is_no_fault_of_an_image(site, library):
    site.install("kernels", "1.0", f"import ctypes; ctypes.CDLL('{library}')", ["torch"])
    found, packages = imported(site, "--driver", "580")
    assert found == {} and packages["kernels"]["state"] == "not-checked"


def test_redaction_covers_what_an_import_said(site):
    site.install("tuner", "1.0", "import os; raise OSError(os.environ['HOME'] + '/x')", ["torch"])
    env = {"HOME": site.lab.folder("home/marguerite"), "USER": "marguerite"}
    command = ("doctor", "--python", site.python, "--import", "--format", "json")
    assert "marguerite" in site.lab.cudatrace(*command, env=env).stdout
    shared = site.lab.cudatrace(*command, "--redact", env=env).stdout
    assert "marguerite" not in shared and "cannot be imported" in shared


def test_a_module_that_is_cut_short_is_no_matter_of_releases(site):
    site.install("tuner", "1.0", "def tune(rate):\n    return rate\n", ["torch"])
    site.lab.write(site.site / "tuner/__init__.py", "def tune(ra")
    finding = imported(site)[0]["broken-build"]
    assert finding["headline"] == "tuner 1.0 has only a part of its file tuner/__init__.py"
    assert "--force-reinstall" in commands(finding)[0]


def test_a_part_of_a_namespace_is_imported(site):
    site.install("acme-gpu-ops", "1.0", {"acme/gpu_ops/__init__.py": "1 / 0"}, ["torch"])
    assert imported(site)[1]["acme-gpu-ops"]["imports"] is False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_doctor_leaves_no_traces_behind(site, number):
    code = f"import os, time\nwhile True: os.kill(os.getppid(), {number.value}); time.sleep(1)"
    site.install("tuner", "1.0", code, ["torch"])
    env = {"TMPDIR": site.lab.folder("scratch")}
    result = site.lab.cudatrace("doctor", "--python", site.python, "--import", env=env)
    assert (result.returncode, result.stdout) == (-number, "")
    assert not list((site.lab / "scratch").iterdir())


def test_what_an_import_started_ends_with_it(site):
    code = (
        "import fcntl, os, signal, subprocess\n"
        "held = open('held', 'w'); fcntl.flock(held, fcntl.LOCK_EX)\n"
        "subprocess.Popen(['/bin/sh', '-c', 'sleep 20; : > outlived'], stdin=held)\n"
        "signal.raise_signal(signal.SIGALRM)"
    )
    site.install("tuner", "1.0", code, ["torch"])
    assert imported(site)[1]["tuner"]["state"] == "not-checked"
    with (site.lab / "held").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
    assert not (site.lab / "outlived").exists()
