"""Ranks that wait for each other, with stand-ins for PyTorch's collectives."""

import contextlib
import json
import os
import signal
import subprocess

import pytest

from harness.findings import commands, words
from harness.hangs import C10D, finding_of, ranks_job, run_until
from harness.paths import COMMAND
from harness.watched import SITE, saved_events

LATE = """
def load_shard(): time.sleep(600)
def main():
    init_process_group()
    if rank == 1: load_shard()
    barrier()
main()
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_rank_that_has_not_arrived_is_named_meanwhile_and_afterwards(lab, ending):
    run = run_until(lab, ranks_job(lab, LATE, 3), "in barrier", ending=ending)
    assert "ranks 0, 2 have waited" in run.notice
    line = (lab / "job.py").read_text().splitlines().index("def load_shard(): time.sleep(600)") + 1
    assert f"rank 1: sleeping in load_shard (job.py:{line})" in run.notice
    finding = run.report["findings"][0]
    assert (finding["id"], finding["severity"]) == ("rank-hang", "error")
    assert finding["headline"].endswith("in barrier for rank 1, which never arrived")
    assert "load_shard" in words(finding) and not commands(finding)
    assert "all alike" not in run.stderr
    groups = {group["lateness"]: group["ranks"] for group in run.report["ranks"]["groups"]}
    assert groups["did not arrive"] == [1]


def test_a_rank_that_polls_too_fast_to_be_read_has_not_left_its_wait(lab):
    job = ranks_job(lab, LATE)
    spin = "def _spin(depth): return depth and sum(_spin(depth - 1) for _ in range(2))\n"
    spin += "def barrier():\n    while True: _spin(12)\n"
    lab.write(f"{SITE}/torch/distributed/distributed_c10d.py", C10D + spin)
    run = run_until(lab, job, "in barrier")
    stands = [event["seen"] for event in saved_events(run.trace, "stand")]
    assert [seen.get("what") for seen in stands if not seen.get("moving")].count("barrier") == 1


def test_a_redacted_trace_tells_the_same_hang_without_the_users_names(lab):
    run = run_until(lab, ranks_job(lab, LATE.replace("load_shard", "quillon")), "in barrier")
    redacted = lab.report(run.trace, "--redact")
    assert redacted["findings"][0]["headline"] == run.report["findings"][0]["headline"]
    assert "quillon" not in json.dumps(redacted)


INSIDE = "init_process_group(); all_reduce()"


def test_ranks_that_are_all_inside_get_the_setting_that_tests_the_link(lab):
    job = ranks_job(lab, INSIDE)
    run = run_until(lab, job, "in all_reduce", {"BROKEN": 1})
    assert run.notice.endswith("export NCCL_P2P_DISABLE=1\n")
    finding = finding_of(run.report, "rank-hang")
    assert finding["headline"].startswith("both ranks waited")
    assert lab.run(job, {"BROKEN": 1, **finding["fixes"][0]["env"]}).returncode == 0


def test_ranks_in_different_collectives(lab):
    script = "init_process_group(); barrier() if rank else all_reduce()"
    run = run_until(lab, ranks_job(lab, script), "different collectives")
    finding = finding_of(run.report, "rank-hang")
    assert finding["headline"].endswith("all_reduce and barrier")
    assert "same collectives in the same order" in finding["fixes"][0]["summary"]


def test_a_rank_that_was_never_started(lab):
    run = run_until(lab, ranks_job(lab, INSIDE, 2, size=4), "not seen")
    finding = finding_of(run.report, "rank-hang")
    assert "in the rendezvous, and ranks 2-3 are" in finding["headline"] and not commands(finding)


def test_ranks_that_each_have_a_trace_of_their_own_are_reported_together(lab):
    script = """
    def tokenize():
        while True: sum(range(1000))
    init_process_group()
    tokenize() if rank else barrier()
    """
    job = ranks_job(lab, script)
    each = [COMMAND, "run", "-o", lab.folder("traces") / "%r.gz", "--", "timeout", "8"]
    lab.run([*job[:4], *each, *job[4:]])
    finding = finding_of(lab.report(lab / "traces"), "rank-hang")
    assert "in barrier for rank 1, which had not arrived" in finding["headline"]
    assert "computing in tokenize" in words(finding) and finding["severity"] != "error"


def test_a_rank_that_polls_a_worker_which_hangs_is_not_at_work(lab):
    script = """
    import multiprocessing, queue
    def read_sample(): time.sleep(600)
    def next_batch():
        context = multiprocessing.get_context("fork")
        batches = context.Queue()
        context.Process(target=read_sample, daemon=True).start()
        while True:
            try: return batches.get(timeout=0.5)
            except queue.Empty: os.stat(".")
    init_process_group()
    next_batch() if rank else barrier()
    """
    finding = finding_of(run_until(lab, ranks_job(lab, script), "in barrier").report, "rank-hang")
    assert finding["severity"] == "error" and "next_batch" in words(finding)
    assert "its worker is sleeping in read_sample" in words(finding)


def test_a_rank_that_has_left(lab):
    run = run_until(lab, ranks_job(lab, "init_process_group(); rank or barrier()"), "in barrier")
    assert "rank 1: ended, with exit 0" in words(finding_of(run.report, "rank-hang"))


def test_workers_that_the_program_numbers_by_itself(lab):
    script = """
    import multiprocessing
    def work(number): time.sleep(600) if number else init_process_group()
    workers = [multiprocessing.get_context("fork").Process(target=work, args=[n]) for n in (0, 1)]
    for worker in workers: worker.start()
    open("pids", "w").write(" ".join(str(worker.pid) for worker in workers))
    for worker in workers: worker.join()
    """
    job = ranks_job(lab, script)[4:]
    run = run_until(lab, job, "rendezvous", {"WORLD_SIZE": 2, "MEETING": lab.folder("meeting")})
    waiter, late = (lab / "pids").read_text().split()
    assert f"process {waiter} has waited" in run.notice and f"process {late}: sleep" in run.notice


@contextlib.contextmanager
def started(lab, script):
    """Gives the pids of the launcher and of the ranks, once each has met the others."""
    job = ranks_job(
        lab, f"init_process_group(); os.write(1, b'%d %d\\n' % (rank, os.getpid()))\n{script}"
    )
    with subprocess.Popen(
        job, env=lab.env, cwd=lab.root, stdout=subprocess.PIPE, start_new_session=True
    ) as launcher:
        try:
            ranks = dict(map(int, launcher.stdout.readline().split()) for _ in range(2))
            yield {"launcher": launcher.pid, **ranks}
        finally:
            os.killpg(launcher.pid, signal.SIGKILL)


def attached(lab, pid):
    return json.loads(lab.cudatrace("attach", pid, "--seconds", 4, "--format", "json").stdout)


@pytest.mark.parametrize("target", ["launcher", 0, 1])
def test_attach_to_any_process_of_the_job_shows_every_rank(lab, target):
    with started(lab, "time.sleep(600) if rank else barrier()") as pids:
        finding = finding_of(attached(lab, pids[target]), "rank-hang")
    assert finding["headline"].endswith("in barrier for rank 1, which has not arrived")


def test_a_rank_that_is_stopped_is_let_go_on(lab):
    with started(lab, "while True: barrier()") as pids:
        os.kill(pids[1], signal.SIGSTOP)
        finding = finding_of(attached(lab, pids["launcher"]), "rank-hang")
    assert commands(finding) == [f"kill -CONT {pids[1]}"]


SERVER = """
import socket
if rank == 0: socket.create_server(("127.0.0.1", 0)).accept()
barrier()
"""
QUEUE = "import queue; rank or queue.Queue().get(); broadcast()"
HEALTHY = {"steps": "while True: all_reduce()", "server": SERVER, "queue": QUEUE}


@pytest.mark.parametrize("kind", HEALTHY)
def test_attach_is_quiet_about_a_healthy_job(lab, kind):
    with started(lab, HEALTHY[kind]) as pids:
        assert attached(lab, pids["launcher"])["findings"] == []


@pytest.mark.parametrize("kind", HEALTHY)
def test_run_is_quiet_about_a_healthy_job_that_meets_its_time_limit(lab, kind):
    script = f"init_process_group()\n{HEALTHY[kind]}"
    result = lab.launched(["timeout", "9", *ranks_job(lab, script)])
    assert "waited" not in result.stderr
    assert lab.report(result.trace)["findings"] == []


def test_a_wait_that_was_got_past_is_no_hang_but_names_the_slow_rank(lab):
    script = """
    def prepare(): time.sleep(6)
    init_process_group()
    if rank == 2: prepare()
    began = time.monotonic(); barrier()
    if rank == 0: print(time.monotonic() - began, flush=True)
    time.sleep(4); os.kill(os.getpid(), 15)
    """
    result = lab.launched(ranks_job(lab, script, 3))
    [finding] = lab.report(result.trace)["findings"]
    assert finding["id"] == "slow-rank" and "all alike" not in result.stderr
    assert finding["headline"].startswith("rank 2 kept the other 2 waiting for")
    assert finding["headline"].endswith("sleeping in prepare (job.py)")
    saved = finding["fixes"][0]["estimated_seconds_saved"]
    assert saved == pytest.approx(float(result.stdout), rel=0.25)


def test_slow_work_of_several_parts_is_named_by_the_function_that_has_them_all(lab):
    script = """
    def split(): time.sleep(0.5)
    def count(): time.sleep(0.5)
    def build_vocabulary():
        for _ in range(6): split(); count()
    init_process_group(); rank or build_vocabulary(); barrier()
    """
    finding = finding_of(lab.report(lab.launched(ranks_job(lab, script)).trace), "slow-rank")
    assert finding["headline"].endswith("in build_vocabulary (job.py)")
    assert "sleeping in split" in words(finding) and "sleeping in count" in words(finding)


def test_a_rank_behind_a_script_that_is_slower_at_every_step(lab):
    script = """
    def augment(): time.sleep(0.25)
    init_process_group()
    for _ in range(40): rank and augment(); all_reduce()
    """
    job = ranks_job(lab, script)
    result = lab.launched([*job[:4], "sh", "-c", '"$@"; exit', "-", *job[4:]])
    finding = finding_of(lab.report(result.trace), "slow-rank")
    assert finding["headline"].startswith("rank 1 kept the other waiting")
    assert "all alike" not in result.stderr
    assert "augment (job.py)" in words(finding)


def test_a_job_without_ranks_that_stands_still_adds_nothing_to_the_trace(lab):
    result = lab.launched(ranks_job(lab, "time.sleep(4)")[4:])
    assert saved_events(result.trace, "stand") == []
