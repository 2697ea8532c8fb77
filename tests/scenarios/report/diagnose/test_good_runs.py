"""What has changed since the same command last succeeded."""

import os
import time

import pytest

from harness.findings import commands, words
from harness.modules import Site

JOB = "from base import Model"


@pytest.fixture
def site(lab):
    site = Site(lab)
    site.install("base", "1.0", "class Model: pass")
    return site


def records(lab):
    return sorted((lab / "home/.local/state/cudatrace/good-runs").glob("*"))


def upgrade(site):
    site.remove("base")
    site.install("base", "2.0", "")


def test_the_users_own_code_is_right_if_it_ran_before_a_package_changed(site):
    assert site.run(JOB).ids == []
    upgrade(site)
    site.install("extra", "0.1", "")
    for _ in range(2):
        finding = site.run(JOB).only("package-mismatch")
    assert finding["headline"] == "train.py uses base.Model, which base 2.0 does not have"
    assert "from 1.0 to 2.0" in words(finding) and "0.1 was added" in words(finding)
    assert commands(finding)[0].endswith("pip install base==1.0")


def test_any_failure_in_a_changed_package_counts_while_the_script_is_as_it_was(site, lab):
    site.install("addon", "1.0", "import base\ndef go():\n assert hasattr(base, 'Model')", ["base"])
    site.run("import addon\naddon.go()")
    upgrade(site)
    finding = site.run("import addon\naddon.go()").only("package-mismatch")
    assert commands(finding)[0].endswith("base==1.0")
    os.utime(lab / "train.py", (time.time() + 5,) * 2)
    assert site.run("import addon\naddon.go()").ids == []


def test_another_command_has_no_past(site):
    site.run(JOB, "--small")
    upgrade(site)
    assert site.run(JOB, "--large").ids == []


def test_a_change_elsewhere_does_not_excuse_the_users_code(site):
    site.run(JOB)
    site.install("extra", "0.1", "")
    assert site.run("from base import Modle").ids == []


def test_a_package_that_was_removed_comes_back_whatever_its_name(site):
    site.install("vision-kit", "4.8", {"cv9/__init__.py": ""})
    site.run("import cv9")
    site.remove("vision-kit")
    site.remove("cv9")
    assert commands(site.run("import cv9").only("module-missing"))[0].endswith("vision-kit==4.8")


def test_a_record_is_private_holds_no_arguments_and_is_cleaned(site, lab):
    site.run(JOB, "--key=hunter2")
    [record] = records(lab)
    assert record.read_text() == '{"base":"1.0"}'
    assert not record.stat().st_mode & 0o077 and not record.parent.stat().st_mode & 0o077
    assert lab.cudatrace("clean").returncode == 0
    assert records(lab) == []


def test_the_records_are_bounded(site, lab):
    site.run(JOB)
    [own] = records(lab)
    for number in range(199):
        lab.write(own.parent / f"{number}.json", "{}")
    site.run(JOB, "again")
    assert len(records(lab)) == 200


def test_a_damaged_record_is_no_record(site, lab):
    site.run(JOB)
    records(lab)[0].write_text('{"base": ')
    upgrade(site)
    assert site.run(JOB).ids == []
