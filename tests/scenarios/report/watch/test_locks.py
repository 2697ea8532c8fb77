"""Waits for locks. Each job waits until `run` has said so, and is then ended."""

import fcntl
import json
import os
import signal
import subprocess

import pytest

from harness.findings import commands, mounted, words
from harness.hangs import run_until
from harness.paths import COMMAND
from harness.watched import SITE, profile_rows, python_job

BATON = """
path = os.environ["TORCH_EXTENSIONS_DIR"] + "/op/lock"
def poll():
    while os.path.exists(path): time.sleep(0.1)
extension(lambda: baton(poll))
"""
FILE_LOCK = """
import fcntl, os, time
def acquire(path):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    while True:
        file = os.open(path, os.O_RDWR | os.O_CREAT)
        try:
            return fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            os.close(file)
            time.sleep(0.05)
"""
FLOCK = """
from filelock import acquire
extension(lambda: acquire(os.environ["TORCH_EXTENSIONS_DIR"] + "/op/lock"))
"""


class Hang:
    def __init__(self, lab, script, until):
        lab.write(f"{SITE}/filelock/__init__.py", FILE_LOCK)
        self.lab, self.job = lab, python_job(lab, script)
        self.env = {"TORCH_EXTENSIONS_DIR": lab / "builds"}
        run = run_until(lab, self.job, until, self.env)
        self.notice, self.report = run.notice, run.report
        self.finding = self.report["findings"][0]
        assert self.finding["id"] == "stuck-lock"

    def assert_cured(self):
        script = f'{commands(self.finding)[0]}\nexec "$@"'
        assert self.lab.run(["bash", "-c", script, "-", *self.job], self.env).returncode == 0


@pytest.fixture
def lock(lab):
    return lab.write("builds/op/lock", "")


def test_a_lock_file_that_nobody_holds(lab, lock):
    hang = Hang(lab, BATON, "stuck-lock")
    assert str(lock) in hang.notice and "held by nobody" in hang.notice
    removal = f"{COMMAND} step unlock {lock}"
    assert (hang.finding["severity"], commands(hang.finding)) == ("error", [removal])
    assert hang.notice.endswith(f"{removal}\n")
    assert ("wait", str(lock)) in profile_rows(hang.report)
    assert hang.report["jit"]["seconds"] < profile_rows(hang.report)["wait", str(lock)]
    hang.assert_cured()


def test_the_removal_spares_a_lock_that_a_build_has_taken_since(lab, lock):
    [removal] = commands(Hang(lab, BATON, "stuck-lock").finding)
    with lock.open():
        pasted = lab.run(["bash", "-c", removal])
    assert pasted.returncode == 2 and f"process {os.getpid()} " in pasted.stderr
    assert lock.exists()
    lock.unlink()
    assert lab.run(["bash", "-c", removal]).returncode == 0


def test_the_removal_acts_in_the_jobs_own_container(lab, lock):
    stale = lab.write("inside/op/lock", "")
    command = [
        *mounted((lab / "inside", lab / "builds")),
        *python_job(lab, f"print(flush=True){BATON}"),
    ]
    env = lab.environment({"TORCH_EXTENSIONS_DIR": lab / "builds"})
    with lock.open(), subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as job:
        try:
            job.stdout.readline()
            seen = lab.cudatrace("attach", job.pid, "--seconds", "1.5", "--format", "json")
            [removal] = commands(json.loads(seen.stdout)["findings"][0])
            assert lab.run(["bash", "-c", removal]).returncode == 0
            assert job.wait(timeout=60) == 0
        finally:
            job.kill()
    assert lock.exists() and not stale.exists()
    late = lab.run(["bash", "-c", removal])
    assert late.returncode == 2 and "container" in late.stderr and lock.exists()


@pytest.mark.parametrize("script", [BATON, FLOCK], ids=["lock file", "flock"])
def test_a_lock_that_is_held_names_its_holder_and_is_never_removed(lab, lock, script):
    with lock.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        hang = Hang(lab, script, f"process {os.getpid()} ")
        assert f"process {os.getpid()} holds" in hang.finding["headline"]
        assert hang.finding["libraries"] == [str(lock)] and "rm " not in words(hang.finding)


def test_a_holder_that_is_stopped(lab, lock):
    code = "kill -STOP $$"
    with subprocess.Popen(["flock", "--no-fork", lock, "sh", "-c", code]) as holder:
        os.waitid(os.P_PID, holder.pid, os.WSTOPPED | os.WNOWAIT)
        try:
            hang = Hang(lab, FLOCK, "stuck-lock")
            assert commands(hang.finding) == [f"kill -CONT {holder.pid}"]
            hang.assert_cured()
        finally:
            holder.send_signal(signal.SIGKILL)


def test_a_lock_that_is_free_is_not_mentioned(lab):
    lab.write(f"{SITE}/filelock/__init__.py", FILE_LOCK)
    result = lab.launched(python_job(lab, FLOCK), env={"TORCH_EXTENSIONS_DIR": lab / "builds"})
    assert lab.report(result.trace)["findings"] == []


OWN_BATON = """
import pathlib
class Baton:
    def __init__(self, path): self.path = path
    def __call__(self):
        while os.path.exists(self.path): time.sleep(0.1)
extension(lambda: baton(Baton({path})))
"""


@pytest.mark.parametrize("path", ["'builds/op/lock'", "pathlib.Path('builds/op') / 'lock'"])
def test_the_lock_is_the_jobs_own_while_another_build_runs_beside_it(lab, lock, path):
    with lab.write("builds/other/lock", "").open():
        hang = Hang(lab, OWN_BATON.format(path=path), "for the lock")
    assert hang.finding["libraries"] == [str(lock)] and "builds/other" not in words(hang.finding)


def test_a_leftover_is_not_blamed_for_a_wait_in_another_folder(lab, lock):
    with lab.write("own/lock", "").open() as held:
        hang = Hang(lab, OWN_BATON.format(path="'own/lock'"), "for the lock")
    assert hang.finding["libraries"] == [held.name] and str(lock) not in words(hang.finding)


def test_a_lock_that_cannot_be_found_is_not_guessed(lab, lock):
    script = "extension(lambda: baton(lambda: time.sleep(600)))"
    run = run_until(
        lab, python_job(lab, script), "for the lock", {"TORCH_EXTENSIONS_DIR": lab / "builds"}
    )
    assert str(lock) not in run.stderr and "held by unknown" in run.notice


def test_the_main_thread_is_read_among_many(lab, lock):
    pool = """
def nest(depth): nest(depth - 1) if depth else threading.Event().wait()
for _ in range(600): threading.Thread(target=nest, args=(20,), daemon=True).start()
"""
    assert Hang(lab, pool + BATON, "stuck-lock").finding["libraries"] == [str(lock)]


def test_a_thread_whose_outermost_frame_is_a_generator(lab, lock):
    script = (
        BATON.replace("extension(lambda: baton(poll))", "")
        + """
import _thread
def steps(): yield extension(lambda: baton(poll))
_thread.start_new_thread(next, (steps(),))
threading.Event().wait()
"""
    )
    assert Hang(lab, script, "stuck-lock").finding["libraries"] == [str(lock)]


# As under gVisor, there is no /proc/locks, and a descriptor's fdinfo has no lock in it.
NO_LIST_OF_LOCKS = r"""
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    if (!strcmp(path, "/proc/locks") || strstr(path, "/fdinfo/"))
        return errno = ENOENT, -1;
    return openat(AT_FDCWD, path, flags, va_arg(rest, int));
}
int open64(const char *, int, ...) __attribute__((alias("open")));
"""


@pytest.mark.parametrize("flags", ["fcntl.LOCK_EX | fcntl.LOCK_NB", "fcntl.LOCK_EX"])
def test_the_holder_is_found_where_the_kernel_lists_no_locks(lab, lock, flags):
    lab.write(
        f"{SITE}/filelock/__init__.py", FILE_LOCK.replace("fcntl.LOCK_EX | fcntl.LOCK_NB", flags)
    )
    script = f"""
child = subprocess.Popen(["flock", "--no-fork", {str(lock)!r}, "sh", "-c", "echo; exec cat"],
                         stdin=subprocess.PIPE, stdout=subprocess.PIPE)
child.stdout.readline(){FLOCK}"""
    env = {
        "TORCH_EXTENSIONS_DIR": lab / "builds",
        "LD_PRELOAD": lab.library("sandbox.so", NO_LIST_OF_LOCKS),
    }
    run = run_until(lab, python_job(lab, script), "for the lock", env)
    assert "(cat) of this job" in run.notice


STANDBY = """
from filelock import acquire
threading.Thread(target=acquire, args=["builds/op/lock"], daemon=True).start()
end = time.monotonic() + 4
while time.monotonic() < end: {work}
"""


@pytest.mark.parametrize(
    "work", ["sum(range(1000))", "time.sleep(0.1)", "threading.Event().wait(5)"]
)
def test_a_thread_that_stands_by_at_a_lock_does_not_hold_the_job_up(lab, lock, work):
    lab.write(f"{SITE}/filelock/__init__.py", FILE_LOCK)
    with lock.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        report = lab.report(lab.launched(python_job(lab, STANDBY.format(work=work))).trace)
    assert report["findings"] == []
    waited = sum(row["seconds"] for row in report["profile"] if row["activity"] == "wait")
    assert "Event" in work or waited < 1


def test_a_thread_at_a_lock_counts_when_the_job_waits_for_that_thread(lab, lock):
    script = """
from concurrent.futures import ThreadPoolExecutor
from filelock import acquire
ThreadPoolExecutor().submit(acquire, "builds/op/lock").result()
"""
    with lock.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert Hang(lab, script, "for the lock").finding["libraries"] == [str(lock)]
