"""One line of a failed job, with no facts about its machine, and the finding that it gives."""

from pathlib import Path

import pytest

from harness.findings import words
from harness.written_trace import GPU, Process, write

LINES = Path(__file__).with_name("messages.txt").read_text().splitlines()
ROWS = [[part.strip() for part in row.split("|", 2)] for row in LINES if row and row[0] != "#"]


def findings_of(lab, line, status=1):
    job = Process(heard=True).add(1, ev="said", fd=2, text=f"{line}\n").exit(status, at=1)
    return lab.report(write(lab, job))["findings"]


@pytest.mark.parametrize(("expected", "phrase", "line"), ROWS, ids=[row[2][:60] for row in ROWS])
def test_a_line_gives_its_finding(lab, expected, phrase, line):
    findings = findings_of(lab, line)
    assert [finding["id"] for finding in findings] == [expected] * (expected != "-")
    for finding in findings:
        assert finding["severity"] == "error" and finding["fixes"]
        assert phrase in words(finding)
        assert sum(line.startswith("maybe") for line in finding["evidence"]) <= 3


def test_candidates_come_with_the_command_that_decides(lab):
    [finding] = findings_of(lab, "RuntimeError: CUDA error: out of memory")
    assert (finding["basis"], finding["fixes"][0]["command"]) == ("inferred", "nvidia-smi")
    assert [fix["summary"][:6] for fix in finding["fixes"][1:]] == ["For 1:", "For 2:"]


def test_a_job_that_got_past_its_error_is_not_blamed(lab):
    assert findings_of(lab, "RuntimeError: CUDA error: out of memory", status=0) == []


def test_a_gpu_that_is_too_old_for_the_model_is_named(lab):
    job = Process(heard=True).start_driver(gpu={**GPU, "name": "Tesla T4", "sm": 75})
    job.add(1, ev="said", fd=2, text="ValueError: Bfloat16 is only supported on GPUs with 8.0\n")
    [finding] = lab.report(write(lab, job.exit(1, at=1)))["findings"]
    assert finding["id"] == "model-unsupported" and "Tesla T4" in words(finding)


def test_ranks_with_one_fault_share_its_finding(lab):
    text = "RuntimeError: CUDA error: out of memory\n"
    ranks = [Process(10 + n, heard=True, rank=n).load(f"/lib/lib{n}.so") for n in range(2)]
    for number, rank in enumerate(ranks):
        rank.add(1 + number, ev="said", fd=2, text=text).exit(1, at=3)
    [finding] = lab.report(write(lab, *ranks))["findings"]
    assert sorted(finding["pids"]) == [10, 11]
