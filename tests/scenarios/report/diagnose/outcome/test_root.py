"""Which process's failure is the root of the job's, and what merely followed."""

import html
import signal
import textwrap

import pytest

from harness.findings import Diagnosed

PYTHON = "/usr/bin/python3"


def job(lab, code, **files):
    for name, text in {"job": code, **files}.items():
        lab.write(f"{name}.py", textwrap.dedent(text))
    return Diagnosed(lab, [PYTHON, "job.py"])


def root(run):
    failure = run.report["failure"]
    return failure["type"], failure["message"]


def test_a_bug_in_the_users_code_is_called_that(lab):
    run = job(lab, "def step(size):\n    return 1 / size\nstep(0)\n")
    failure = run.report["failure"]
    assert (failure["kind"], *root(run)) == ("exception", "ZeroDivisionError", "division by zero")
    assert failure["frames"][-1] == {"file": str(lab / "job.py"), "line": 2, "function": "step"}
    assert (failure["own_code"], failure["package"], failure["rank"]) == (True, None, None)
    assert run.ids == []
    assert lab.cudatrace("report", run.result.trace).returncode == 0
    assert run.text.splitlines()[0].endswith("failed in your own code")
    assert run.text.splitlines()[2:4] == [
        "ended by ZeroDivisionError: division by zero",
        "  in       job.py, line 2, in step",
    ]


def test_an_error_in_a_packages_compiled_code_is_not_called_the_users(lab):
    run = job(lab, "exec(compile('raise ValueError(1)', 'sklearn/tree/_tree.pyx', 'exec'))")
    assert run.report["failure"]["own_code"] is False
    assert "own code" not in run.text
    assert run.text.splitlines()[3:5] == [
        "  in       sklearn/tree/_tree.pyx, line 1",
        "  from     job.py, line 1",
    ]


@pytest.mark.parametrize(
    ("line", "ids"),
    [
        ("pickle.loads(SAVED)", ["model-unsupported"]),
        ("pickle._Unpickler(io.BytesIO(SAVED)).load()", ["model-unsupported"]),
        ("import json.core", []),
    ],
)
def test_a_module_that_only_a_pickle_names(lab, line, ids):
    lab.write("saved", "cjson.core\nArray\n.")
    run = job(lab, f"import io, pickle\nSAVED = open('saved', 'rb').read()\n{line}")
    assert root(run)[0] == "ModuleNotFoundError"
    assert run.ids == ids
    assert ("pickled under another release" in " ".join(run.text.split())) == bool(ids)


def test_a_stack_that_overflows_gets_the_setting_that_shows_the_line(lab):
    code = """
        import resource, sys
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        sys.setrecursionlimit(10**7)
        class Model:
            def __getattr__(self, name): return self.inner.size
        Model().size
    """
    run = job(lab, code)
    assert "run it again with PYTHONFAULTHANDLER=1" in " ".join(run.text.split())
    again = Diagnosed(lab, run.command, {"PYTHONFAULTHANDLER": "1"})
    assert "job.py, line 6, in __getattr__" in again.text
    assert "PYTHONFAULTHANDLER" not in again.text


def test_the_bare_library_gives_the_same_failure(lab):
    run = job(lab, "raise KeyError('size')")
    bare = lab.report(lab.preloaded(run.command).trace)["failure"]
    assert {**bare, "pid": 0} == {**run.report["failure"], "pid": 0}


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_every_format_tells_what_ended_the_job(lab, form):
    run = job(lab, "raise ValueError('no <b>such</b> ```size\\x07')")
    report = lab.cudatrace("report", "--format", form, run.result.trace).stdout
    assert "ValueError: no <b>such</b>" in (html.unescape(report) if form == "html" else report)
    assert form != "html" or "<b>such" not in report
    assert "\x07" not in report
    assert "no problem found" not in report


def test_a_job_that_went_on_and_ended_well_has_no_failure(lab):
    run = job(lab, "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()")
    assert (run.report["failure"], run.ids) == (None, [])
    assert "no problem found" in run.text


def test_a_traceback_that_the_job_got_past_is_not_its_failure(lab):
    caught = "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()\n"
    assert root(job(lab, caught + "raise KeyError('late')")) == ("KeyError", "'late'")
    assert root(job(lab, caught + "import sqlite3, sys\nsys.exit(3)")) == (None, "exit status 3")


HANDLED = """import os, sys, time, traceback
try: 1 / 0
except Exception: traceback.print_exc()
"""
STEPS = "for step in range(100): print(step, flush=True)\n"


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        ("sys.exit(1)", (None, "exit status 1")),
        ("sys.exit('no such model')", (None, "no such model")),
        ("os.abort()", ("SIGABRT", "Aborted")),
        ("os.kill(os.getpid(), 15)", ("SIGTERM", "Terminated")),
    ],
)
def test_a_job_that_wrote_on_after_a_traceback_got_past_it(lab, end, expected):
    assert root(job(lab, HANDLED + STEPS + end)) == expected


def test_an_uncaught_exception_stands_whatever_exit_handlers_write(lab):
    run = job(lab, f"import atexit\natexit.register(exec, {STEPS!r})\n1 / 0")
    assert (root(run)[0], run.report["failure"]["basis"]) == ("ZeroDivisionError", "measured")


def test_a_handled_traceback_long_before_the_end_is_only_a_guess(lab):
    run = job(lab, HANDLED + "time.sleep(3.1); sys.exit(1)")
    assert (root(run)[0], run.report["failure"]["basis"]) == ("ZeroDivisionError", "inferred")


def test_a_threads_exception_is_shown_beside_a_silent_exit(lab):
    run = job(lab, "import sys, threading\nthreading.Thread(target=lambda: 1 / 0).start()\nexit(1)")
    assert root(run) == (None, "exit status 1")
    assert "earlier  ZeroDivisionError" in run.text and "no error message" not in run.text


REFUSAL = "[12/31/2026-10:00:00] [TRT] [E] 1: Serialization failed. Magic tag does not match"


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.parametrize("end", ["None.create_context()", "raise RuntimeError('no engine')"])
def test_an_error_that_a_library_only_printed_is_shown_with_the_exception(lab, stream, end):
    run = job(lab, f"import sys\nprint({REFUSAL!r}, file=sys.{stream}, flush=True)\n{end}")
    assert root(run)[0] in ("AttributeError", "RuntimeError")
    assert "printed  Serialization failed. Magic tag does not match" in run.text
    assert (run.report["failure"]["own_code"], run.ids) == (False, [])


@pytest.mark.parametrize("end", ["{}['size']", STEPS + "None.size"])
def test_a_printed_error_that_cannot_be_the_reason_is_left_out(lab, end):
    run = job(lab, f"import sys\nprint({REFUSAL!r}, file=sys.stderr, flush=True)\n{end}")
    assert run.report["failure"]["own_code"] and "Magic tag" not in run.text


def test_a_message_that_no_finding_explains_keeps_its_own_advice(lab):
    lines = ["That is not deterministic. " * 14 + "Set WORKSPACE=8.", *"abcd", "Or use strict=0."]
    message = "\n".join(lines)
    text = " ".join(job(lab, f"raise RuntimeError({message!r})").text.split())
    assert "Set WORKSPACE=8." in text and "Or use strict=0." in text


def test_a_task_that_nobody_awaited_is_no_root(lab):
    code = """
        import asyncio
        async def fail(): 1 / 0
        async def main():
            global task
            task = asyncio.create_task(fail())
            await asyncio.sleep(0.01)
            raise KeyError(7)
        asyncio.run(main())
    """
    assert root(job(lab, code)) == ("KeyError", "7")


def test_a_slip_in_a_handler_shows_what_it_hid(lab):
    run = job(lab, "try: raise ValueError('bad shard')\nfinally: writer.close()")
    assert root(run)[0] == "NameError" and "handling ValueError: bad shard" in run.text


@pytest.mark.parametrize("code", ["{}['num_gpus']", "gpu_id", "object().use_cuda"])
def test_the_users_own_names_say_nothing_about_the_gpu(lab, code):
    assert job(lab, code).report["failure"]["own_code"]


def test_tee_only_passes_a_traceback_on(lab):
    run = Diagnosed(lab, ["bash", "-o", "pipefail", "-c", f"{PYTHON} -c 1/0 2>&1 | tee log"])
    assert f"process  {run.report['failure']['pid']}, python3" in run.text
    assert "also" not in run.text


@pytest.mark.parametrize("rest", ["2>&1 | tee log", "| cat", "; echo done"])
def test_a_death_that_a_script_hides_is_the_jobs_failure(lab, rest):
    run = Diagnosed(lab, ["bash", "-c", f"{PYTHON} {lab.write('job.py', '{}[7]')} {rest}"])
    assert (root(run), run.ids) == (("KeyError", "7"), [])
    assert "The script exited with 0 all the same" in run.text and "no problem" not in run.text


def test_a_death_that_a_script_file_hides_is_explained_in_full(lab):
    lab.write("job.py", "import ctypes\nctypes.CDLL('libgone.so.1')")
    script = lab.write("job.sh", f"#!/bin/sh\n{PYTHON} job.py 2>&1 | tee log\n")
    script.chmod(0o755)
    assert "libgone.so.1" in Diagnosed(lab, [script]).only("library-missing")["headline"]


def test_a_script_that_recovers_has_not_failed(lab):
    lab.write("first.py", "import sqlite3\n{}[7]")
    lab.write("second.py", "import sqlite3")
    run = Diagnosed(lab, ["bash", "-c", f"{PYTHON} first.py || {PYTHON} second.py; echo done"])
    assert (run.report["failure"], run.ids) == (None, [])


def test_workers_of_a_script_without_a_main_guard(lab):
    code = """
        import multiprocessing
        worker = multiprocessing.get_context("spawn").Process(target=print)
        worker.start(), worker.join(), exit(worker.exitcode)
        """
    assert "__main__" in job(lab, code).only("rank-setup")["fixes"][0]["summary"]


@pytest.mark.parametrize(("status", "basis"), [("child.wait()", "measured"), ("3", "inferred")])
def test_a_parent_may_have_killed_its_child_itself(lab, status, basis):
    start = "import subprocess\nchild = subprocess.Popen(['sleep', '60'])\n"
    run = job(lab, f"{start}child.kill(), child.wait(), exit({status})")
    assert (root(run)[0], run.report["failure"]["basis"]) == ("SIGKILL", basis)


def test_a_worker_whose_pipe_was_closed_is_no_root(lab):
    code = """
        import multiprocessing
        ours, theirs = multiprocessing.Pipe()
        worker = multiprocessing.get_context("fork").Process(
            target=lambda: (ours.close(), theirs.recv()))
        worker.start()
        try: raise RuntimeError("no data")
        finally: ours.close(), worker.join()
    """
    assert root(job(lab, code)) == ("RuntimeError", "no data")


@pytest.mark.parametrize("start", ["-u job.py", "-m job"])
def test_a_python_is_named_after_what_it_runs(lab, start):
    lab.write("job.py", "1 / 0")
    run = Diagnosed(lab, ["bash", "-c", f"{PYTHON} {start}; exit $?"])
    assert f"process  {run.report['failure']['pid']}, job" in run.text


def test_an_executors_quotes_are_no_part_of_the_message(lab):
    code = "import concurrent.futures as c\nc.ProcessPoolExecutor(1).submit(divmod, 1, 0).result()"
    assert "\n" not in root(job(lab, code))[1]


def test_a_silent_exit_is_no_all_clear(lab):
    run = Diagnosed(lab, ["sh", "-c", "exit 3"])
    assert (run.report["failure"]["kind"], *root(run)) == ("exit", None, "exit status 3")
    assert "cause unknown" in run.text
    assert "found" not in run.text.splitlines()[0]


def test_a_last_message_stands_for_a_program_without_tracebacks(lab):
    run = job(lab, "import sys\nsys.exit('the data folder is empty')")
    assert (run.report["failure"]["kind"], *root(run)) == (
        "message",
        None,
        "the data folder is empty",
    )


@pytest.mark.parametrize(
    ("outer", "expected"),
    [
        ("raise RuntimeError('could not set up') from error", "KeyError"),
        ("raise RuntimeError(f'could not set up: {error}')", "KeyError"),
        ("raise ValueError('the size is wrong') from error", "ValueError"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_of_a_chain_the_one_that_tells_most_counts(lab, outer, expected):
    run = job(lab, f"try: {{}}['batch size']\nexcept KeyError as error: {outer}")
    assert root(run)[0] == expected


WORKERS = """
    import multiprocessing, os, signal, sys, time, traceback
    def work():
        {work}
    if __name__ == "__main__":
        worker = multiprocessing.get_context({method!r}).Process(target=work)
        worker.start()
        worker.join()
        {then}
"""
LOGS_AND_RETURNS = """try: raise ValueError("bad shape")
        except ValueError:
            for line in traceback.format_exc().splitlines():
                print(f"(Core pid={os.getpid()}) ERROR 01-02 03:04:05 [core.py:7] {line}")"""
SEE_ABOVE = "raise RuntimeError('Engine core initialization failed. See root cause above.')"


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("work", ["raise ValueError('bad shape')", LOGS_AND_RETURNS])
@pytest.mark.parametrize("then", [SEE_ABOVE, "raise RuntimeError('a worker died')", "sys.exit(1)"])
def test_a_workers_exception_is_the_root_of_its_parents(lab, method, work, then):
    run = job(lab, WORKERS.format(method=method, work=work, then=then))
    failure = run.report["failure"]
    assert root(run) == ("ValueError", "bad shape")
    assert [each["pid"] for each in failure["followed"]] == [run.report["processes"][0]["pid"]]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_that_was_killed_is_the_root_of_a_wrapper(lab, method):
    work = "os.kill(os.getpid(), signal.SIGKILL)"
    run = job(lab, WORKERS.format(method=method, work=work, then=SEE_ABOVE))
    assert (run.report["failure"]["kind"], root(run)[0]) == ("signal", "SIGKILL")


def test_a_wrapper_with_nothing_beneath_says_so(lab):
    run = job(lab, SEE_ABOVE)
    assert root(run)[0] == "RuntimeError"
    assert not run.report["failure"]["own_code"]
    assert "only says that something else failed" in run.text


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("raise RuntimeError('no data')", "RuntimeError"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ],
)
def test_a_probe_that_failed_is_no_root(lab, then, expected):
    probe = f"subprocess.run([{PYTHON!r}, '-c', 'import absent'], capture_output=True)"
    run = job(lab, f"import subprocess\n{probe}\n{then}")
    assert (root(run)[0], run.ids, run.report["failure"]["followed"]) == (expected, [], [])


def test_a_child_that_its_parent_stopped_is_no_root(lab):
    run = job(lab, "import subprocess\nsubprocess.run(['sleep', '60'], timeout=0.2)")
    assert root(run)[0] == "subprocess.TimeoutExpired"


@pytest.mark.parametrize(
    "script",
    [
        "{0}",
        "{0}; exit $?",
        "{0}; status=$?; /bin/true; exit $status",
        "/bin/false; ({0}) || exit 2",
        "alias absent 2>/dev/null; {0}; exit $?",
    ],
)
def test_a_shell_passes_on_the_failure_of_what_it_ran(lab, script):
    run = Diagnosed(lab, ["bash", "-c", script.format(f"{PYTHON} -c 'raise KeyError(7)'")])
    assert root(run) == ("KeyError", "7")


RANKS = """
    import os, subprocess, sys
    ranks = [
        subprocess.Popen([sys.executable, "rank.py"], env={**os.environ, "RANK": str(rank)})
        for rank in range(3)
    ]
    sys.exit(max(rank.wait() for rank in ranks))
"""
# Rank 2's complaint is printed before rank 1's traceback, as happens when rank 1 closes its sockets
# on the way out.
RANK = """
    import os, time
    rank = int(os.environ["RANK"])
    time.sleep([0.6, 0.3, 0][rank])
    if rank == 1:
        raise ValueError("bad shard")
    raise RuntimeError("[pair.cc:534] Connection closed by peer [127.0.0.1]:4711")
"""


def test_of_many_ranks_the_cause_goes_before_what_followed(lab):
    run = job(lab, RANKS, rank=RANK)
    failure = run.report["failure"]
    assert (*root(run), failure["rank"]) == ("ValueError", "bad shard", 1)
    assert sorted(each["rank"] for each in failure["followed"] if each["type"]) == [0, 2]
    assert "then     rank 2 and 1 more: RuntimeError" in run.text


def test_a_ranks_complaint_goes_before_its_launchers_when_no_rank_gave_a_cause(lab):
    launcher = """
        import subprocess, sys
        subprocess.run([sys.executable, "rank.py"], check=True)
    """
    complaint = "Timed out waiting 4000ms for recv operation to complete"
    run = job(lab, launcher, rank=f"raise RuntimeError({complaint!r})")
    assert root(run) == ("RuntimeError", complaint)


def test_of_restarts_the_last_episode_counts(lab):
    first, second = (f"{PYTHON} -c 'raise {kind}(1)'" for kind in ("KeyError", "IndexError"))
    assert root(Diagnosed(lab, ["bash", "-c", f"{first} || {second}; exit $?"]))[0] == "IndexError"


def test_an_interrupt_is_no_bug(lab):
    run = job(lab, "import os, signal\nos.kill(os.getpid(), signal.SIGINT)\nsignal.pause()")
    assert run.result.returncode in (-signal.SIGINT, 128 + signal.SIGINT)
    assert (root(run)[0], run.report["failure"]["own_code"]) == ("KeyboardInterrupt", False)
    assert "stopped from outside" in run.text


def test_words_before_an_abort_are_its_reason(lab):
    code = "#include <assert.h>\nint main(int count, char **words) { assert(count == 9); }"
    run = Diagnosed(lab, [lab.program("bin/checks", code)])
    assert "count == 9" in run.report["failure"]["message"]


def test_a_workers_exception_that_its_pool_raises_again_keeps_its_place(lab):
    code = """
        import multiprocessing
        def work(key):
            return {}[key]
        multiprocessing.get_context("fork").Pool(1).map(work, ["label"])
    """
    failure = job(lab, code).report["failure"]
    assert (failure["frames"][-1]["function"], failure["own_code"]) == ("work", True)


@pytest.mark.parametrize(
    "prefix", ["F0131 12:00:00.336900   30680", "2026-01-31 12:00:00.336900: F"]
)
def test_a_fatal_log_line_counts_for_more_than_the_traceback_before_it(lab, prefix):
    run = job(
        lab,
        f"""
        import logging, os
        def plugin():
            try: raise RuntimeError("Unable to load the profiler")
            except RuntimeError: logging.exception("the plugin is left out")
        plugin()
        os.write(2, b"{prefix} flags.cc:234] Unknown flag: --fast\\n")
        os._exit(1)
        """,
    )
    assert root(run) == (None, "Unknown flag: --fast")
