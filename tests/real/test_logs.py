"""`cudatrace why` on what real programs print when they run untraced."""

import socket

import pytest

from harness.logs import FORMS, why
from harness.paths import STACKS
from harness.python_failures import FAILURES, assert_is_read

RANKS = """import os, sys, torch, torch.distributed as dist
dist.init_process_group("gloo")
if dist.get_rank() == 1:
    exec(sys.argv[1])
dist.all_reduce(torch.ones(1))
"""


@pytest.mark.parametrize("minor", range(8, 16))
def test_the_tracebacks_of_each_python(lab, minor):
    for name in FAILURES:
        assert_is_read(lab, STACKS / f"python-3.{minor}/bin/python", name)


@pytest.mark.parametrize(
    ("fault", "root"),
    [
        ("{}['label']", "KeyError"),
        ("os.kill(os.getpid(), 9)", "SIGKILL"),
        ("os.kill(os.getpid(), 11)", "SIGSEGV"),
    ],
)
def test_the_rank_that_failed_first_under_torchrun(lab, fault, root):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launcher = [STACKS / "torch/bin/python", "-m", "torch.distributed.run", "--nproc-per-node=2"]
    launcher += ["--master-addr=127.0.0.1", f"--master-port={port}"]
    run = lab.run([*launcher, lab.write("job.py", RANKS), fault], {"GLOO_SOCKET_IFNAME": "lo"})
    for name in FORMS.keys() - {"torchrun"}:
        failure = why(lab, FORMS[name](run.stderr))["failure"]
        assert (failure["type"], failure["rank"]) == (root, 1), run.stderr
