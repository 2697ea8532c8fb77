"""The last words and crashes of real interpreters, libraries and compilers."""

import pytest

from harness.endings import crash_libraries, on_disk, said
from harness.lab import events
from harness.paths import STACKS

RELEASES = ["3.8", "3.9", "3.10", "3.11", "3.12", "3.13", "3.13t", "3.14", "3.14t", "3.15"]


def python(stack):
    return STACKS / stack / "bin/python"


@pytest.mark.parametrize("release", RELEASES)
def test_a_crash_has_its_python_frames(lab, release):
    library = lab.library("libbad.so", "void fail(void) { *(volatile int *)0 = 1; }")
    script = f"import ctypes\ndef 読む():\n  yield ctypes.CDLL('{library}').fail()\nlist(読む())"
    trace = lab.preloaded([python(f"python-{release}"), lab.write("job.py", script)]).trace
    assert crash_libraries(trace)[0] == "libbad.so"
    frames = events(trace, "crash")[0]["frames"]
    assert [(frame["function"], frame["line"]) for frame in frames] == [
        ("読む", 3),
        ("<module>", 4),
    ]


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(
    "script",
    [
        "try: 1 / 0\nexcept Exception: raise OSError('one\\ntwo')",
        "x x",
        "import ctypes, faulthandler; faulthandler.enable(); ctypes.string_at(0)",
    ],
    ids=["chain", "syntax", "dump"],
)
def test_what_python_prints_is_kept_without_its_colours(lab, release, script):
    command = [python(f"python-{release}"), lab.write("job.py", script)]
    coloured = lab.preloaded(command, {"FORCE_COLOR": 1})
    plain = lab.run(command).stderr
    [text] = said(coloured.trace)
    assert text == plain or (text.startswith("Fatal") and text.count("\n") == plain.count("\n"))


@pytest.mark.parametrize(
    "setup",
    [
        "import rich.traceback; rich.traceback.install(show_locals=True)",
        "import loguru; divide = loguru.logger.catch(divide)",
    ],
    ids=["rich", "loguru"],
)
def test_a_dressed_traceback_is_kept_without_its_variables(lab, setup):
    script = f"def divide(text): return len(text) / 0\n{setup}\nword = 'can' + 'ary'\ndivide(word)"
    result = lab.preloaded([python("vllm"), lab.write("job.py", script)])
    [text] = said(result.trace)
    assert "job.py" in text and "ZeroDivisionError: division by zero" in text
    assert "canary" in result.stderr and "canary" not in on_disk(result.trace)


def test_an_error_of_c10_that_nothing_catches(lab):
    source = """void _ZN3c106detail14torchCheckFailEPKcS2_jS2_(char *, char *, int, char *);
        int main(void) { _ZN3c106detail14torchCheckFailEPKcS2_jS2_("f", "a.cpp", 1, "no luck"); }"""
    [c10] = (STACKS / "torch").glob("lib/*/site-packages/torch/lib/libc10.so")
    result = lab.preloaded([lab.program("program", source, needs=[c10], rpath=c10.parent)])
    [text] = said(result.trace)
    assert "'c10::Error'\n  what():  no luck\nException raised from f" in text
    assert crash_libraries(result.trace)[:1] != ["program"] and "libc10.so" in crash_libraries(
        result.trace
    )


def test_ptxas_is_heard_though_its_parent_swallows_the_output(lab):
    ptxas = next((STACKS / "torch").glob("lib/*/site-packages/triton/backends/nvidia/bin/ptxas"))
    source = lab.write("a.ptx", ".version 7.0\n.target sm_80\nnonsense\n")
    trace = lab.preloaded(["sh", "-c", '"$0" "$1" >/dev/null 2>&1', ptxas, source]).trace
    assert "Parsing error near 'nonsense'" in "".join(said(trace) + said(trace, unmarked=True))
