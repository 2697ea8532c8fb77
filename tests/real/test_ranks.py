"""The root failure among the ranks of a real torchrun job, on Gloo."""

import socket

import pytest

from harness.findings import Diagnosed
from harness.paths import STACKS

TRAIN = """
import os, signal, torch, torch.distributed as distributed
distributed.init_process_group("gloo")
torch.cuda.is_available()
if distributed.get_rank() == 1:
    {fault}
distributed.all_reduce(torch.ones(1))
"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.mark.parametrize(
    ("fault", "root"),
    [
        ("raise ValueError('bad shard')", "ValueError"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "SIGKILL"),
    ],
)
def test_the_rank_that_failed_goes_before_those_that_lost_it(lab, fault, root):
    script = lab.write("train.py", TRAIN.format(fault=fault))
    options = ["--nproc-per-node=2", "--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    command = [STACKS / "torch/bin/torchrun", *options, script]
    run = Diagnosed(lab, command, {"GLOO_SOCKET_IFNAME": "lo"})
    failure = run.report["failure"]
    assert (failure["type"], failure["rank"], run.alarms) == (root, 1, []), run.text
    assert 0 in [each["rank"] for each in failure["followed"]]
