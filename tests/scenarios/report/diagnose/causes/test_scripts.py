"""A script that a shell cannot start, or that wants a launcher."""

import pytest

from harness.findings import Diagnosed, commands, summaries
from harness.modules import Site


def started_by_shell(lab, text):
    lab.write("env/bin/tool", "").write_bytes(text)
    (lab / "env/bin/tool").chmod(0o755)
    return Diagnosed(lab, ["bash", lab.write("run.sh", f"{lab / 'env/bin/tool'} || exit")])


def test_the_interpreter_that_is_gone_is_named(lab):
    beside = lab.write("env/bin/python", "")
    finding = started_by_shell(lab, b"#!/old/env/bin/python\n").only("broken-file")
    assert "/old/env/bin/python" in finding["headline"] and finding["basis"] == "measured"
    assert str(beside) in summaries(finding)[0]


def test_windows_line_endings_are_converted(lab):
    run = started_by_shell(lab, b"#!/bin/sh\r\necho started\r\n")
    assert run.paste(commands(run.only("broken-file"))[0]).returncode == 0
    assert lab.run(run.command).stdout == "started\n"


@pytest.mark.parametrize("has_torch", [True, False])
def test_torchrun_is_given_as_a_command_only_where_it_is_installed(lab, has_torch):
    site = Site(lab)
    site.install("torch" if has_torch else "addon", "2.5.1", "")
    finding = site.run("import os\nos.environ['LOCAL_RANK']").only("rank-setup")
    assert ["torch.distributed.run" in line for line in commands(finding)] == [True] * has_torch


def test_a_script_that_has_a_launcher_is_not_told_to_get_one(lab):
    assert Site(lab).run("import os\nos.environ['LOCAL_RANK']", env={"WORLD_SIZE": 2}).alarms == []
