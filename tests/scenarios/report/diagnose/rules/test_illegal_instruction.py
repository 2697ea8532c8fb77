import pytest

from harness.findings import Diagnosed, words
from harness.paths import PYTHON

TRAP = (
    "#include <signal.h>\n__attribute__((constructor)) static void start(void) { raise(SIGILL); }"
)


@pytest.mark.parametrize("shell", [False, True])
def test_a_library_that_dies_as_it_loads(lab, shell):
    library = lab.library("_pywrap.so", TRAP)
    command = (
        ["sh", "-c", f"{lab.opener()} {library}; exit $?"] if shell else [lab.opener(), library]
    )
    run = Diagnosed(lab, command).on_machine(processor="Atom C2750", instructions=["sse4_2"])
    finding = run.only("illegal-instruction")
    assert (finding["libraries"], finding["basis"]) == ([str(library)], "inferred")
    assert "Atom C2750" in words(finding)
    assert run.report["loads"][-1]["outcome"] == "unfinished"


def test_quiet_about_a_signal_outside_any_load(lab):
    code = (
        "#include <dlfcn.h>\n#include <signal.h>\n"
        'int main(void) { dlopen("libm.so.6", 2); raise(SIGILL); }'
    )
    run = Diagnosed(lab, [lab.program("app", code)])
    assert run.ids == [] and run.report["failure"]["type"] == "SIGILL"


def test_the_bare_library_sees_the_signal_too(lab):
    result = lab.preloaded([lab.opener(), lab.library("_pywrap.so", TRAP)])
    assert [finding["id"] for finding in lab.report(result.trace)["findings"]] == [
        "illegal-instruction"
    ]


def test_without_the_signal_the_cause_is_unknown(lab):
    command = [lab.opener(), lab.library("_pywrap.so", TRAP)]
    result = lab.preloaded(command, {"CUDATRACE_CRASH_HOOKS": "off"})
    [finding] = lab.report(result.trace)["findings"]
    assert finding["id"] == "load-failed" and "unknown" in finding["headline"]


def test_a_python_module_that_dies_in_its_own_start(lab):
    module = lab.library(
        "fast.so", "#include <signal.h>\nvoid PyInit_fast(void) { raise(SIGILL); }"
    )
    finding = Diagnosed(lab, [PYTHON, "-c", "import fast"]).only("illegal-instruction")
    assert finding["libraries"] == [str(module)]


def test_a_start_up_dependency(lab):
    app = lab.program(
        "app", "int main(void) {}", needs=[lab.library("libfast.so", TRAP)], runpath="$ORIGIN"
    )
    assert Diagnosed(lab, [app]).only("illegal-instruction")["libraries"] == []
