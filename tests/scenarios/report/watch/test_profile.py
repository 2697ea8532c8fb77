"""`run` on live Python jobs. A held span lasts a second at least."""

import json

import pytest

from harness.watched import SITE, compiler_seconds, profile_rows, python_job, saved_events


def profiled(lab, script, *options):
    result = lab.launched(python_job(lab, script), *options)
    assert result.returncode == 0, result.stderr
    return lab.report(result.trace), result


def held(report):
    """Without Python's own start, and the moments between the spans."""
    rows = profile_rows(report)
    return {row for row in rows if rows[row] >= 0.9 and row[0] != "other" and row[1] != "site"}


def test_each_activity_is_named_and_the_rows_add_up_to_the_run(lab):
    lab.write(f"{SITE}/outer/__init__.py", "import inner")
    lab.write(f"{SITE}/inner.py", "from hold import hold; hold()")
    script = "import outer; cuda_init(hold); extension(lambda: baton(hold)); triton(hold)"
    report, result = profiled(lab, script)
    assert held(report) >= {
        ("import", "inner"),
        ("gpu-start", "torch.cuda.init"),
        ("wait", "lock file"),
        ("compile", "triton"),
    }
    assert profile_rows(report).get(("import", "outer"), 0) < 0.9
    [end] = saved_events(result.trace, "watch_end")
    assert sum(profile_rows(report).values()) == pytest.approx(end["t"] / 1e9, abs=0.05)
    assert report["jit"]["seconds"] == pytest.approx(profile_rows(report)["compile", "triton"])
    assert "where the" in result.stderr


def test_the_outermost_compiler_gets_what_is_inside_it(lab):
    lab.write(f"{SITE}/late.py", "from hold import hold; hold()")
    report, _ = profiled(lab, "torch_compile(lambda: triton(lambda: __import__('late')))")
    assert list(compiler_seconds(report)) == ["torch.compile"]
    assert ("import", "late") not in profile_rows(report)


def test_a_compile_in_a_thread_of_a_worker_is_seen(lab):
    script = """
    if os.fork() == 0:
        threading.Thread(target=xla, args=[hold]).start()
    else:
        assert os.wait()[1] == 0
    """
    assert ("compile", "xla") in held(profiled(lab, script)[0])


def test_no_profile_reads_nothing(lab):
    report, result = profiled(lab, "triton(lambda: time.sleep(0.3))", "--no-profile")
    assert (report["profile"], report["jit"]["seconds"]) == (None, 0)
    assert saved_events(result.trace, "watch") == []


def test_a_job_without_python_has_no_profile(lab):
    assert lab.report(lab.launched(["sleep", "0.2"]).trace)["profile"] is None


def test_the_timelines_draw_the_spans_and_diff_compares_them(lab):
    _, slow = profiled(lab, "triton(lambda: (hold(), time.sleep(0.5)))")
    events = json.loads(lab.cudatrace("report", slow.trace, "--format", "perfetto").stdout)
    drawn = [event["dur"] for event in events["traceEvents"] if event["name"] == "compile triton"]
    assert len(drawn) == 2 and min(drawn) > 1e6
    assert '"compile triton"' in lab.cudatrace("report", slow.trace, "--format", "html").stdout

    _, quick = profiled(lab, "time.sleep(0.2)")
    answer = json.loads(lab.cudatrace("diff", quick.trace, slow.trace, "--format", "json").stdout)
    rows = [(row["name"], row["a"]) for row in answer["differences"] if row["kind"] == "profile"]
    assert ("compile triton", None) in rows
