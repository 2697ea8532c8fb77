import os
import re

import pytest

from harness.findings import Diagnosed, needs_bare_machine
from harness.layouts import CUDA_11_0, DRIVER_STARTER, library_path, toolkit
from harness.paths import LIBRARY, PYTHON, ROOT


def printed_command(text, label):
    """The command under a fix, as a user would copy it from the screen."""
    return re.search(
        rf"^  {label} .*?\n +((?:export|cudatrace|mkdir) .*?[^\\])\n", text + "\n", re.M | re.S
    )[1]


def test_a_healthy_run_is_a_short_table(lab):
    folder = toolkit(lab, "cuda/lib64", CUDA_11_0)
    run = Diagnosed(
        lab,
        [lab.program("app", DRIVER_STARTER), "libcublas.so.11", "libm.so.6"],
        library_path(folder, driver=True),
    )
    heading, _, _, blas, driver, *_ = run.text.splitlines()
    assert heading.endswith("no problem found") and run.ids == []
    assert blas.split(maxsplit=2) == [
        "libcublas.so.11",
        "11.2.0.252",
        "toolkit, CUDA 11.0, by LD_LIBRARY_PATH",
    ]
    assert "libcuda.so.1" in driver and "libm" not in run.text.split("\n", 1)[1]
    assert lab.cudatrace("report", run.result.trace).returncode == 0


@needs_bare_machine
@pytest.mark.parametrize(
    "name", ["a b", "it's $(touch x) `y`", "\x1b[2J\nnew\u202e", os.fsdecode(b"caf\xe9"), "\uef80"]
)
def test_paths_stay_text_and_the_printed_fix_works(lab, name):
    library = lab.library(f"{name}/libcudnn.so.8")
    run = Diagnosed(lab, [lab.opener(), "libcudnn.so.8"], {}, "--search", library.parent)
    assert lab.cudatrace("report", run.result.trace).returncode == 1
    assert all(line.isprintable() for line in run.text.splitlines())
    assert run.paste(printed_command(run.text, "fix")).returncode == 0
    assert not (lab / "x").exists()


def test_bytes_that_are_not_utf_8_can_be_had_back_from_the_json(lab):
    library = lab.library(os.fsdecode(b"caf\xe9\xee\xbe\x80\xc3\xa9/libx.so"))
    path = lab.report(lab.preloaded([lab.opener(), library]).trace)["loads"][-1]["path"]
    raw = b"".join(
        bytes([ord(c) - 0xEF00]) if 0xEF80 <= ord(c) <= 0xEFFF else c.encode() for c in path
    )
    assert raw == os.fsencode(library)


@needs_bare_machine
@pytest.mark.parametrize(
    ("runtime", "start"), [("libcudart.so.11", "mkdir"), ("libcudart.so.11.0", "export")]
)
def test_redirects_are_listed_with_a_way_to_keep_them(lab, runtime, start):
    names = [runtime, "libcudnn.so.8"]
    run = Diagnosed(
        lab, [lab.opener(), *names], {}, "--fix", "--search", toolkit(lab, "moved", CUDA_11_0)
    )
    assert [redirect["name"] for redirect in run.report["redirects"]] == names
    command = printed_command(run.text, "keep")
    assert command.startswith(start) and run.paste(command).stdout == run.result.stdout


def test_no_setting_is_offered_for_a_redirect_that_none_could_replace(lab):
    opener = lab.opener(rpath=lab.library("own/libcudnn.so.8").parent)
    redirect = f"libcudnn.so.8={lab.library('other/libcudnn.so.8')}"
    fix = Diagnosed(lab, [opener, "libcudnn.so.8"], {}, "--redirect", redirect).report[
        "permanent_fix"
    ]
    assert "command" not in fix and "built in" in fix["summary"]


def test_verbose_shows_each_search(lab):
    folders = (
        lab.folder("first"),
        toolkit(lab, "second", CUDA_11_0),
        toolkit(lab, "third", CUDA_11_0),
    )
    trace = lab.launched([lab.opener(), "libcudnn.so.8"], env=library_path(*folders)).trace
    text = " ".join(lab.cudatrace("report", trace, "-v").stdout.split())
    assert re.search(
        "first: not there .*second: has 8.9.7, taken .*third: has 8.9.7, but comes too late", text
    )


def test_every_finding_has_a_page_a_row_in_the_manual_and_tests(lab):
    ids = re.findall(r"^([a-z-]+) ", lab.cudatrace("explain").stdout, re.M)
    files = {file.stem: file.read_text() for file in ROOT.glob("report/diagnose/rules/**/*.c")}
    assert sorted(ids) == sorted(
        name.replace("_", "-")
        for name, code in files.items()
        if f"struct rule rule_{name} =" in code
    )
    tests = "".join(file.read_text() for file in ROOT.glob("tests/scenarios/**/test_*.py"))
    for name in ids:
        page = lab.cudatrace("explain", name).stdout
        assert page.startswith(f"{name}: ") and len(page.split("\n\n", 1)[1].split()) > 40
        assert max(map(len, page.splitlines())) <= 80
        assert f"| `{name}` |" in (ROOT / "docs/findings.md").read_text()
        assert f'"{name}"' in tests


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Usage: cudatrace COMMAND"),
        (["python", "train.py"], "cudatrace run -- python"),
        (["run"], "needs -- COMMAND"),
        (["explain", "nothing"], "no finding 'nothing'"),
        (["report", "--format", "xml"], "no format is called 'xml'"),
        (["report", "--search", "nowhere"], "nowhere: there is no such folder"),
        (["path", "extra"], "did not expect 'extra'"),
    ],
)
def test_a_mistake_on_the_command_line(lab, arguments, message):
    result = lab.cudatrace(*arguments)
    assert result.returncode == 2 and message in result.stderr


def test_path_and_version(lab):
    assert lab.cudatrace("path").stdout == f"{LIBRARY}\n"
    assert re.fullmatch(r"cudatrace \d+\.\d+\.\d+\n", lab.cudatrace("--version").stdout)


def test_the_heading_names_the_program_that_a_wrapper_became(lab):
    shim = f"import ctypes, os; os.execv('{lab.opener()}', ['opener', 'libm.so.6'])"
    trace = lab.preloaded([PYTHON, "-c", shim]).trace
    assert lab.cudatrace("report", trace).stdout.startswith("cudatrace: opener libm.so.6 (exit 0, ")
