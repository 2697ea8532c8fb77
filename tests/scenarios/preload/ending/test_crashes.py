"""A crash is named by its library, and the program cannot tell that it is watched for one."""

from signal import SIGABRT, SIGBUS, SIGILL, SIGSEGV

import pytest

from harness.endings import crash_libraries, said, same_as_untraced
from harness.lab import events

CRASHES = {
    "segv": SIGSEGV,
    "bus": SIGBUS,
    "trap": SIGILL,
    "give_up": SIGABRT,
    "bad_call": SIGSEGV,
    "raised_again": SIGSEGV,
    "bad_call_raised_again": SIGSEGV,
    "overflow_raised_again": SIGSEGV,
    "many_threads": SIGSEGV,
}


@pytest.mark.parametrize("way", CRASHES)
def test_the_library_that_crashed_comes_first(lab, crasher, way):
    traced = lab.preloaded([crasher, way])
    assert traced.returncode == -CRASHES[way]
    assert events(traced.trace, "crash")[0]["signal"] == CRASHES[way]
    found = crash_libraries(traced.trace)
    assert (sorted(found, reverse=True) if "overflow" in way else found) == [
        "libfaults.so",
        "crasher",
    ]


def test_a_ruined_stack_does_not_change_the_signal(lab, crasher):
    traced = lab.preloaded([crasher, "smash"])
    assert (traced.returncode, crash_libraries(traced.trace)) == (-SIGABRT, ["libfaults.so"])


def test_a_crash_in_a_constructor_names_the_library_being_loaded(lab, crasher):
    lab.library("libeager.so", "__attribute__((constructor)) void start(void) { *(int *)8 = 1; }")
    assert crash_libraries(lab.preloaded([crasher, "in_constructor"]).trace)[0] == "libeager.so"


@pytest.mark.parametrize(
    ("way", "words"), [("assertion", "getpid() == 0"), ("heap", "double free")]
)
def test_what_glibc_says_as_it_aborts_is_heard(lab, crasher, way, words):
    traced = lab.preloaded([crasher, way], {"CUDATRACE_DIR": lab / "a/b"}, timeout=60)
    assert traced.returncode == -SIGABRT
    assert words in said(lab / "a/b", unmarked=True)[-1]


def test_a_signal_from_outside_blames_no_library(lab, crasher):
    traced = lab.preloaded([crasher, "sent_by_another"])
    assert (traced.returncode, crash_libraries(traced.trace)) == (-SIGSEGV, [])


@pytest.mark.parametrize("way", ["looks", "recovers"])
def test_the_program_sees_its_signals_as_untraced(lab, crasher, way):
    traced = same_as_untraced(lab, [crasher, way])
    assert traced.returncode == 0 and traced.stdout
    assert not traced.trace.exists()


def test_a_stack_overflow_still_ends_the_program(lab, crasher):
    assert lab.preloaded([crasher, "overflow"]).returncode == -SIGSEGV


def test_the_handlers_can_be_turned_off(lab, crasher):
    traced = lab.preloaded([crasher, "segv"], {"CUDATRACE_CRASH_HOOKS": "off"})
    assert traced.returncode == -SIGSEGV and not traced.trace.exists()
