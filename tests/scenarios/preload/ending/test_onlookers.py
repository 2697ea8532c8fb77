"""Terminals, core files, sanitizers and children see what they see untraced."""

import os
import pty
import re
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.endings import MESSAGE, said, same_as_untraced
from harness.isolation import unshared
from harness.lab import events
from harness.paths import LIBRARY, PYTHON
from harness.probe import PROGRAMS

MIXED = r"""
#include <stdio.h>
#include <unistd.h>
int main(void)
{
    printf("one %d\n", isatty(1));
    fprintf(stderr, "CUDA out of memory %d\n", isatty(2));
    printf("three %d", dup(0));
    return write(1, "four\n", 5) != 5;
}
"""


@pytest.mark.parametrize(
    ("channel", "expected"),
    [
        (pty.openpty, f"one 1\r\n{MESSAGE} 1\r\nfour\r\nthree 3"),
        (os.pipe, f"{MESSAGE} 0\nfour\none 0\nthree 3"),
    ],
    ids=["terminal", "pipe"],
)
def test_buffering_and_order(lab, channel, expected):
    program = lab.program("mixed", MIXED)
    for settings in {}, {"LD_PRELOAD": LIBRARY, "CUDATRACE_DIR": lab / "trace"}:
        ours, theirs = channel()
        env = lab.environment(settings)
        subprocess.run([program], stdin=theirs, stdout=theirs, stderr=theirs, env=env, check=True)
        seen = b""
        while len(seen) < len(expected):
            seen += os.read(ours, 1000)
        os.close(ours), os.close(theirs)
        assert seen.decode() == expected
    assert len(said(lab / "trace")) == 1


@pytest.mark.parametrize("way", ["segv", "give_up", "bad_call", "raised_again"])
def test_the_core_file_has_the_same_signal_and_stack(lab, crasher, way):
    hard = resource.getrlimit(resource.RLIMIT_CORE)[1]
    if hard == 0 or not re.fullmatch(
        r"core\S*\n", Path("/proc/sys/kernel/core_pattern").read_text()
    ):
        pytest.skip("this machine puts no core file in a program's folder")

    def core_of(run):
        run(
            [crasher, way],
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (hard, hard)),
        )
        [core] = lab.root.glob("core*")
        questions = [
            "-ex",
            "print $_siginfo.si_signo",
            "-ex",
            "print $_siginfo.si_code",
            "-ex",
            "bt",
        ]
        answer = lab.run(["gdb", "-nx", "-batch", *questions, crasher, core]).stdout
        core.unlink()
        return re.findall(r"^\$\d = (\S+)|^#\d+ +(?:0x\w+ in )?(\S+)", answer, re.MULTILINE)

    untraced = core_of(lab.run)
    assert ("", "main") in untraced
    assert core_of(lab.preloaded) == untraced


def test_an_ignored_signal_stays_ignored_through_exec(lab, crasher):
    traced = same_as_untraced(
        lab, ["sh", "-c", 'trap "" SEGV; "$0" looks; exec "$0" looks', crasher]
    )
    assert traced.stdout.startswith("1 ")


def test_a_containers_first_process_survives_a_signal_that_is_sent_to_it(lab):
    script = "import os; os.kill(1, 11); print('alive')"
    traced = same_as_untraced(lab, [*unshared("--pid", "--fork"), PYTHON, "-c", script])
    assert (traced.stdout, events(traced.trace, "crash")) == ("alive\n", [])


@pytest.mark.parametrize("sanitizer", ["address", "thread", "undefined"])
def test_a_sanitized_program_prints_the_same(lab, sanitizer):
    source = (PROGRAMS / "speaker.c").read_text()
    program = lab.program("speaker", source, flags=[f"-fsanitize={sanitizer}"])
    if lab.run([program]).returncode != 99:
        pytest.skip("this sanitizer does not start on this kernel")
    assert f"{MESSAGE} write\n" in said(same_as_untraced(lab, [program, "every_function"]).trace)


@pytest.mark.parametrize("flags", [[], ["-static-libasan"]], ids=["shared", "static"])
def test_address_sanitizer_reports_a_fault_itself(lab, flags):
    source = "int main(void) { return *(volatile int *)8; }"
    traced = lab.preloaded([lab.program("faulty", source, flags=["-fsanitize=address", *flags])])
    assert traced.returncode == 1 and "AddressSanitizer: SEGV" in traced.stderr


def test_javas_null_pointers_are_no_crash(lab):
    if not shutil.which("javac"):
        pytest.skip("no JDK is installed")
    source = """class Nulls { public static void main(String[] words) {
        try { int[] none = null; none[0]++; } catch (Exception e) { System.out.println("caught"); }
    } }"""
    traced = lab.preloaded([shutil.which("java"), "-Xcheck:jni", lab.write("Nulls.java", source)])
    assert (traced.stdout, events(traced.trace, "crash")) == ("caught\n", [])
