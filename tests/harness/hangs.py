"""Jobs that do not end by themselves."""

import os
import signal
import subprocess
import threading
from types import SimpleNamespace

from harness.paths import COMMAND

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
