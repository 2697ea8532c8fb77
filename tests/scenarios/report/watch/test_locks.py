"""Waits for locks. Each job waits until `run` has said so, and is then ended."""

import fcntl
import json
import os
import signal
import subprocess

import pytest

from harness.findings import commands, mounted, words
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
        command = [COMMAND, "run", "-o", lab / "hang.gz", "--", *self.job]
        with subprocess.Popen(
            command, env=lab.environment(self.env), cwd=lab.root, stderr=subprocess.PIPE, text=True
        ) as run:
            self.notice = next(line for line in run.stderr if until in line)
            run.terminate()
            run.stderr.read()
        self.report = lab.report(lab / "hang.gz")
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
