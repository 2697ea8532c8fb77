"""Every sample has an owner and a state, in jobs that use no library which cudatrace knows."""

import json
import textwrap

import pytest

from harness.paths import PYTHON
from harness.watched import SITE, profile_rows, saved_events

# Each step goes on until the watcher has written it down, however loaded the machine is.
SEEN = """
import glob, json, os, time

def seen(function, state):
    ids, total = set(), 0
    for name in glob.glob(os.environ["CUDATRACE_DIR"] + "/*.jsonl"):
        for line in open(name):
            if line.startswith(('{"ev":"function"', '{"ev":"samples"')) and line.endswith("\\n"):
                event = json.loads(line)
                if event.get("code", {}).get("function") == function:
                    ids.add(event["id"])
                for part in event.get("parts", []):
                    total += part["us"] * (part.get("owner") in ids and part["state"] == state)
    assert time.monotonic() < DEADLINE, f"the watcher did not see {function} {state}"
    return total > 500_000

DEADLINE = time.monotonic() + 120
"""
PRELUDE = """
import os, subprocess, sys, threading, time
from seen import seen
def crunch():
    while not seen("crunch", "computing"): sum([n * n for n in range(10**6)])
def nap():
    while not seen("nap", "sleeping"): time.sleep(0.3)
"""


def profiled(lab, script):
    lab.write(f"{SITE}/seen.py", SEEN)
    job = lab.write("job.py", PRELUDE + textwrap.dedent(script))
    result = lab.launched([PYTHON, job], env={"PYTHONPATH": lab / SITE})
    assert result.returncode == 0, result.stderr
    return lab.report(result.trace), result


def row_of(report, what):
    rows = [row for row in report["profile"] if row["what"] == what]
    row = max(rows, key=lambda row: row["seconds"])
    assert row["seconds"] >= 0.4, report["profile"]
    return row


def test_time_in_no_phase_goes_to_its_function_and_state(lab):
    doze = (
        "import time, seen\ndef doze():\n while not seen.seen('doze', 'sleeping'): time.sleep(.3)"
    )
    lab.write(f"{SITE}/pkg/deep/inner.py", doze)
    script = "import pkg.deep.inner\ndef main(): crunch(); nap(); pkg.deep.inner.doze()\nmain()"
    report, result = profiled(lab, script)
    assert row_of(report, "job.py: crunch")["state"] == "computing"
    assert row_of(report, "job.py: nap")["state"] == "sleeping"
    assert row_of(report, "pkg: doze")["caller"] == "job.py: main"
    [end] = saved_events(result.trace, "watch_end")
    assert sum(profile_rows(report).values()) == pytest.approx(end["t"] / 1e9, abs=0.01)
    assert profile_rows(report)["other", None] < 0.05 * end["t"] / 1e9
    assert report["findings"] == []


@pytest.mark.parametrize(
    "script",
    [
        "worker = threading.Thread(target=nap); worker.start(); worker.join()",
        "os.wait() if os.fork() else nap()",
        "import multiprocessing as m; m.get_context('fork').Pool(2).apply(nap)",
        "nap() if sys.argv[1:] else os.popen(f'{sys.executable} {__file__} child').read()",
    ],
)
def test_one_that_only_waits_for_another_is_not_the_reason(lab, script):
    report, _ = profiled(lab, script)
    assert row_of(report, "job.py: nap")["state"] == "sleeping"


def test_a_connection_in_the_background_is_not_the_reason(lab):
    script = """
    import socket
    server = socket.create_server(("127.0.0.1", 0))
    client = socket.create_connection(server.getsockname())
    threading.Thread(target=lambda: client.recv(1), daemon=True).start()
    crunch(); nap()
    """
    report, _ = profiled(lab, script)
    assert row_of(report, "job.py: crunch") and row_of(report, "job.py: nap")
    assert report["findings"] == []


def test_a_slow_job_without_python_shows_its_programs(lab):
    result = lab.launched(["sh", "-c", "sleep 3.2; true"])
    assert row_of(lab.report(result.trace), "sleep")["state"] == "sleeping"
    assert "where the" in result.stderr


def test_a_wait_for_a_rank_names_what_that_rank_did(lab):
    barrier = "def barrier(wait): wait()"
    lab.write(f"{SITE}/torch/distributed/distributed_c10d.py", barrier)
    script = """
    from torch.distributed.distributed_c10d import barrier
    if sys.argv[1:]:
        nap()
    else:
        peer = subprocess.Popen([sys.executable, __file__, "1"], env={**os.environ, "RANK": "1"})
        barrier(peer.wait)
    """
    row = row_of(profiled(lab, script)[0], "job.py: nap")
    assert (row["activity"], row["waited_for"], row["state"]) == ("peers", "rank 1", "sleeping")


def test_the_trace_has_each_samples_call_path(lab):
    _, result = profiled(lab, "def outer(): nap()\nouter()")
    functions = saved_events(result.trace, "function")
    names = {event["id"]: event["code"]["function"] for event in functions}
    paths = set()
    for event in saved_events(result.trace, "samples"):
        path = []
        for part in event["parts"]:
            path = path[: part.get("shared", 0)] + part.get("path", [])
            paths.add(tuple(names[each] for each in path))
    assert ("<module>", "outer", "nap") in paths


def test_redaction_hides_the_users_functions_and_keeps_the_times(lab):
    script = "def acme_merger():\n while not seen('acme_merger', 'sleeping'): time.sleep(.3)"
    report, result = profiled(lab, script + "\nacme_merger()")
    redacted = lab.report(result.trace, "--redact")
    assert "acme" in json.dumps(report) and "acme" not in json.dumps(redacted)
    assert row_of(report, "job.py: acme_merger")["seconds"] in profile_rows(redacted).values()
