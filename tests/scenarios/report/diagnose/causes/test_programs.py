"""A program that cannot be started, or that wants a launcher."""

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


@pytest.mark.parametrize(
    ("name", "has_torch"), [("LOCAL_RANK", True), ("RANK", True), ("WORLD_SIZE", False)]
)
def test_torchrun_is_given_as_a_command_only_where_it_is_installed(lab, name, has_torch):
    site = Site(lab)
    site.install("torch" if has_torch else "addon", "2.5.1", "")
    finding = site.run(f"import os\nos.environ['{name}']").only("rank-setup")
    assert ["torch.distributed.run" in line for line in commands(finding)] == [True] * has_torch


def test_a_script_that_has_a_launcher_is_not_told_to_get_one(lab):
    assert Site(lab).run("import os\nos.environ['LOCAL_RANK']", env={"WORLD_SIZE": 2}).alarms == []


def test_a_key_of_the_users_own_data_needs_no_launcher(lab):
    run = Site(lab).run("{}['RANK']")
    assert run.alarms == [] and run.report["failure"]["own_code"]


def starts(lab, arguments):
    site = Site(lab)
    site.install("addon", "1.0", f"import subprocess\ndef go(): subprocess.run({arguments})")
    return site, lambda: site.run("import addon\naddon.go()")


def test_a_program_that_is_nowhere_is_named_and_no_package_is_guessed(lab):
    _, run = starts(lab, "['transcode9']")
    finding = run().only("program-missing")
    assert "transcode9" in finding["headline"] and commands(finding) == []


def test_a_program_of_an_environment_that_is_not_activated(lab):
    site, run = starts(lab, "['transcode9']")
    lab.write(site.python.with_name("transcode9"), "#!/bin/sh\n").chmod(0o755)
    failed = run()
    assert failed.paste(commands(failed.only("program-missing"))[0]).returncode == 0


def test_a_script_that_is_there_is_not_called_absent(lab):
    tool = lab.write("tool", "#!/old/env/bin/python\n")
    tool.chmod(0o755)
    _, run = starts(lab, f"['{tool}']")
    assert "/old/env/bin/python" in run().only("program-missing")["headline"]


def test_a_folder_to_start_in_is_no_program(lab):
    _, run = starts(lab, "['true'], cwd='/no/such/folder'")
    failed = run()
    assert failed.alarms == [] and "releases" not in failed.text
