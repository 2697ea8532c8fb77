"""The stacks that `attach` reads, against py-spy's, on each release and build of CPython."""

import fcntl
import json
import subprocess

import pytest

from harness.paths import PYTHON, STACKS

JOB = """import asyncio, sys, threading
ready = threading.Event()
def numbers():
    ready.set()
    yield threading.Event().wait()
def größe(): return sum(numbers())
class Worker:
    def run(self): größe()
async def serve():
    ready.wait()
    print(flush=True)
    sys.stdin.read()
threading.Thread(target=Worker().run, daemon=True).start()
asyncio.run(serve())
"""
CONDA = [f"python-3.{minor}" for minor in range(9, 15)]


def python_of(lab, source):
    if source == "venv":
        lab.run([STACKS / "python-3.12/bin/python", "-m", "venv", "--without-pip", "--copies", "v"])
        return lab / "v/bin/python"
    return PYTHON if source == "debian" else STACKS / source / "bin/python"


def plain(name):
    """py-spy gives a function's qualified name where the code object has one."""
    return name.rpartition(".")[2]


def read_both(lab, python, with_oracle=True):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([python, lab.write("job.py", JOB)], env=lab.env, **pipes) as job:
        job.stdout.readline()
        ours = lab.cudatrace("attach", job.pid, "--seconds", 0.5, "--format", "json").stdout
        spy = [STACKS / "py-spy/bin/py-spy", "dump", "--json", "--full-filenames", "-p", job.pid]
        return json.loads(ours), json.loads(lab.run(spy).stdout) if with_oracle else None


@pytest.mark.parametrize("source", ["debian", "venv", *CONDA])
def test_every_frame_of_every_thread_is_py_spys(lab, source):
    report, oracle = read_both(lab, python_of(lab, source))
    stacks = report["now"][0]["threads"]
    ours = [[(f["file"], f["function"], f["line"]) for f in stack] for stack in stacks]
    theirs = [[(f["filename"], plain(f["name"]), f["line"]) for f in t["frames"]] for t in oracle]
    assert sorted(ours) == sorted(theirs) and len(ours) == 2


@pytest.mark.parametrize("source", ["python-3.13t", "python-3.14t", "python-3.15"])
def test_builds_that_py_spy_cannot_read(lab, source):
    report, _ = read_both(lab, python_of(lab, source), with_oracle=False)
    main, worker = ([f["function"] for f in stack] for stack in report["now"][0]["threads"])
    assert (main[0], main[-1]) == ("serve", "<module>")
    assert (
        report["now"][0]["threads"][0][0]["line"]
        == JOB.splitlines().index("    sys.stdin.read()") + 1
    )
    assert worker[:5] == ["wait", "wait", "numbers", "größe", "run"]


def test_an_unknown_python_is_a_caveat_and_no_guess(lab):
    report, _ = read_both(lab, python_of(lab, "python-3.8"), with_oracle=False)
    assert report["now"][0]["threads"] == [] and "were not read" in report["caveats"][0]


# The real modules, by themselves: they are plain Python, and so run on every release.
WAITS = {
    "baton": "from torch.utils.file_baton import FileBaton as Lock; wait = Lock.wait",
    "filelock": "from filelock import FileLock as Lock; wait = Lock.acquire",
}
WAITER = """import os, pathlib
{imports}
def others(): return [Lock(str(pathlib.Path("other/lock").resolve())) for _ in range(9)]
def take(folder):
    before, lock, after = others(), Lock(os.path.join(folder, "lock")), others()
    print(flush=True)
    wait(lock)
earlier = others()[0]
take(str(pathlib.Path("mine").resolve()))
"""


@pytest.mark.parametrize("kind", WAITS)
@pytest.mark.parametrize("source", [*CONDA, "python-3.13t", "python-3.14t", "python-3.15"])
def test_the_lock_is_read_from_the_frame_that_waits(lab, source, kind):
    if kind == "filelock" and source in ("python-3.9", "python-3.10"):
        pytest.skip("this release of filelock needs Python 3.11")
    [site] = (STACKS / "torch-cu124").glob("lib/python3*/site-packages")
    lab.link("site/filelock", site / "filelock")
    lab.write("site/torch/utils/file_baton.py", (site / "torch/utils/file_baton.py").read_text())
    lab.write("other/lock", "")
    script = lab.write("job.py", WAITER.format(imports=WAITS[kind]))
    env = lab.environment({"PYTHONPATH": lab / "site", "PYTHONDONTWRITEBYTECODE": 1})
    command = [python_of(lab, source), script]
    with lab.write("mine/lock", "").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with subprocess.Popen(command, env=env, cwd=lab.root, stdout=subprocess.PIPE) as job:
            job.stdout.readline()
            seen = lab.cudatrace("attach", job.pid, "--seconds", 1.5, "--format", "json").stdout
            job.kill()
    assert json.loads(seen)["findings"][0]["libraries"] == [held.name]
