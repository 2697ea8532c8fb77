"""What reads as a failure is kept whole. Ordinary output and secrets never reach the disk."""

import re
import shutil
import subprocess

import pytest

from harness.endings import MESSAGE, crash_libraries, on_disk, said, same_as_untraced
from harness.lab import events
from harness.paths import PYTHON

CHATTER = """
import atexit, logging, os, sys, threading, traceback
def chatter():
    print("canary"), print("  canary"), print("canary", file=sys.stderr)
chatter(), atexit.register(chatter)
"""


def run_python(lab, script, *options, env=None):
    job = lab.write("job.py", CHATTER + script)
    traced = same_as_untraced(lab, [PYTHON, *options, job], env)
    assert "canary" not in on_disk(traced.trace)
    return traced


def without_chatter(text):
    return re.sub(r" *canary\n", "", text)


UNCAUGHT = {
    "several lines": "raise ValueError('one\\n\\ntwo\\n  three')",
    "no message": "raise MemoryError",
    "chain": "try: {}[1]\nexcept KeyError as error: raise OSError('a\\nb') from error",
    "cause with no frames": "raise OSError('b') from KeyError('a')",
    "group": "try: 1 / 0\nexcept Exception as error: raise ExceptionGroup('g', [error, OSError()])",
}


@pytest.mark.parametrize("options", [[], ["-u"]], ids=["buffered", "unbuffered"])
@pytest.mark.parametrize("case", UNCAUGHT)
def test_a_traceback_is_kept_whole_and_alone(lab, case, options):
    traced = run_python(lab, UNCAUGHT[case], *options)
    assert said(traced.trace) == [without_chatter(traced.stderr)]


def test_a_threads_traceback_keeps_the_line_that_says_so(lab):
    traced = run_python(
        lab, "(thread := threading.Thread(target=lambda: 1 / 0)).start(); thread.join()"
    )
    assert said(traced.trace) == [without_chatter(traced.stderr)]
    assert said(traced.trace)[0].startswith("Exception in thread")


@pytest.mark.parametrize("source", ["x x", "if 1:\npass", "if 1:\n\tpass\n        pass"])
def test_a_syntax_error_has_no_heading(lab, source):
    traced = lab.preloaded([PYTHON, lab.write("job.py", source)])
    assert said(traced.trace) == [traced.stderr]


@pytest.mark.parametrize("options", [[], ["-u"]], ids=["buffered", "unbuffered"])
@pytest.mark.parametrize(
    "call", ["traceback.print_exc(file=sys.stdout)", "print(traceback.format_exc())"]
)
def test_prints_after_a_traceback_on_stdout_are_not_its_message(lab, call, options):
    traced = run_python(lab, f"try: 1 / 0\nexcept Exception: {call}\nchatter()", *options)
    [text] = said(traced.trace)
    assert text.rstrip().endswith("ZeroDivisionError: division by zero")


def test_a_message_that_is_logged_to_stdout_keeps_its_lines(lab):
    script = "logging.basicConfig(stream=sys.stdout)\ntry: raise OSError('one\\ntwo')\n"
    [text] = said(run_python(lab, script + "except OSError: logging.exception('canary')").trace)
    assert text.startswith("Traceback") and text.endswith("OSError: one\ntwo\n")


def test_a_workers_log_on_stdout_with_a_coloured_prefix(lab):
    script = r"""
try: raise ValueError("one\ntwo")
except ValueError:
    for i, line in enumerate(traceback.format_exc().splitlines()):
        print(f"\033[1;36m(Worker pid=7)\033[0m ERROR 03:04:{8 + i} [a.py:5] {line}", flush=True)
print("\033[1;36m(Worker pid=7)\033[0m INFO canary", flush=True)
os.kill(os.getpid(), 9)"""
    [text] = said(run_python(lab, script).trace)
    lines = [
        line.partition("(Worker pid=7) ERROR ")[2].partition("] ")[2] for line in text.splitlines()
    ]
    assert lines[0].startswith("Traceback") and lines[-2:] == ["ValueError: one", "two"]


@pytest.mark.parametrize(
    "start", ["\\rcanary 50%|###   |", "\\rcanary" * 9000], ids=["short", "long"]
)
def test_an_unfinished_line_is_no_prefix(lab, start):
    traced = run_python(lab, f"text = (\n'{start}'); sys.stderr.write(text)\n1 / 0")
    assert said(traced.trace)[0].startswith("Traceback")


def test_a_long_traceback_keeps_its_ends(lab):
    script = """
def a(n): return b(n)
def b(n):
    if n: return a(n - 1)
    raise ValueError("\\n".join(f"line {i}" for i in range(100000)))
a(450)"""
    [text] = said(run_python(lab, script).trace)
    assert len(text) < 70000 and text.count("[...]") == 2
    assert "a(450)" in text and "ValueError: line 0\nline 1\n" in text and text.endswith("99999\n")


def test_after_many_handled_tracebacks_the_last_survives_a_kill(lab):
    script = """
for i in range(5000):
    try: raise ValueError(i)
    except ValueError: traceback.print_exc()
os.kill(os.getpid(), 9)"""
    traced = run_python(lab, script)
    numbers = [int(text.split()[-1]) for text in said(traced.trace)]
    # The last 32 kB are sure to stay, and an event's length varies with the pid and the path.
    assert numbers[:100] == list(range(100)) and numbers[-50:] == list(range(4950, 5000))
    assert len(on_disk(traced.trace)) < 300_000


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_of_multiprocessing(lab, method):
    script = f"""
import multiprocessing, operator
if __name__ == "__main__":
    child = multiprocessing.get_context("{method}").Process(target=operator.truediv, args=(1, 0))
    child.start(), child.join()
else: atexit.unregister(chatter)"""
    traced = run_python(lab, script)
    [text] = said(traced.trace)
    assert text.startswith("Process ") and text.endswith("division by zero\n")
    child = events(traced.trace, "said")[0]["pid"]
    assert [end["status"] for end in events(traced.trace, "exit") if end["pid"] == child] == [1]


@pytest.mark.parametrize("options", [[], ["-X", "faulthandler"]], ids=["plain", "faulthandler"])
def test_a_crash_has_its_library_and_its_threads_python_frames(lab, options):
    library = lab.library("libbad.so", "void fail(void) { *(volatile int *)0 = 1; }")
    script = f"import ctypes\ndef wörk():\n  ctypes.CDLL('{library}').fail()\n"
    job = lab.write("job.py", CHATTER + script + "threading.Thread(target=wörk).start()")
    traced = lab.preloaded([PYTHON, *options, job])
    assert crash_libraries(traced.trace)[0] == "libbad.so"
    frames = events(traced.trace, "crash")[0]["frames"]
    assert frames[0] == {"file": str(job), "function": "wörk", "line": 8}
    assert said(traced.trace) == [without_chatter(traced.stderr)] * bool(options)
    assert "canary" not in on_disk(traced.trace)
    assert lab.report(traced.trace)["failure"]["library"] == str(library)


def test_a_healthy_job_leaves_nothing_of_what_it_said(lab):
    script = "print('error: canary', file=sys.stderr)\n"
    script += "print('Traceback (most recent call last): canary')"
    assert events(run_python(lab, script).trace, "said") == []


def test_a_reason_given_to_exit_is_kept_though_a_traceback_came_before(lab):
    script = "try: 1 / 0\nexcept Exception: traceback.print_exc()\n"
    script += "for step in range(100): print('mean error: 0.3 canary', flush=True)\n"
    script += "atexit.unregister(chatter); sys.exit('no such model')"
    assert said(run_python(lab, script).trace, unmarked=True) == ["no such model\n"]


@pytest.mark.parametrize(
    "script",
    [
        "try: 1 / 0\nexcept Exception: logging.exception(''); chatter()",
        "sys.stderr.write('\\rcanary 50%|###   |')",
        "print('INFO canary', file=sys.stderr)",
        "import warnings; warnings.warn('canary')",
        "print('Error: canary' + '\\n' * 30); print('INFO', file=sys.stderr)",
        "for step in range(100): print(step, flush=True)",
        """os.write(2, b'Traceback (most recent call last):\\n  File "a", line 1\\n'); chatter()
os.write(2, b'  canary\\nOSError\\n')""",
    ],
    ids=[
        "after a traceback",
        "progress",
        "log",
        "warning",
        "old error",
        "old line",
        "in a traceback",
    ],
)
def test_ordinary_output_is_no_reason_for_an_exit(lab, script):
    traced = run_python(lab, f"atexit.unregister(chatter)\n{script}\nsys.exit(1)")
    assert said(traced.trace, unmarked=True) == []


SECRETS = {
    "given": ("s3cr3t-given", "{}"),
    "set later": ("s3cr3t-later", "{}"),
    "line of a key": ("s3cr3t second line", "{}"),
    "url": ("me:s3cr3t@x", "https://{}@host/path"),
    "url with a slash": ("me:s3/cr3t/s3cr3t", "https://{}@host/ http://host:80/a@b"),
    "curl": ("s3cr3t", "curl -u me:{0} ['--user', 'me:{0}'] python -u a.py docker -u 10:1000"),
    "setting": ("s3cr3t", "password: {0} hf_token: '{0}' InvalidPassword: wrong one"),
    "query": ("s3cr3t", "https://host/?a=1&X-Amz-Signature={}&b=2"),
    "shape": ("s3cr3t" * 6, "hf_{} hf_hub_download_with_a_long_name"),
    "header": ("s3cr3t.s3cr3t.s3", "Authorization: Bearer {}"),
    "other header": ("s3cr3t", "X-Api-Key: {} Unexpected token: comma"),
    "generated": ("s3cr3t" * 3, "login(key='{0}'), token {0}, key='layer1'"),
    "source": ("s3cr3t word", 'login(password = "{}")'),
    "dictionary": ("s3cr3t", "{{'api_key': '{}', 'key': 'weight'}}"),
    "command": ("s3cr3t", "['serve', '--api-key', '{}'] --max-tokens 4096 TOKENIZERS=false"),
}


def test_secrets_go_and_the_rest_stays(lab):
    message = "\n".join(form.format(secret) for secret, form in SECRETS.values())
    env = {"HF_TOKEN": "s3cr3t-given", "SSH_PRIVATE_KEY": "first line\ns3cr3t second line"}
    env |= {"TOKENIZERS_PARALLELISM": "false", "MAX_TOKENS": 4096, "HF_TOKEN_PATH": "/path"}
    script = "del os.environ['HF_TOKEN']; os.environ['PGPASSWORD'] = 's3cr3t-later'\n"
    traced = run_python(lab, f"{script}message = {message!r}\nraise OSError(message)", env=env)
    assert "s3cr3t" not in on_disk(traced.trace)
    assert said(traced.trace)[0].endswith(
        "\n".join(form.format("***") for _, form in SECRETS.values()) + "\n"
    )


def test_an_uncaught_exception_of_cpp(lab):
    source = """#include <iostream>
        int main() { std::cerr << "canary" << std::endl; std::cout << "%s" << ' ' << 2 << std::endl;
                     throw std::runtime_error("one\\ntwo"); }"""
    lab.run(["g++", "-o", "thrower", lab.write("a.cpp", source % MESSAGE)], check=True)
    traced = same_as_untraced(lab, [lab / "thrower"])
    assert said(traced.trace) == [f"{MESSAGE} 2\n", without_chatter(traced.stderr)]


def test_a_panic_of_rust(lab):
    if not shutil.which("rustc"):
        pytest.skip("Rust is not installed")
    source = lab.write("a.rs", 'fn main() { eprintln!("canary"); panic!("no {}", "device"); }')
    subprocess.run(["rustc", "-o", lab / "panics", source], check=True)
    [text] = said(lab.preloaded([lab / "panics"]).trace)
    assert re.match(r"thread 'main'.* panicked at .*\nno device\n", text)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("int main(void) { return x; }", "undeclared"),
        ("int f(); int main() { f(); }", "undefined reference"),
    ],
)
def test_a_compiler_is_heard_though_its_parent_swallows_the_output(lab, source, words):
    traced = lab.preloaded(["sh", "-c", 'gcc "$0" >/dev/null 2>&1', lab.write("a.c", source)])
    assert words in "".join(said(traced.trace, unmarked=True))


def test_bash(lab):
    traced = same_as_untraced(lab, ["bash", "-c", "echo canary; echo canary >&2; absent; exit"])
    assert said(traced.trace, unmarked=True) == [without_chatter(traced.stderr)]


def test_a_killed_worker_has_its_ending_in_the_report(lab):
    worker = "import ctypes, os; os.kill(os.getpid(), 9)"
    traced = lab.preloaded(["sh", "-c", '"$0" -c "$1"; exit 1', PYTHON, worker])
    failure = lab.report(traced.trace)["failure"]
    [killed] = events(traced.trace, "killed")
    assert (failure["kind"], failure["type"], failure["pid"]) == (
        "signal",
        "SIGKILL",
        killed["child"],
    )
