"""Prints what the watcher of `cudatrace run` costs. docs/benchmarks.md has the method."""

import gzip
import json
import math
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from bisect import bisect
from itertools import pairwise
from pathlib import Path

from harness.paths import COMMAND

PAIRS, WINDOW_SECONDS = 400, 0.1
PROCESSES, SETTLING_SECONDS, SHARE_SECONDS = 8, 2, 30
QUIET_SECONDS = int(os.environ.get("QUIET_SECONDS", "120"))

# Both work forty calls deep, as a model does.
DEEP = "def deep(levels, work): return deep(levels - 1, work) if levels else work()\n"
BUSY = f"""{DEEP}import sys, time
def work():
    times = [time.monotonic()]
    while times[-1] < times[0] + float(sys.argv[1]):
        sum(range(5000))
        times.append(time.monotonic())
    print(*times)
deep(40, work)
"""
RANKS = f"""{DEEP}import os, sys, time
def serve(rank):
    os.environ.update(RANK=str(rank), WORLD_SIZE="{PROCESSES}")
    end = time.monotonic() + float(sys.argv[1])
    while time.monotonic() < end:
        sum(range(20_000))
        time.sleep(pause(rank))
def pause(rank): return PAUSE
def work(rank): deep(40, lambda: serve(rank))
workers = [os.fork() or os._exit(work(rank) or 0) for rank in range(1, {PROCESSES})]
work(0)
for worker in workers: os.waitpid(worker, 0)
"""
WORKING = RANKS.replace("PAUSE", "0.01")

# Some ranks wake often and some hardly ever, as those of an idle server do.
QUIET = RANKS.replace("PAUSE", "min([0.1, 1, 10, 3600][rank % 4], float(sys.argv[1]))")


def start(folder, code, seconds):
    command = [COMMAND, "run", "-o", folder / "trace.jsonl.gz", "--", sys.executable, "-c", code]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([*command, str(seconds)], cwd=folder, **pipes)


def row_job(folder):
    """The job works inside an import, where it is sampled most often."""
    (folder / "busy.py").write_text(BUSY)
    run = start(folder, "import busy", 2 * PAIRS * WINDOW_SECONDS + 2 * SETTLING_SECONDS)
    time.sleep(SETTLING_SECONDS)
    edges = [time.monotonic()]
    for change in [signal.SIGSTOP, signal.SIGCONT] * PAIRS:
        run.send_signal(change)
        time.sleep(WINDOW_SECONDS)
        edges.append(time.monotonic())
    times = [float(word) for word in run.communicate()[0].split()]
    rates = [(bisect(times, to) - bisect(times, at)) / (to - at) for at, to in pairwise(edges)]
    assert all(rates), "stopping the watcher has stopped the job too"
    ratios = [alone / watched for alone, watched in zip(rates[::2], rates[1::2], strict=True)]
    error = statistics.stdev(ratios) / PAIRS**0.5
    cost = statistics.geometric_mean(ratios)
    print(f"a busy job's time, watched over not: {cost:.3f} +- {error:.3f}; goal 1.01")


def cpu_seconds(pid):
    """With that of its ended children, in which it reads the trace to see whether to speak."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[13:15]
    children = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return children + sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def row_share(folder):
    with start(folder, WORKING, SHARE_SECONDS + 2 * SETTLING_SECONDS) as run:
        time.sleep(SETTLING_SECONDS)
        before = cpu_seconds(run.pid)
        time.sleep(SHARE_SECONDS)
        share = (cpu_seconds(run.pid) - before) / SHARE_SECONDS
    print(f"the watcher, for {PROCESSES} processes: {share:.2%} of a core; goal 2%")


def row_quiet(folder):
    """The watcher writes more rarely as a job ages, so each doubling of its age adds as much."""
    start(folder, QUIET, QUIET_SECONDS).communicate()
    with gzip.open(folder / "trace.jsonl.gz") as lines:
        events = [(json.loads(line), len(line)) for line in lines]

    def added(since):
        late = [(event, size) for event, size in events if event.get("t", 0) >= since * 1e9]
        return sum(size for event, size in late if event["ev"] != "facts")

    measured = added(SETTLING_SECONDS)
    hour = measured + added(QUIET_SECONDS / 2) * max(math.log2(3600 / QUIET_SECONDS), 0)
    print(f"{QUIET_SECONDS} quiet seconds add {measured / 1e6:.3f} MB to the trace", end="")
    print(f", which projects to {hour / 1e6:.3f} MB in an hour" * (hour > measured), end="")
    print("; goal 1 MB in an hour")


ROWS = {"job": row_job, "share": row_share, "quiet": row_quiet}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(ROWS):
        sys.exit(f"no row is called {unknown.pop()}; there are: {' '.join(ROWS)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or ROWS:
            ROWS[name](Path(scratch))
