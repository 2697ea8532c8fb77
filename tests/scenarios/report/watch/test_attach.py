"""`attach`, on processes that were started with and without cudatrace."""

import contextlib
import json
import subprocess

import pytest

from harness.lab import unprivileged
from harness.layouts import library_path, released
from harness.paths import COMMAND
from harness.watched import python_job, saved_events

STAY = "def stay(): print(os.getpid(), flush=True); sys.stdin.read()\n"


@contextlib.contextmanager
def running(lab, script, env=None, wrapper=()):
    """Gives the pid of the process that reached stay(). The job must then end as if undisturbed."""
    command = [*wrapper, *python_job(lab, STAY + script)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=lab.environment(env), cwd=lab.root, **pipes) as job:
        yield job.pid, int(job.stdout.readline())
    assert job.returncode == 0


def attach(lab, pid, *options, **more):
    result = lab.cudatrace("attach", pid, "--seconds", 0.3, "--format", "json", *options, **more)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("wrapper", [(), (COMMAND, "run", "--")], ids=["plain", "under run"])
def test_it_shows_the_libraries_and_what_the_job_is_doing(lab, wrapper):
    cublas = released(lab, "cuda/lib64", "libcublas.so.12", "12.4.5.8")
    script = "import ctypes; ctypes.CDLL('libcublas.so.12'); triton(stay)"
    with running(lab, script, library_path(cublas.parent), wrapper) as (_, pid):
        report = attach(lab, pid, "-o", lab / "saved.gz")
        text = lab.cudatrace("attach", pid, "--seconds", 0.3).stdout
    [row] = report["libraries"]
    assert (row["name"], row["version"]) == ("libcublas.so.12", "12.4.5.8")
    assert row["by"] == "LD_LIBRARY_PATH"
    [now] = [process for process in report["now"] if process["pid"] == pid]
    assert (now["activity"], now["what"]) == ("compile", "triton")
    assert now["threads"][0][0]["function"] == "stay"
    assert "compiling with Triton" in text and "stay (job.py)" in text
    assert lab.report(lab / "saved.gz")["profile"] == report["profile"]


def test_it_follows_descendants(lab):
    with running(lab, "os.wait() if os.fork() else xla(stay)") as (root, worker):
        report = attach(lab, root)
    assert {p["pid"]: p["what"] for p in report["now"]} == {root: None, worker: "xla"}


def test_it_raises_the_usual_findings(lab):
    lab.library("own/libcudnn.so.9.21.0", soname="libcudnn.so.9")
    released(lab, "system", "libcudnn.so.9", "9.22.0")
    lab.link("system/libcudnn.so", "libcudnn.so.9")
    script = "from ctypes import CDLL; CDLL('own/libcudnn.so.9.21.0'); CDLL('libcudnn.so'); stay()"
    with running(lab, script, library_path(lab / "system")) as (pid, _):
        assert "two copies of cuDNN" in attach(lab, pid)["findings"][0]["headline"]


def test_it_finds_a_lock_that_nobody_holds(lab):
    lock = lab.write("builds/op/lock", "")
    script = f"def poll(path={str(lock)!r}): stay()\nextension(lambda: baton(poll))"
    with running(lab, script) as (pid, _):
        finding = attach(lab, pid, "--seconds", 2)["findings"][0]
    assert (finding["id"], finding["libraries"]) == ("stuck-lock", [str(lock)])


def test_no_value_of_the_job_enters_the_trace_and_names_are_redacted(lab):
    home = lab.folder("accounts/quillon")
    script = "def keep(secret='hunter2'): triton(stay)\nkeep()"
    with running(lab, script, {"HOME": home}) as (pid, _):
        attach(lab, pid, "-o", lab / "plain.gz")
        attach(lab, pid, "--redact", "-o", lab / "redacted.gz")
    plain, redacted = (str(saved_events(lab / f"{name}.gz")) for name in ("plain", "redacted"))
    assert "hunter2" not in plain and "quillon/.triton" in plain and "quillon" not in redacted


def test_a_process_that_may_not_be_read_gives_what_would_allow_it(lab):
    with running(lab, "import ctypes; ctypes.CDLL(None).prctl(4, 0); stay()") as (pid, _):
        report = attach(lab, pid, wrapper=unprivileged([]))
    assert "were not read" in report["caveats"][0] and report["findings"] == []
    assert report["now"][0]["obstacle"]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "perfetto"])
def test_each_format_shows_the_compile(lab, form):
    with running(lab, "triton(stay)") as (pid, _):
        shown = lab.cudatrace("attach", pid, "--seconds", 0.3, "--format", form).stdout
    assert ("compile triton" if form == "perfetto" else "compiling with Triton") in shown


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["python"], "not a process id"),
        (["999999999"], "there is no process"),
        (["1", "--seconds", "soon"], "--seconds takes a number"),
    ],
)
def test_a_wrong_argument_is_named(lab, arguments, complaint):
    result = lab.cudatrace("attach", *arguments)
    assert result.returncode == 2 and complaint in result.stderr
