"""Each way of writing is heard, and does what it does untraced."""

import signal

import pytest

from harness.endings import MESSAGE, said, same_as_untraced
from harness.lab import events
from harness.paths import LIBRARY
from harness.probe import PROGRAMS

SOURCE = (PROGRAMS / "speaker.c").read_text()


@pytest.fixture(scope="module")
def speaker(workshop):
    return workshop.program("bin/speaker", SOURCE, flags=["-fno-builtin"])


@pytest.mark.parametrize("flags", [["-fno-builtin"], ["-O2", "-D_FORTIFY_SOURCE=2"]], ids=str)
def test_every_function_is_heard_once_and_prints_the_same(lab, flags):
    traced = same_as_untraced(lab, [lab.program("speaker", SOURCE, flags=flags), "every_function"])
    lines = (traced.stdout + traced.stderr).splitlines(keepends=True)
    assert len(lines) == 20
    assert sorted(said(traced.trace)) == sorted(line for line in lines if MESSAGE in line)
    assert events(traced.trace, "process")[0]["heard"]


def test_other_files_and_failed_writes_are_not_heard(lab, speaker):
    assert not same_as_untraced(lab, [speaker, "elsewhere"]).trace.exists()


def test_of_a_short_write_only_what_was_taken_is_heard(lab, speaker):
    traced = same_as_untraced(lab, [speaker, "short_write"])
    assert (traced.stdout, said(traced.trace)) == ("1\n", [f"{MESSAGE} taken\n"])


def test_threads_lose_no_line_and_tear_none(lab, speaker):
    traced = lab.preloaded([speaker, "threads"])
    expected = {f"{MESSAGE} {thread} {i}\n" for thread in range(8) for i in range(0, 2000, 100)}
    assert sorted(said(traced.trace)) == sorted(expected)


@pytest.mark.parametrize("way", ["cancellation", "interrupted", "jumped_out_of"])
def test_it_goes_on_listening_after_a_writer_was_disturbed(lab, speaker, way):
    traced = lab.preloaded([speaker, way], timeout=60)
    assert (traced.returncode, said(traced.trace)) == (0, [f"{MESSAGE}\n"])


def test_forks_beside_busy_threads_are_heard_and_their_status_is_known(lab, speaker):
    traced = lab.preloaded([speaker, "forks"], timeout=60)
    assert said(traced.trace) == [f"{MESSAGE}\n"] * 50
    assert [event["status"] for event in events(traced.trace, "exit")] == [3] * 50
    assert said(traced.trace, unmarked=True) == []


def test_a_child_of_vfork_leaves_its_parent_alone(lab, speaker):
    traced = same_as_untraced(lab, [speaker, "child_of_vfork"])
    assert len(events(traced.trace, "process")) == 1
    assert said(traced.trace, unmarked=True) == [traced.stderr]
    assert [event["status"] for event in events(traced.trace, "exit")] == [2]


def test_the_smallest_thread_can_say_a_traceback(lab, speaker):
    traced = same_as_untraced(lab, [speaker, "small_thread"])
    assert said(traced.trace) == [traced.stderr]


def test_little_of_a_handlers_own_stack_is_used(lab, speaker):
    traced = lab.preloaded([speaker, "handlers_stack"])
    assert len(said(traced.trace)) == 1
    assert int(traced.stdout) < 2048


def test_a_first_write_leaves_the_loaders_error_pending(lab, speaker):
    assert "libabsent" in same_as_untraced(lab, [speaker, "loader_error"]).stdout


def test_calls_before_our_constructor_pass_through(lab):
    early = r"""#include <signal.h>
        #include <stdio.h>
        #include <sys/wait.h>
        __attribute__((constructor)) static void start(void)
        { printf("%d %d\n", signal(SIGBUS, SIG_IGN) == SIG_DFL, wait(NULL)); }"""
    main = "#include <signal.h>\nint main(void) { return raise(SIGBUS); }"
    program = lab.program(
        "program", main, needs=[lab.library("libearly.so", early)], rpath="$ORIGIN"
    )
    traced = same_as_untraced(lab, [program])
    assert (traced.returncode, traced.stdout) == (0, "1 -1\n")


WRAPPER = r"""
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>
static ssize_t next(int file, const void *bytes, size_t count)
{
    return ((__typeof__(write) *)dlsym(RTLD_NEXT, "write"))(file, bytes, count);
}
ssize_t write(int file, const void *bytes, size_t count)
{
    return next(1, "<write>", 7), next(file, bytes, count);
}
int dprintf(int file, const char *format, ...) { return next(1, "<dprintf>", 9); }
int vfprintf(FILE *stream, const char *format, __gnuc_va_list values) { return next(1, "<v>", 3); }
"""


@pytest.mark.parametrize("order", [1, -1])
def test_another_tool_gets_the_calls_that_it_gets_untraced(lab, speaker, order):
    wrapper, command = lab.library("libwrapper.so", WRAPPER), [speaker, "every_function"]
    untraced = lab.run(command, {"LD_PRELOAD": wrapper})
    traced = lab.preloaded(command, {"LD_PRELOAD": ":".join(map(str, [LIBRARY, wrapper][::order]))})
    assert untraced.stdout.startswith("<write><dprintf><v>CUDA")
    assert (traced.stdout, traced.stderr) == (untraced.stdout, untraced.stderr)
    assert f"{MESSAGE} write\n" in said(traced.trace)


def test_listening_can_be_turned_off(lab, speaker):
    traced = lab.preloaded([speaker, "loader_error"], {"CUDATRACE_LAST_WORDS": "off"})
    assert said(traced.trace) == []
    assert "heard" not in events(traced.trace, "process")[0]


@pytest.mark.parametrize("function", ["exit", "_exit", "_Exit", "quick_exit"])
def test_each_way_to_exit_gives_the_status_and_the_last_line(lab, function):
    source = f"""#include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(void) {{ fputs("earlier\\nno such model", stderr); {function}(256 + 7); }}"""
    traced = same_as_untraced(lab, [lab.program("program", source)])
    assert said(traced.trace, unmarked=True) == ["no such model\n"]
    assert [event["status"] for event in events(traced.trace, "exit")] == [7]


WAITER = r"""
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    for (char **word = argv + 1; *word; word++) {
        int status = 0;
        siginfo_t details = {0};
        pid_t child = fork();
        if (child == 0)
            _exit(raise(atoi(*word)));
        printf("%d %d %d\n", (WAIT) > 0, status, details.si_status);
    }
}
"""
WAITS = ["wait(NULL)", "waitpid(child, &status, 0)", "wait3(&status, 0, NULL)"]
WAITS += ["wait4(-1, &status, 0, NULL)", "waitid(P_PID, child, &details, WEXITED)"]


@pytest.mark.parametrize("call", WAITS)
def test_each_wait_tells_of_a_killed_child_and_of_no_other(lab, call):
    program = lab.program("waiter", WAITER, flags=[f"-DWAIT={call}"])
    traced = same_as_untraced(lab, [program, 0, int(signal.SIGPIPE), 9])
    assert [event["signal"] for event in events(traced.trace, "killed")] == [9]


def test_many_children_of_one_signal_leave_room_for_another(lab):
    program = lab.program("waiter", WAITER, flags=[f"-DWAIT={WAITS[0]}"])
    traced = lab.preloaded([program, *[15] * 220, 9])
    assert [event["signal"] for event in events(traced.trace, "killed")] == [15] * 200 + [9]
