"""Jobs that do not end by themselves."""

import os
import signal
import subprocess
import textwrap
import threading
from types import SimpleNamespace

from harness.paths import COMMAND
from harness.watched import SITE, python_job

PATIENCE_SECONDS = 240


def run_until(lab, job, words, env=None, ending=signal.SIGTERM):
    """Runs the job until `run` says `words`, and then signals its group, as a terminal does."""
    trace = lab.new_trace(".gz")
    with subprocess.Popen(
        [COMMAND, "run", "-o", trace, "--", *job],
        env=lab.environment(env),
        cwd=lab.root,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as run:
        timer = threading.Timer(PATIENCE_SECONDS, os.killpg, (run.pid, signal.SIGTERM))
        timer.start()
        lines = []
        for line in run.stderr:
            lines.append(line)
            if line.startswith("cudatrace: ") and words in line:
                break
        timer.cancel()
        assert lines and words in lines[-1], "".join(lines)
        os.killpg(run.pid, ending)
        stderr = "".join(lines) + run.stderr.read()
    return SimpleNamespace(notice=lines[-1], stderr=stderr, trace=trace, report=lab.report(trace))


# A collective waits until every rank has made the same call, as PyTorch's do.
C10D = """
import itertools, os, time
calls = itertools.count()
def _meet(name):
    call = f"{os.environ['MEETING']}/{next(calls)}-{name}"
    with open(call, "a") as file: file.write(".")
    while os.path.getsize(call) < int(os.environ["WORLD_SIZE"]) or is_broken(name): time.sleep(0.01)
def is_broken(name):
    return name == "all_reduce" and "BROKEN" in os.environ and "NCCL_P2P_DISABLE" not in os.environ
def init_process_group(): _meet("init")
def barrier(): _meet("barrier")
def all_reduce(): _meet("all_reduce")
def broadcast(): _meet("broadcast")
"""
LAUNCHER = """
import os, signal, subprocess, sys, tempfile
job = {**os.environ, "MASTER_ADDR": "127.0.0.1", "MEETING": tempfile.mkdtemp()}
job.update(MASTER_PORT=str(os.getpid()), WORLD_SIZE=sys.argv[2])
numbers = map(str, range(int(sys.argv[1])))
ranks = [subprocess.Popen(sys.argv[3:], env={**job, "RANK": number}) for number in numbers]
sys.exit(max([rank.wait() for rank in ranks]))
"""
PRELUDE = """
from torch.distributed.distributed_c10d import init_process_group, barrier, all_reduce, broadcast
rank = int(os.environ.get("RANK", -1))
"""


def ranks_job(lab, script, started=2, size=None):
    """The command that runs `script` in several ranks, with stand-ins for the collectives."""
    lab.write(f"{SITE}/torch/distributed/distributed_c10d.py", C10D)
    job = python_job(lab, PRELUDE + textwrap.dedent(script))
    return [job[0], lab.write("launch.py", LAUNCHER), str(started), str(size or started), *job]


def finding_of(report, rule):
    [finding] = [each for each in report["findings"] if each["id"] == rule]
    return finding
