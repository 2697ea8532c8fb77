"""Real programs fail, and `why` reads what they printed."""

import subprocess
import sys

import pytest

from harness.logs import FORMS, why
from harness.paths import FIXTURES, PYTHON
from harness.python_failures import FAILURES, assert_is_read


def output(lab, script):
    return lab.run(["bash", "-c", f"exec 2>&1; {script}; true"]).stdout


@pytest.mark.parametrize("name", FAILURES)
def test_pythons_own(lab, name):
    assert_is_read(lab, PYTHON, name)


@pytest.mark.parametrize("name", ["rich", "ipython"])
def test_tracebacks_that_other_programs_lay_out(lab, name):
    """The files are what those two printed."""
    for form in FORMS.values():
        failure = why(lab, form((FIXTURES / f"logs/{name}.log").read_text()))["failure"]
        assert (failure["type"], failure["message"][:7]) == ("KeyError", "'large'")
        file = "/tmp/app/model_with_a_rather_long_name.py"
        assert failure["frames"][-1] == {"file": file, "line": 3, "function": "build"}


@pytest.mark.parametrize("style", ["long", "short", "native"])
def test_pytest(lab, style):
    lab.write("test_it.py", "def load():\n    raise OSError('gone')\ndef test_it():\n    load()\n")
    text = lab.run([sys.executable, "-m", "pytest", f"--tb={style}", "test_it.py"]).stdout
    failure = why(lab, text)["failure"]
    assert (failure["type"], failure["message"].splitlines()[0]) == ("OSError", "gone")
    assert [frame["line"] for frame in failure["frames"][-2:]] == [4, 2]


def test_an_exception_of_cxx_and_not_the_abort_after_it(lab):
    source = '#include <stdexcept>\nint main() { throw std::range_error("too far"); }'
    subprocess.run(["g++", "-xc++", "-", "-o", lab / "app"], input=source.encode(), check=True)
    failure = why(lab, output(lab, "./app"))["failure"]
    assert (failure["type"], failure["message"]) == ("std::range_error", "too far")
    assert failure["followed"] == []


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("assert(argc == 9);", "message", "Assertion `argc == 9' failed"),
        ("raise(SIGSEGV);", "signal", "Segmentation fault"),
        ("raise(SIGKILL);", "signal", "Killed"),
    ],
)
def test_deaths_of_c(lab, body, kind, words):
    head = "#include <assert.h>\n#include <signal.h>\n"
    lab.program("app", head + "int main(int argc, char **argv) {" + body + "}")
    failure = why(lab, output(lab, "./app"))["failure"]
    assert failure["kind"] == kind and words in failure["message"]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("int main() { first x; second y; }", "first"),
        ("#include <Python.h>", "Python.h: No such file"),
        ("int lost(); int main() { lost(); }", "undefined reference to `lost'"),
    ],
)
def test_a_compilers_first_error_under_make(lab, source, words):
    lab.write("app.c", source + "\n")
    text = output(lab, "make app CFLAGS=-fdiagnostics-color=always")
    assert words in why(lab, text)["failure"]["message"]


def test_the_loader(lab):
    library = lab.library("libcublas.so.11")
    lab.opener("app", needs=[library])
    report = why(lab, output(lab, "./app"))
    assert "libcublas.so.11: cannot open" in report["failure"]["message"]
    assert [finding["id"] for finding in report["findings"]] == ["library-missing"]
