from harness.findings import Diagnosed, commands, words
from harness.layouts import Environment
from harness.paths import PYTHON

CRASH = "void draw(void) { *(volatile int *)0 = 1; }"


def calling(lab, python, library):
    script = lab.write("app.py", f"import ctypes\nctypes.CDLL({str(library)!r}).draw()")
    return Diagnosed(lab, [python, script])


def test_a_crash_in_the_windows_driver_that_wsl_mounts(lab):
    library = lab.library("usr/lib/wsl/drivers/nv_dispi.inf_amd64_1/libnvwgf2umx.so", CRASH)
    finding = calling(lab, PYTHON, library).only("native-crash")
    assert "libnvwgf2umx.so, which belongs to NVIDIA's Windows driver" in finding["headline"]
    assert commands(finding) == ["export LIBGL_ALWAYS_SOFTWARE=1"]


def test_a_crash_in_a_package_whose_requirement_is_not_met(lab):
    environment = Environment(lab)
    library = environment.library("fast/libfast.so", CRASH)
    environment.package("fast", "1.0", [library], requires=["base<2"])
    environment.wheel("base", "2.1", "base/libbase.so")
    run = calling(lab, environment.python, library)
    assert "base<2" in words(run.report["findings"][0]), run.text


def test_a_crash_in_a_sound_package_is_said_to_have_no_known_cause(lab):
    environment = Environment(lab)
    library = environment.wheel("fast", "1.0", "fast/libfast.so", CRASH)
    finding = calling(lab, environment.python, library).only("native-crash")
    assert finding["headline"] == "the program crashed in libfast.so, which belongs to fast 1.0"
    assert "the cause is unknown" in words(finding)


def test_a_crash_in_the_users_own_library_is_no_finding(lab):
    run = calling(lab, PYTHON, lab.library("libmine.so", CRASH))
    assert run.ids == [] and run.report["failure"]["library"].endswith("libmine.so")
