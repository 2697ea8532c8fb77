"""Real torchrun jobs on Gloo whose ranks wait for each other."""

import signal
import socket

import pytest

from harness.findings import words
from harness.hangs import finding_of, run_until
from harness.paths import STACKS

TRAIN = """
import os, time, torch, torch.distributed as distributed
rank = int(os.environ["RANK"])
def prepare(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end: sum(range(1000))
def load_shard(): time.sleep(600)
def timed(call, *arguments):
    began = time.monotonic()
    call(*arguments)
    os.write(1, b"%d %f\\n" % (rank, time.monotonic() - began))
{body}
"""
JOIN = "distributed.init_process_group('gloo')\n"


def torchrun(lab, body, stack="torch"):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        meeting = ["--master-addr=127.0.0.1", f"--master-port={probe.getsockname()[1]}"]
    script = lab.write("train.py", TRAIN.format(body=body))
    return [STACKS / stack / "bin/torchrun", "--nproc-per-node=2", *meeting, script]


LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo"}


@pytest.mark.parametrize("stack", ["torch", "torch-cu124"])
def test_a_slow_rank_is_named_and_the_wait_is_within_a_tenth(lab, stack):
    body = (
        JOIN
        + "rank and prepare(10)\ntimed(distributed.barrier)\ndistributed.destroy_process_group()"
    )
    result = lab.launched(torchrun(lab, body, stack), env=LOOPBACK)
    report = lab.report(result.trace)
    own = sum(float(line.split()[1]) for line in result.stdout.splitlines() if line[0] == "0")
    finding = finding_of(report, "slow-rank")
    assert finding["headline"].startswith("rank 1 kept the other waiting")
    assert "computing in prepare (train.py)" in finding["headline"]
    assert float(finding["headline"].split(" for ")[1].split()[0]) == pytest.approx(own, rel=0.1)
    assert "all alike" not in result.stderr
    phase = max(row["seconds"] for row in report["profile"] if row["activity"] == "peers")
    assert phase == pytest.approx(own, rel=0.1)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_hang_is_explained_meanwhile_and_afterwards(lab, ending):
    body = JOIN + "rank and load_shard()\ndistributed.all_reduce(torch.ones(1))"
    run = run_until(lab, torchrun(lab, body), "in all_reduce", LOOPBACK, ending)
    assert "rank 1: sleeping in load_shard (train.py:7)" in run.notice
    finding = run.report["findings"][0]
    assert (finding["id"], finding["severity"]) == ("rank-hang", "error")
    assert "load_shard" in words(finding)


def test_a_rank_that_gives_up_waiting_is_the_root_and_the_absent_one_is_the_cause(lab):
    join = JOIN.replace("'gloo'", "'gloo', timeout=__import__('datetime').timedelta(seconds=15)")
    body = join + "rank and load_shard()\ndistributed.barrier()"
    report = lab.report(lab.launched(torchrun(lab, body), env=LOOPBACK).trace)
    assert "Timed out waiting" in report["failure"]["message"] and report["failure"]["rank"] == 0
    [finding] = [finding for finding in report["findings"] if finding["severity"] == "error"]
    assert finding["id"] == "rank-hang" and "load_shard" in words(finding)


def test_ranks_that_are_all_inside_get_a_setting_of_gloo(lab):
    body = JOIN + "distributed.recv(torch.ones(1), 1 - rank)"
    run = run_until(lab, torchrun(lab, body), "in recv")
    fix = finding_of(run.report, "rank-hang")["fixes"][0]
    assert fix["env"] == {"GLOO_SOCKET_IFNAME": "lo"}


def test_a_rank_that_waits_in_the_backward_pass(lab):
    body = (
        JOIN
        + """
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(4, 4))
rank and load_shard()
model(torch.ones(4)).sum().backward()"""
    )
    run = run_until(lab, torchrun(lab, body), "in backward", LOOPBACK)
    assert finding_of(run.report, "rank-hang")["basis"] == "inferred"


def test_a_job_that_is_nearly_always_in_a_collective_is_no_hang(lab):
    body = JOIN + "big = torch.ones(1 << 22)\nfor _ in range(300): distributed.all_reduce(big)"
    result = lab.launched(torchrun(lab, body), env=LOOPBACK)
    assert "rank-hang" not in result.stderr and "in all_reduce" not in result.stderr
