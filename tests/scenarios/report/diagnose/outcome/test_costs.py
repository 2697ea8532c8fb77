"""A failed load or a missing GPU is an error only if the job's failure leads to it."""

import pytest

from harness.findings import Diagnosed, needs_bare_machine

PYTHON = "/usr/bin/python3"
PROBE = "import ctypes\ntry: ctypes.CDLL({!r})\nexcept OSError: pass\n"


def job(lab, code):
    return Diagnosed(lab, [PYTHON, lab.write("job.py", code)])


@pytest.mark.parametrize(
    "code",
    [
        PROBE.format("libsndfile.so.9") + "1 / 0",
        "import ctypes\ntry: ctypes.CDLL('libsndfile.so.9')\nexcept OSError: 1 / 0",
    ],
)
def test_a_caught_load_is_not_blamed_for_what_comes_next(lab, code):
    run = job(lab, code)
    assert (run.report["failure"]["type"], run.ids) == ("ZeroDivisionError", [])


@pytest.mark.parametrize(
    "code",
    [
        "import ctypes\ntry: ctypes.CDLL('libfoo.so.1')\nfinally: import sqlite3",
        "import atexit, ctypes\natexit.register(__import__, 'sqlite3')\nctypes.CDLL('libfoo.so.1')",
        "import ctypes\ntry: ctypes.CDLL('libfoo.so.1')\nexcept OSError: raise RuntimeError('no')",
    ],
)
def test_a_load_that_the_last_words_name_is_blamed_whatever_came_after(lab, code):
    finding = job(lab, code).only("library-missing")
    assert (finding["libraries"], finding["basis"]) == (["libfoo.so.1"], "measured")
    assert "another reason" not in " ".join(finding["evidence"])


def test_a_named_load_is_blamed_however_long_the_job_took_to_end(lab):
    run = job(lab, "import ctypes\nctypes.CDLL('libfoo.so.1')")

    def end_later(event):
        if event["ev"] in ("exit", "run_end"):
            event["t"] += 600 * 10**9

    assert run.with_events(end_later).only("library-missing")["libraries"] == ["libfoo.so.1"]
    assert run.report["processes"][0]["seconds"] > 600


def test_a_program_that_says_nothing_is_judged_by_the_clock_and_that_is_said(lab):
    code = '#include <dlfcn.h>\nint main(void) { return !dlopen("libfoo.so.1", RTLD_NOW); }'
    finding = Diagnosed(lab, [lab.program("bin/quiet", code)]).only("library-missing")
    assert finding["basis"] == "inferred"
    assert "it may have had another reason" in " ".join(finding["evidence"])


@pytest.mark.parametrize(
    ("asker", "plugin"), [("libnccl.so.2", "libnccl-tuner.so"), ("libjax_common.so", "libtpu.so")]
)
def test_a_librarys_look_for_its_plugins_is_not_blamed(lab, asker, plugin):
    probe = f'#include <dlfcn.h>\nint start(void) {{ return !dlopen("{plugin}", RTLD_NOW); }}'
    library = lab.library(f"lib/{asker}", probe)
    main = "int start(void);\nint main(void) { return start(); }"
    program = lab.program("bin/job", main, needs=[library], runpath=lab / "lib")
    assert Diagnosed(lab, [program]).alarms == []


@pytest.mark.parametrize("program", ["false", "sh -c 'exit 1'"])
def test_a_wrappers_probe_is_not_blamed_for_the_program_that_it_became(lab, program):
    script = f"enable -f {lab.root}/realpath.dylib realpath 2>/dev/null; exec {program}"
    assert Diagnosed(lab, ["bash", "-c", script]).alarms == []


def test_a_load_that_ended_only_a_probing_process_is_no_error(lab):
    probe = [PYTHON, "-c", "import ctypes; ctypes.CDLL('libfoo.so.1')"]
    for ending in ("pass", "1 / 0"):
        assert job(lab, f"import subprocess\nsubprocess.run({probe})\n{ending}").alarms == []


@needs_bare_machine
@pytest.mark.parametrize(
    ("ending", "alarms"),
    [
        ("raise ValueError('bad shard')", []),
        ("raise RuntimeError('this job needs a GPU')", ["no-driver"]),
        ("has_cuda = False\nassert has_cuda", ["no-driver"]),
        ("ctypes.CDLL('libfoo.so.1')", ["library-missing"]),
        ("import os; os.kill(os.getpid(), 15)", []),
    ],
)
def test_the_want_of_a_gpu_is_an_error_only_if_the_job_failed_for_it(lab, ending, alarms):
    run = job(lab, PROBE.format("libcuda.so.1") + ending)
    run.on_machine(cards=0, device=False, kernel_module=None, bus_known=True)
    assert run.ids == alarms


@needs_bare_machine
def test_a_load_that_cost_the_job_a_gpu_is_an_error_whatever_ended_it(lab):
    run = job(lab, PROBE.format("libcuda.so.1") + "1 / 0").on_machine(cards=1)
    assert run.alarms == ["no-driver"]
    assert run.report["failure"]["own_code"]
