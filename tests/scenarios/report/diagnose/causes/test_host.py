"""Ports, memory and folders. The errors are the system's own."""

import os
import socket

import pytest

from harness.findings import Diagnosed, commands, on_tmpfs, words
from harness.paths import PYTHON

SERVER = "import asyncio\nasyncio.run(asyncio.start_server(print, '127.0.0.1', {}))"


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def test_a_port_that_is_taken(lab, listener):
    port = listener.getsockname()[1]
    run = Diagnosed(lab, [PYTHON, lab.write("serve.py", SERVER.format(port))])
    listener.close()
    finding = run.only("rank-setup")
    assert f"port {port} is taken by" in finding["headline"] and f"pid {os.getpid()}" in run.text
    spare = int(finding["fixes"][0]["summary"].split()[-3])
    assert lab.run([PYTHON, "-c", SERVER.format(spare)]).returncode == 0


def test_a_port_that_the_message_does_not_name(lab, listener):
    code = "import os, socket\nsocket.socket().bind(('127.0.0.1', int(os.environ['MASTER_PORT'])))"
    env = {"MASTER_PORT": listener.getsockname()[1]}
    run = Diagnosed(lab, [PYTHON, lab.write("train.py", code)], env)
    assert run.only("rank-setup")["basis"] == "inferred"
    run.repaired()


def test_a_process_that_took_the_port_later_is_not_blamed(lab, listener):
    port = listener.getsockname()[1]
    trace = lab.preloaded([PYTHON, lab.write("serve.py", SERVER.format(port))]).trace
    listener.close()
    later = (
        "import socket, subprocess, sys\n"
        f"server = socket.create_server(('127.0.0.1', {port}))\nsubprocess.run(sys.argv[1:])"
    )
    command = ["sh", "-c", 'sleep 0.1; "$@"; :', "sh", PYTHON, "-c", later]
    text = lab.cudatrace("report", trace, wrapper=command).stdout
    assert "rank-setup" in text and "is taken by" not in text


KILLED = "import os\n{}\nos.kill(os.getpid(), 9)"
COUNT = "open('/sys/fs/cgroup/memory/memory.events', 'w').write('oom_kill 8')"


@pytest.mark.parametrize(
    ("limit", "headline"),
    [("max", "the machine ran out of memory"), (100 << 20, "container or cluster job has 100 MiB")],
)
def test_a_kill_that_the_kernel_counted(lab, limit, headline):
    """A test may not make a cgroup, so the job itself counts its kill in a made-up one."""
    files = (
        "cd /sys/fs/cgroup; ln -s . memory; echo oom_kill 7 >memory.events; "
        f"echo {limit} >memory.max; cd $OLDPWD;"
    )
    wrapper = on_tmpfs("/sys/fs/cgroup", "mode=755", files)
    run = Diagnosed(lab, [PYTHON, "-c", KILLED.format(COUNT)], wrapper=wrapper)
    assert headline in run.only("host-memory")["headline"] and "1 process," in run.text


def test_a_kill_that_it_did_not_count(lab):
    files = "ln -s . /sys/fs/cgroup/memory; echo oom_kill 7 >/sys/fs/cgroup/memory.events;"
    wrapper = on_tmpfs("/sys/fs/cgroup", "mode=755", files)
    run = Diagnosed(lab, [PYTHON, "-c", KILLED.format("")], wrapper=wrapper)
    [finding] = run.report["findings"]
    assert "killed nothing for memory" in words(finding) and finding["severity"] == "note"


def test_an_address_space_that_is_limited(lab):
    code = "import mmap\nmmap.mmap(-1, 1 << 46)"
    wrapper = ["sh", "-c", f'ulimit -v {1 << 35}; exec "$@"', "sh"]
    run = Diagnosed(lab, [PYTHON, "-c", code], wrapper=wrapper)
    assert "ulimit -v" in run.only("host-memory")["headline"]


def test_too_many_open_files(lab):
    wrapper = ["sh", "-c", 'ulimit -n 200; exec "$@"', "sh"]
    code = "files = [open('/dev/null') for _ in range(300)]"
    run = Diagnosed(lab, [PYTHON, "-c", code], wrapper=wrapper)
    assert "200 open files" in words(run.only("system-limit"))


@pytest.mark.parametrize(
    ("limit", "code", "said"),
    [
        ("-n 200", "files = [open('/dev/null') for _ in range(300)]", "200 open files"),
        (f"-v {1 << 35}", "import mmap; mmap.mmap(-1, 1 << 46)", "ulimit -v"),
    ],
)
def test_limits_are_those_that_the_jobs_own_script_set(lab, limit, code, said):
    run = Diagnosed(lab, ["sh", "-c", f'ulimit {limit}; "$@"', "sh", PYTHON, "-c", code])
    [finding] = run.report["findings"]
    assert said in words(finding) and "maybe" not in words(finding)


def test_a_cache_on_a_noexec_mount(lab):
    library, cache = lab.library("cuda_utils.so"), lab.folder("cache")
    code = f"""import ctypes, os, shutil
ctypes.CDLL(shutil.copy({str(library)!r}, os.environ["TRITON_CACHE_DIR"]))"""
    wrapper = on_tmpfs(cache, "noexec")
    run = Diagnosed(lab, [PYTHON, "-c", code], {"TRITON_CACHE_DIR": cache}, wrapper=wrapper)
    finding = run.only("folder-unusable")
    assert "mounted noexec" in finding["headline"]
    paste = f'{commands(finding)[0]}\nexec "$@"'
    assert lab.run([*wrapper, "bash", "-c", paste, "bash", *run.command], run.env).returncode == 0


@pytest.mark.parametrize(
    ("variable", "folder"),
    [
        ("CUPY_CACHE_DIR", ".cupy/kernel_cache"),
        ("HOME", ".config2/tool"),
        ("XDG_CACHE_HOME", ".cache/x"),
    ],
)
def test_a_cache_on_a_read_only_home(lab, variable, folder):
    code = f"""import os
os.makedirs(os.environ.get({variable!r}, os.environ["HOME"]) + "/" + {folder!r})"""
    wrapper = on_tmpfs(lab / "home", "ro")
    run = Diagnosed(lab, [PYTHON, "-c", code], wrapper=wrapper)
    [command] = commands(run.only("folder-unusable"))
    assert f"export {variable}=" in command
    paste = f'{command}\nexec "$@"'
    assert lab.run([*wrapper, "bash", "-c", paste, "bash", *run.command]).returncode == 0


def test_a_file_of_the_users_own_that_cannot_be_written_is_no_finding(lab):
    wrapper = on_tmpfs(lab.folder("home/results"), "ro")
    run = Diagnosed(lab, [PYTHON, "-c", "open('home/results/a.csv', 'w')"], wrapper=wrapper)
    assert run.ids == [] and run.report["failure"]["type"] == "OSError"


def test_a_disk_that_is_full(lab):
    wrapper = on_tmpfs(lab.folder("small"), "nr_inodes=1,size=1m")
    run = Diagnosed(lab, [PYTHON, "-c", "open('small/model.bin', 'w')"], wrapper=wrapper)
    assert "no room left for" in run.only("folder-unusable")["headline"] and "of 1.0 MB" in run.text
