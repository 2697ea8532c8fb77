"""Modules that Python compiles for want of bytecode. tests/real/test_caches.py has PyTorch's."""

import gzip
import json
import os

import pytest

from harness.findings import Diagnosed, commands, words
from harness.lab import unprivileged
from harness.paths import PYTHON
from harness.starts import importing_job
from harness.watched import SITE, saved_events

OFF = {"PYTHONDONTWRITEBYTECODE": 1}
ON = {"PYTHONDONTWRITEBYTECODE": None}


def finding_in(report):
    return next((f for f in report["findings"] if f["id"] == "no-bytecode"), None)


def seal(folder):
    for each in (folder, *folder.rglob("*")):
        each.chmod(0o555)


def compiled_roots(run):
    return {event["seen"]["root"] for event in saved_events(run.result.trace, "bytecode")}


@pytest.mark.parametrize(("env", "options"), [(OFF, []), (ON, ["-B"]), (OFF, ["-O"])])
def test_the_pasted_fix_ends_what_every_start_paid(lab, env, options):
    job = importing_job(lab, 2.5, *options)
    finding = finding_in(Diagnosed(lab, job, env).report)
    assert "every start" in finding["headline"]
    assert ("PYTHONDONTWRITEBYTECODE" if env is OFF else "python -B") in words(finding)
    assert finding["fixes"][0]["estimated_seconds_saved"] >= 1
    assert lab.run(["bash", "-c", commands(finding)[0]], env).returncode == 0
    assert str(lab / SITE) not in compiled_roots(Diagnosed(lab, job, env))


def test_what_was_stored_is_said_not_to_come_back_and_does_not(lab):
    job = importing_job(lab, 4.5)
    run = Diagnosed(lab, job, ON).on_machine(container=False)
    finding = finding_in(run.report)
    assert finding["severity"] == "note" and "the next one will not" in finding["headline"]
    assert finding_in(Diagnosed(lab, job, ON).report) is None

    def in_layer(event):
        if event["ev"] == "bytecode":
            event["seen"]["storage"] = "container"

    finding = finding_in(run.with_events(in_layer).on_machine(container=True).report)
    assert "each new container" in finding["headline"] and "RUN" in words(finding)


def test_a_read_only_site_is_cured_by_a_setting(lab):
    job = unprivileged(importing_job(lab, 2.5))
    seal(lab / SITE)
    finding = finding_in(Diagnosed(lab, job, OFF).report)
    assert "cannot write" in finding["headline"] and "Permission denied" in words(finding)
    cure = finding["fixes"][0]["env"]
    lab.run(job, cure)
    assert str(lab / SITE) not in compiled_roots(Diagnosed(lab, job, cure))


def test_a_short_compile_raises_nothing(lab):
    assert finding_in(Diagnosed(lab, importing_job(lab, 0, modules=1), OFF).report) is None


def test_redaction_hides_the_folder_of_the_users_own_modules(lab):
    job = importing_job(lab, 2)
    (lab / SITE).rename(lab / "zebrafish")
    job[-1].write_text(job[-1].read_text().replace(SITE, "zebrafish"))
    run = Diagnosed(lab, job, OFF)
    assert "zebrafish/heavy" in commands(finding_in(run.report))[0]
    lab.cudatrace("report", "--redact", "--save", lab / "shared.gz", run.result.trace)
    assert b"zebrafish" not in gzip.decompress((lab / "shared.gz").read_bytes())
    assert finding_in(lab.report(lab / "shared.gz"))


@pytest.fixture
def doctor(lab):
    """Asks about an environment whose PyTorch has as much source as the real one."""
    lab.run([PYTHON, "-m", "venv", "--without-pip", lab / "venv"])
    [site] = (lab / "venv").glob("lib/python3*/site-packages")
    lab.write(site / "torch/__init__.py", "")
    lab.write(site / "torch/bulk.py", "#" * 55_000_000)
    lab.write(site / "torch-2.8.0.dist-info/METADATA", "Name: torch\nVersion: 2.8.0\n")
    lab.write(site / "torch-2.8.0.dist-info/RECORD", "torch/__init__.py,,\n")
    lab.write(site / "torch-2.8.0.dist-info/INSTALLER", "uv\n")

    def ask(env, wrapper=()):
        asked = ("doctor", "--python", lab / "venv/bin/python", "--format", "json")
        return finding_in(json.loads(lab.cudatrace(*asked, env=env, wrapper=wrapper).stdout))

    ask.site = site
    return ask


def test_doctor_foresees_it_until_the_fix_is_pasted(lab, doctor):
    finding = doctor(OFF)
    assert finding["basis"] == "predicted" and "every start" in finding["headline"]
    assert "UV_COMPILE_BYTECODE" in words(finding)
    assert "every start" not in doctor(ON)["headline"]
    assert lab.run(["bash", "-c", commands(finding)[0]], OFF).returncode == 0
    assert doctor(OFF) is None

    os.utime(doctor.site / "torch/__init__.py", (1, 1))
    assert doctor(OFF), "bytecode is stale once its source has another time"


def test_doctor_sees_a_site_that_cannot_be_written(lab, doctor):
    seal(doctor.site)
    finding = doctor(ON, unprivileged([]))
    assert "cannot write" in finding["headline"]
    assert list(finding["fixes"][0]["env"]) == ["PYTHONPYCACHEPREFIX"]
