import gzip
import json
import os
import pty
import select
import signal
import socket
import subprocess
import time

import pytest

from harness.paths import COMMAND, LIBRARY, PYTHON

# Says when it is ready, counts the signals that come in half a second, and then dies of one.
COUNTER = r"""
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static volatile int count;
static void note(int number) { count++; }
int main(int argc, char **argv)
{
    int number = atoi(argv[1]);
    signal(number, note);
    dlopen("libm.so.6", RTLD_NOW);
    printf("ready %d\n", isatty(0) && tcgetpgrp(0) == getpgrp());
    fflush(stdout);
    while (!count)
        usleep(1000);
    for (int i = 0; i < 50; i++)
        usleep(10000);
    printf("got %d\n", count);
    fflush(stdout);
    signal(number, SIG_DFL);
    raise(number);
}
"""


def started(lab, *command, **options):
    options = {
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
        "start_new_session": True,
        **options,
    }
    return subprocess.Popen([COMMAND, "run", "--", *command], env=lab.env, text=True, **options)


def test_the_job_keeps_its_streams_arguments_and_status(lab):
    result = lab.cudatrace(
        "run", "sh", "-c", 'cat; echo "$1" >&2; exit 42', "sh", "--fix", input="fed"
    )
    assert (result.returncode, result.stdout) == (42, "fed")
    assert result.stderr.startswith("--fix\n") and "(exit 42," in result.stderr


def test_the_job_inherits_nothing_of_ours(lab):
    probe = ["sh", "-c", "trap '' CHLD PIPE; exec \"$@\"", "sh"]
    state = ["sh", "-c", "ls /proc/self/fd; grep -E '^Sig(Blk|Ign)' /proc/self/status"]
    assert lab.cudatrace("run", *state, wrapper=probe).stdout == lab.run([*probe, *state]).stdout


def test_the_users_own_preload_stays_first(lab):
    own = lab.library("libown.so")
    result = lab.cudatrace(
        "run",
        "printenv",
        "LD_PRELOAD",
        env={"LD_PRELOAD": own},
    )
    assert result.stdout == f"{own}:{LIBRARY}\n"


def test_a_crash_is_reported_and_passed_on(lab):
    result = lab.launched(["sh", "-c", "kill -SEGV $$"])
    assert result.returncode == -signal.SIGSEGV
    assert "killed by signal 11" in result.stderr
    assert lab.report(result.trace)["processes"][0]["signal"] == 11


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_reaches_the_job_once(lab, send, number):
    run = started(lab, lab.program("counter", COUNTER), str(int(number)))
    assert run.stdout.readline().startswith("ready")
    send(run.pid, number)
    output, report = run.communicate(timeout=60)
    assert (output, run.returncode) == ("got 1\n", -number)
    assert f"killed by signal {int(number)}" in report


def test_ctrl_c_on_a_terminal(lab):
    master, terminal = pty.openpty()
    command = ["setsid", "--ctty", COMMAND, "run", lab.program("counter", COUNTER), "2"]
    run = subprocess.Popen(command, env=lab.env, stdin=terminal, stdout=terminal, stderr=terminal)
    shown = b""
    while b"Trace: " not in shown and select.select([master], [], [], 60)[0]:
        was_ready = b"ready" in shown
        shown += os.read(master, 4096)
        if b"ready" in shown and not was_ready:
            os.write(master, b"\x03")
    assert run.wait(timeout=60) == -signal.SIGINT
    assert b"ready 1" in shown and b"got 1" in shown and b"\x1b[1mcudatrace: " in shown


def test_a_program_that_cannot_be_started(lab):
    absent = lab.cudatrace("run", "no-such-program")
    assert (absent.returncode, absent.stderr) == (
        127,
        "cudatrace: cannot run no-such-program: No such file or directory\n",
    )
    assert lab.cudatrace("run", lab.write("plain.txt", "text")).returncode == 126


def script(lab, path, text):
    lab.write(path, text).chmod(0o755)
    return lab / path


def test_a_script_of_a_moved_environment_is_not_said_to_be_absent(lab):
    tool = script(lab, "new place/bin/tool", "#!/old/bin/python\nprint('ran')\n")
    result = lab.cudatrace("run", tool)
    assert result.returncode == 127
    assert result.stderr.endswith("its first line names /old/bin/python, which is not there\n")

    (lab / "new place/bin/python").symlink_to(PYTHON)
    advice = lab.cudatrace("run", tool).stderr
    command = advice.split("Start the command with ")[1].split(" instead")[0]
    assert lab.run(["bash", "-c", command]).stdout == "ran\n"


def test_a_script_with_windows_line_endings_is_not_said_to_be_absent(lab):
    result = lab.cudatrace("run", script(lab, "job.sh", "#!/bin/sh\r\necho ran\r\n"))
    assert result.returncode == 127 and "Windows line endings" in result.stderr


def test_an_output_that_cannot_be_written_stops_it_before_the_job(lab):
    result = lab.cudatrace("run", "-o", "nowhere/trace.gz", "touch", "ran")
    assert result.returncode == 2 and "nowhere/trace.gz: No such file" in result.stderr
    assert not (lab / "ran").exists()


def test_the_trace_is_kept_if_it_cannot_be_saved_afterwards(lab):
    result = lab.cudatrace("run", "-o", lab.folder("out") / "trace.gz", "rmdir", "out")
    assert result.returncode == 0 and "cannot write" in result.stderr
    assert lab.report(result.stderr.split("Trace: ")[1].strip())["processes"][0]["argv"] == [
        "rmdir",
        "out",
    ]


def test_the_output_name_takes_host_pid_and_rank(lab):
    result = lab.cudatrace(
        "run", "-o", "%h-%p-%r-%%.gz", "sh", "-c", "echo $$", env={"SLURM_PROCID": "7"}
    )
    saved = lab / f"{socket.gethostname()}-{result.stdout.strip()}-7-%.gz"
    assert saved.stat().st_mode & 0o777 == 0o600
    assert [
        json.loads(line)["ev"] for line in gzip.decompress(saved.read_bytes()).splitlines()
    ] == ["run", "watch", "run_end", "watch_end", "facts"]


def test_earlier_traces_in_the_users_folder_are_left_alone_and_left_out(lab):
    earlier = lab.preloaded([lab.opener(), "libm.so.6"]).trace
    before = set(earlier.iterdir())
    result = lab.launched([lab.opener(), "libz.so.1"], env={"CUDATRACE_DIR": earlier})
    assert len(lab.report(result.trace)["processes"]) == 1
    assert before < set(earlier.iterdir())


def test_being_killed_while_saving_loses_nothing(lab):
    # Saving into a FIFO that nobody reads stalls for as long as the test needs.
    os.mkfifo(lab / "fifo")
    run = subprocess.Popen(
        [COMMAND, "run", "-o", lab / "fifo", lab.opener(), "libm.so.6"], env=lab.env
    )
    while not any("run_end" in file.read_text() for file in (lab / "home").rglob("*.jsonl")):
        time.sleep(0.02)
    run.kill()
    run.wait()
    report = json.loads(lab.cudatrace("report", "--format=json").stdout)
    assert report["complete"] and report["loads"][-1]["requested"] == "libm.so.6"


def test_clean_removes_finished_runs_only(lab):
    lab.cudatrace("run", "true")
    lab.cudatrace("run", "-o", "mine.gz", "true")
    lab.run([lab.opener(), "libm.so.6"], {"LD_PRELOAD": LIBRARY})
    live = started(
        lab, PYTHON, "-c", "import ctypes; print(flush=True); input()", stdin=subprocess.PIPE
    )
    live.stdout.readline()
    assert "still running" in lab.cudatrace("report").stdout
    stranger = lab.write("home/.local/state/cudatrace/notes.txt", "mine")
    assert lab.cudatrace("clean").stdout == "Removed 3 runs; kept 1 that may still be running.\n"
    live.communicate("\n")
    assert live.returncode == 0 and stranger.exists() and (lab / "mine.gz").exists()


COUNT_THREADS_AT_FORK = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
static void count(void)
{
    struct stat tasks;
    stat("/proc/self/task", &tasks);
    int file = open("forks", O_WRONLY | O_APPEND);
    dprintf(file, "%d\n", (int)tasks.st_nlink - 2);
    close(file);
}
__attribute__((constructor)) static void start(void)
{
    if (!strcmp(program_invocation_short_name, "cudatrace"))
        pthread_atfork(count, NULL, NULL);
}
"""


def test_nothing_is_forked_beside_the_watchers_thread(lab):
    """Such a child can inherit a held lock, and the live notices then stop for good."""
    lab.write("forks", "")
    job = 'until [ "$(wc -l < forks)" -ge 6 ]; do sleep 0.1; done; cat forks'
    env = {"LD_PRELOAD": lab.library("count.so", COUNT_THREADS_AT_FORK)}
    assert set(lab.launched(["sh", "-c", job], env=env).stdout.split()) == {"1"}
