"""Prints the CPU time and memory of `why` and of grep on logs of 1 GB. Arguments choose rows."""

import os
import random
import shutil
import statistics
import sys
import tempfile

from harness.paths import COMMAND

SIZE = int(os.environ.get("LOG_BYTES", 10**9))
TURNS = 3
SITE = "/opt/env/lib/python3.12/site-packages"
chance = random.Random(1)


def training_line(step):
    loss, rank = chance.random(), chance.randrange(64)
    return chance.choices(
        [
            f"[rank{rank}]: 2026-01-02 03:04:05,678 - train - INFO - step {step} | loss {loss:.4f}"
            f" | lr 3.0e-04 | grad_norm {loss * 3:.3f} | tokens/s {int(loss * 1e5)}\n",
            f"{{'loss': {loss:.4f}, 'learning_rate': 1.9e-05, 'epoch': {step / 1e4:.2f}}}\n",
            f"node{rank}:41:77 [3] NCCL INFO Channel 0{step % 8}/0 : 3[3] -> 4[4] via P2P/CUMEM\n",
            f"\rEpoch 1:  41%|████      | {step}/99999 [12:03<17:21,  1.02it/s, loss={loss:.3f}]",
            f"{SITE}/torch/amp/grad_scaler.py:132: UserWarning: step {step} was skipped\n  warn(\n",
        ],
        [50, 20, 10, 20, 0.1],
    )[0]


def traceback(step):
    frames = [
        f'  File "{SITE}/torch/nn/modules/module.py", line {1500 + depth}, in _call_impl\n'
        "    return forward_call(*args, **kwargs)\n"
        "           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n"
        for depth in range(12)
    ]
    text = f"Traceback (most recent call last):\n{''.join(frames)}ValueError: bad sample {step}\n"
    return "".join(f"[rank{step % 64}]: {line}" for line in text.splitlines(keepends=True))


LOGS = {
    "training": training_line,
    "tracebacks": traceback,
    "one-line": lambda step: training_line(step).replace("\n", " ").replace("\r", " "),
}


def cost(command):
    """grep stops at its first match if it writes to /dev/null."""
    with tempfile.TemporaryFile() as output:
        actions = [(os.POSIX_SPAWN_DUP2, output.fileno(), 1)]
        pid = os.posix_spawn(command[0], command, {"LANG": "C.UTF-8"}, file_actions=actions)
        _, status, usage = os.wait4(pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


for name in sys.argv[1:] or LOGS:
    with tempfile.NamedTemporaryFile() as log:
        block = "".join(map(LOGS[name], range(500 if name == "tracebacks" else 20000))).encode()
        while log.tell() < SIZE:
            log.write(block)
        log.write(traceback(0).encode())
        log.flush()
        grep = [shutil.which("grep"), "-cE", "Error|Traceback|WARN", log.name]
        turns = [(*cost([COMMAND, "why", log.name]), cost(grep)[0]) for _ in range(TURNS)]
    seconds, megabytes, by_grep = map(statistics.median, zip(*turns, strict=True))
    ratio = statistics.median(own / other for own, _, other in turns)
    print(
        f"{name:12} {seconds:5.2f} s {megabytes:4.0f} MB   "
        f"grep {by_grep:5.2f} s   {ratio:.1f} times"
    )
