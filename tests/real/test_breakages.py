"""Real wheels at odds with each other: the first finding names the cause."""

import pytest

from harness.breakages import BREAKAGES, build
from harness.cures import alarms, shell
from harness.doctor import doctor
from harness.logs import assert_output_tells


def assert_doctor_names(lab, python, breakage):
    answer = doctor(lab, "--python", python, *([] if breakage.in_files else ["--import"]))
    named = [package["name"] for package in alarms(answer)[0]["packages"]]
    assert set(breakage.parties) <= set(named) and named[0] == breakage.odd, answer["findings"]


@pytest.mark.parametrize("name", BREAKAGES)
def test_the_cause_comes_first_and_an_exact_cure_works(lab, name):
    breakage = BREAKAGES[name]
    job = build(lab, breakage)
    assert_doctor_names(lab, job[0], breakage)
    run = lab.launched(job)
    assert run.returncode != 0
    # A crash leaves no words of its own. In a log, the job's shell tells of it.
    report, untraced = lab.report(run.trace), lab.run(["bash", "-c", '"$@"; exit', "job", *job])
    assert_output_tells(lab, report["failure"], untraced.stdout, untraced.stderr)
    [finding] = [f for f in alarms(report) if f["severity"] == "error"]
    named = [package["name"] for package in finding["packages"]]
    assert set(breakage.parties) <= set(named), run.stderr
    assert named[0] == breakage.odd, run.stderr

    command = finding["fixes"][0]["command"]
    if not command.startswith("cudatrace fix"):
        shell(lab, command)
        assert lab.run(job).returncode == 0
