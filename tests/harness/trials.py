"""Runs `cudatrace fix`, and tells what it left on the disk."""

import hashlib
import json
import os
import subprocess
import time
from pathlib import Path

from harness.paths import COMMAND


def snapshot(*folders):
    """Every file's bytes and mode, and every link's target."""
    found = {}
    for folder in folders:
        for path in [Path(folder), *Path(folder).rglob("*")]:
            if path.is_symlink():
                found[str(path)] = os.readlink(path)
            elif path.is_file():
                found[str(path)] = (hashlib.sha1(path.read_bytes()).digest(), path.stat().st_mode)
            elif path.exists():
                found[str(path)] = path.stat().st_mode
    return found


def copies_left(lab):
    return [*lab.root.glob("home/.local/state/cudatrace/trial-*"), *lab.root.glob("cuda*/trial-*")]


def fix(lab, job, *options, status=0, **more):
    """Gives the JSON, to which `text` adds what the user saw."""
    result = lab.cudatrace("fix", "--format", "json", *options, "--", *job, **more)
    assert result.returncode == status, result.stderr
    assert copies_left(lab) == []
    return json.loads(result.stdout) | {"text": " ".join(result.stderr.split())}


def changes(answer):
    return {change["name"]: change["after"] for change in answer["changes"]}


def outcomes(answer, purpose=None):
    return [trial["outcome"] for trial in answer["trials"] if purpose in (None, trial["purpose"])]


def paste(lab, answer, job, env=None):
    """Runs the job in the shell in which the fix was pasted, and gives what it printed."""
    script = f'{{ {answer["fix"]["command"]}\n}} >&2 && exec "$@"'
    result = lab.run(["bash", "-c", script, "-", *job], env, timeout=1800)
    assert result.returncode == 0, result.stderr
    return result.stdout


def start_fix(lab, job, *options, env=None):
    return subprocess.Popen(
        [str(word) for word in (COMMAND, "fix", *options, "--", *job)],
        env=lab.environment(env),
        cwd=lab.root,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False
