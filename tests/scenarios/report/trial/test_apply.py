"""--apply and --undo, and what a kill, a full disk or a second `fix` leaves."""

import os
import signal
from pathlib import Path

import pytest

from harness.isolation import unshared
from harness.paths import CACHE
from harness.trials import copies_left, fix, is_running, snapshot, start_fix, wait_until

STALLING = (
    "import os, time\nopen('pid.new', 'w').write(str(os.getpid()))\nos.rename('pid.new', 'pid')\n"
)


def installer_that(lab, site, action):
    """Puts a uv on PATH that does something more once it has changed the real environment."""
    (lab / "tools/uv").unlink()
    script = f"""#!/bin/sh
{CACHE}/tools/bin/uv "$@" || exit
case "$*" in *"--python {site.python}"*) {action};; esac"""
    lab.write("tools/uv", script).chmod(0o755)


def stalled_apply(lab, site, job):
    installer_that(lab, site, "echo $$ > pid.new; mv pid.new pid; sleep 999")
    process = start_fix(lab, job, "--apply")
    wait_until((lab / "pid").exists)
    return process


def keeper_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    (keeper,) = (pid for pid in children if Path(f"/proc/{pid}/comm").read_text() == "cudatrace\n")
    return int(keeper)


def test_undo_puts_back_every_file_with_no_index_and_no_installer(lab, site):
    job = site.broken()
    site.index.release("extra", "1.0", 1, script="extra")
    for minor in range(1, 6):
        code = "def old_name(): return 'works'"
        site.index.release("core", f"1.{minor}", minor * 2, code, requires=["extra"])
    lab.run(job)
    before = snapshot(site.prefix)
    assert any(name.endswith(".pyc") for name in before)
    assert fix(lab, job, "--apply")["applied"]
    assert lab.run(job).stdout == "works\n" and (site.prefix / "bin/extra").exists()

    site.index.close()
    (lab / "tools/uv").unlink()
    assert lab.cudatrace("fix", "--undo").returncode == 0
    assert snapshot(site.prefix) == before
    assert lab.cudatrace("fix", "--undo").returncode == 2
    assert list(lab.root.glob("home/.local/state/cudatrace/undo-*")) == []


def test_undo_loses_no_later_change(lab, site):
    fix(lab, site.broken(), "--apply")
    site.install("core==1.3")
    before = snapshot(site.prefix)
    result = lab.cudatrace("fix", "--undo", "--python", site.python)
    assert result.returncode == 2 and "has changed since --apply" in result.stderr
    assert snapshot(site.prefix) == before


@pytest.mark.parametrize(
    "action", ["echo 'error: No space left' >&2; exit 1", "rm -r env/lib/*/site-packages/model*"]
)
def test_an_installer_that_fails_or_strays_is_taken_back(lab, site, action):
    job = site.broken()
    before = snapshot(site.prefix)
    installer_that(lab, site, action)
    answer = fix(lab, job, "--apply", status=2)
    assert not answer["applied"] and "All files are back as they were" in answer["text"]
    assert snapshot(site.prefix) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_kill_during_a_run_leaves_no_copy_and_no_process(lab, site, number):
    job = site.broken(f"import os\nif os.fork(): os.wait()\nos.setsid()\n{STALLING}time.sleep(999)")
    before = snapshot(site.prefix)
    process = start_fix(lab, job)
    wait_until((lab / "pid").exists)
    assert copies_left(lab)
    os.killpg(process.pid, number)
    process.communicate()
    assert process.returncode == -number
    assert copies_left(lab) == [] and not is_running((lab / "pid").read_text())
    assert snapshot(site.prefix) == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_during_apply_leaves_the_environment_as_it_was(lab, site, number):
    job = site.broken()
    before = snapshot(site.prefix)
    process = stalled_apply(lab, site, job)
    assert snapshot(site.prefix) != before

    second = lab.cudatrace("fix", "--", *job)
    assert second.returncode == 2 and "another `cudatrace fix` is at work" in second.stderr
    os.killpg(process.pid, number)
    assert "back as" in process.communicate()[1]
    assert snapshot(site.prefix) == before and copies_left(lab) == []


def test_after_every_process_was_killed_the_next_fix_says_how_to_recover(lab, site):
    job = site.broken()
    before = snapshot(site.prefix)
    process = stalled_apply(lab, site, job)
    os.kill(keeper_of(process), signal.SIGKILL)
    process.kill()
    process.communicate()
    assert copies_left(lab) and snapshot(site.prefix) != before

    result = lab.cudatrace("fix", "--", *job)
    assert result.returncode == 2 and copies_left(lab) == []
    command = result.stderr.rpartition("whole again: ")[2]
    assert lab.run(["sh", "-c", f"{lab.command_folder}/{command}"]).returncode == 0
    assert snapshot(site.prefix) == before


def test_a_full_disk_is_named_and_changes_nothing(lab, site):
    job = site.broken()
    before = snapshot(site.prefix)
    small = lab.folder("small")
    script = f'mount -t tmpfs -o nr_inodes=25 none {small} && "$@"; s=$?; find {small}; exit $s'
    wrapper = [*unshared("--mount"), "sh", "-c", script, "-"]
    env = {"XDG_STATE_HOME": small, "TMPDIR": small}
    result = lab.cudatrace("fix", "--apply", "--", *job, env=env, wrapper=wrapper)
    assert result.returncode == 2 and "No space left on device" in result.stderr
    assert "/trial-" not in result.stdout and snapshot(site.prefix) == before
