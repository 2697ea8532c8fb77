"""`fix` on a job that works. Its pauses are sleeps, which no load on the machine can shorten."""

import json

import pytest

from harness.paths import PYTHON
from harness.starts import SLOW_TO_COMPILE

OFF = {"PYTHONDONTWRITEBYTECODE": 1}

XLA = """
import os, time
def backend_compile():
    time.sleep(6)
def compile():
    folder = os.environ.get("JAX_COMPILATION_CACHE_DIR")
    if folder and os.path.exists(folder + "/entry"):
        return
    backend_compile()
    if folder:
        os.makedirs(folder, exist_ok=True)
        open(folder + "/entry", "w").close()
"""


@pytest.fixture
def packages(lab):
    lab.run([PYTHON, "-m", "venv", "--without-pip", lab / "env"])
    return next((lab / "env").glob("lib/python3*/site-packages"))


def fixed(lab, script, env=None, *options):
    """The result, and the number of times that the job ran. Nothing of the user's may change."""

    def files():
        return {
            path
            for folder in ("env", "home", "project")
            for path in (lab / folder).rglob("*")
            if path.is_file() and ".local/state" not in str(path)
        }

    lab.write("project/own.py", "")
    job = lab.write("project/job.py", f"import own; open('runs', 'a').write('x')\n{script}")
    before = files()
    command = ["fix", "--format", "json", *options, "--", lab / "env/bin/python", job]
    result = lab.cudatrace(*command, env=env)
    assert result.returncode == 0, result.stderr
    assert files() == before
    return json.loads(result.stdout), len((lab / "runs").read_text())


def test_a_fast_job_runs_once(lab, packages):
    result, runs = fixed(lab, "", OFF)
    assert (runs, result["trials"], result["fix"], result["seconds_before"]) == (1, [], None, None)


def test_a_cache_is_filled_before_it_is_timed(lab, packages):
    lab.write(packages / "jax/_src/compiler.py", XLA)
    result, runs = fixed(lab, "from jax._src import compiler; compiler.compile()", None, "--apply")
    assert [(t["purpose"], t["outcome"]) for t in result["trials"]] == [("speed", "cured")]
    assert result["fix"]["env"]["JAX_COMPILATION_CACHE_DIR"].endswith("/xla")
    assert result["seconds_before"] >= 6 and result["seconds_after"] < result["seconds_before"]
    assert (runs, result["needed"], result["applied"]) == (4, False, False)


def test_a_setting_that_breaks_the_job_is_no_cure(lab, packages):
    lab.write(packages / "jax/_src/compiler.py", XLA)
    script = """import os; assert "JAX_COMPILATION_CACHE_DIR" not in os.environ
from jax._src import compiler; compiler.compile()"""
    result, _ = fixed(lab, script)
    assert [t["outcome"] for t in result["trials"]] == ["worse"]
    assert (result["fix"], result["seconds_after"]) == (None, None)


@pytest.mark.parametrize("compiled", [False, True])
def test_bytecode_is_judged_in_the_original_and_not_in_the_copy(lab, packages, compiled):
    lab.write(packages / "heavy/__init__.py", "from . import a, b, c")
    for name in "abc":
        lab.write(packages / f"heavy/{name}.py", "")
    if compiled:
        lab.run([PYTHON, "-m", "compileall", packages])
    result, _ = fixed(lab, SLOW_TO_COMPILE.format(pause=1.5, site="."), OFF)
    if compiled:
        assert (result["trials"], result["fix"]) == ([], None)
    else:
        assert result["fix"]["env"] == {"PYTHONDONTWRITEBYTECODE": None}
