"""Which run `cudatrace report` means when it is given none."""

import json
import os
import time

import pytest

from harness.paths import COMMAND, LIBRARY

CUDART = "libcudart.so.11.0"
BARE = {"LD_PRELOAD": LIBRARY, "CUDATRACE_LOG": "off"}


def requested(lab, env=None):
    report = json.loads(lab.cudatrace("report", "--format=json", env=env).stdout)
    return {load["requested"] for load in report["loads"] if load["via"] == "dlopen"}


def in_traced_shell(lab, script):
    """As in a notebook whose server was started under the library."""
    env = {**BARE, "PATH": f"{COMMAND.parent}:{lab.opener().parent}:{os.defpath}"}
    return lab.run(["bash", "-c", f"({script}) >/dev/null; cudatrace report; true"], env).stdout


@pytest.mark.parametrize("options", [[], ["-o", "elsewhere.gz"]])
def test_report_finds_the_latest_run(lab, options):
    lab.cudatrace("run", lab.opener(), "libm.so.6")
    lab.cudatrace("run", *options, lab.opener(), "libz.so.1")
    assert (
        json.loads(lab.cudatrace("report", "--format=json").stdout)["processes"][0]["argv"][1]
        == "libz.so.1"
    )


def test_an_older_run_is_never_shown_as_the_latest(lab):
    lab.cudatrace("run", "true")
    lab.launched(["true"]).trace.unlink()
    result = lab.cudatrace("report")
    assert result.returncode == 2 and "trace-1.gz: No such file" in result.stderr


@pytest.mark.parametrize("env", [BARE, None], ids=["still-exported", "unset"])
def test_a_later_command_with_no_gpu_library_does_not_hide_the_job(lab, env):
    lab.run([lab.opener(), CUDART], BARE)
    lab.run([lab.opener(), "libm.so.6"], BARE)
    assert requested(lab, env) == {CUDART}
    later = lab.cudatrace("report", env=env).stderr.split("To see it: cudatrace report ")[1]
    assert lab.report(later.strip())["loads"][-1]["requested"] == "libm.so.6"


def test_our_own_look_at_the_driver_does_not_hide_the_job(lab):
    lab.run([lab.opener(), CUDART], BARE)
    lab.cudatrace("inspect", LIBRARY, env=BARE)
    assert requested(lab, BARE) == {CUDART}


def test_a_run_that_was_plainly_meant_is_not_passed_over(lab):
    lab.run([lab.opener(), CUDART], BARE)
    lab.run([lab.opener(), "libabsent.so"], BARE)
    assert requested(lab) == {"libabsent.so"}
    for file in (lab / "home").rglob("*.jsonl"):
        os.utime(file, (time.time() - 7200,) * 2)
    lab.run([lab.opener(), "libm.so.6"], BARE)
    assert (requested(lab), requested(lab, BARE)) == ({"libm.so.6"}, {"libabsent.so"})
    lab.cudatrace("run", lab.opener(), "libz.so.1")
    assert requested(lab, BARE) == {"libz.so.1"}


def test_a_shell_under_the_library_counts_from_its_last_event(lab):
    assert CUDART in in_traced_shell(lab, f"cudatrace run true; opener {CUDART}")
    shown = in_traced_shell(lab, f"opener {CUDART}; cudatrace run opener libcudnn.so.7")
    assert "libcudnn.so.7" in shown and CUDART not in shown


@pytest.mark.parametrize("flags", [[], ["-static", "-DSTATIC"]], ids=["dynamic", "static"])
def test_a_launcher_that_does_not_pass_the_name_on_is_still_one_run(lab, flags):
    code = """#include <dlfcn.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int main(int argc, char **argv) { /* finds its environment as Go does */
        #ifndef STATIC
            dlopen("libnvidia-ml.so.1", RTLD_NOW);
        #endif
            for (int i = 1; i < argc; i++, wait(NULL))
                if (!fork())
                    execve("/bin/sh", (char *[]){"sh", "-c", argv[i], NULL}, argv + argc + 1);
        }"""
    jobs = [f"{lab.opener()} {name}; true" for name in (CUDART, "libcudnn.so.7")]
    lab.run([lab.opener(), "libcublas.so.10"], BARE)
    lab.run([lab.program("launcher", code, flags=flags), *jobs], BARE)
    assert requested(lab) == {CUDART, "libcudnn.so.7", *([] if flags else ["libnvidia-ml.so.1"])}


@pytest.mark.parametrize("options", [[], ["-o", "elsewhere.gz"]])
@pytest.mark.parametrize("disguise", ["", "env -u CUDATRACE_LAUNCHED"])
def test_what_a_daemon_does_after_the_job_is_reported(lab, options, disguise):
    os.mkfifo(lab / "go")
    os.mkfifo(lab / "done")
    daemon = f"read line <go; {lab.opener()} {CUDART}; echo >done"
    job = f"{lab.opener()} libm.so.6; {disguise} sh -c '{daemon}' >/dev/null 2>&1 &"
    result = lab.cudatrace("run", *options, "sh", "-c", job)
    (lab / "go").write_text("\n")
    (lab / "done").read_text()
    assert disguise or "The job left 1 of its processes running" in result.stderr
    assert requested(lab) == {"libm.so.6", CUDART}
    report = json.loads(lab.cudatrace("report", "--format=json").stdout)
    assert sum(load["requested"] == "libm.so.6" for load in report["loads"]) == 1


def test_a_daemon_is_seen_in_the_middle_of_an_exec(lab):
    code = """
        #include <unistd.h>
        int main(int argc, char **argv) { if (!access(argv[1], F_OK)) execv(argv[0], argv); }"""
    restless = lab.program("restless", code)
    for turn in range(20):
        switch = lab.write(f"on-{turn}", "")
        job = f"env -u LD_PRELOAD {restless} {switch} >/dev/null 2>&1 &"
        result = lab.cudatrace("run", "sh", "-c", job)
        switch.unlink()
        assert "The job left 1 of its processes running" in result.stderr


def test_a_helper_that_ends_with_the_job_is_no_daemon(lab):
    result = lab.cudatrace("run", "sh", "-c", "mkfifo f; cat f & exec 3>f")
    assert "left" not in result.stderr
