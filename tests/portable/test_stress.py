"""The long forms of tests/scenarios/preload/loader/test_threads.py."""

from harness.endings import said
from harness.paths import BUILD
from harness.probe import PROGRAMS, storm


def test_ten_thousand_forks_among_64_threads(lab):
    storm(lab, threads=64, forks=10_000, timeout=1800)


def test_thread_sanitizer_finds_no_race(lab):
    env = {"LD_PRELOAD": BUILD / "threads/lib/libcudatrace.so"}
    storm(lab, threads=64, forks=40, flags=["-fsanitize=thread"], env=env, timeout=1800)


def test_thread_sanitizer_finds_no_race_among_writers(lab):
    source = (PROGRAMS / "speaker.c").read_text()
    command = [
        lab.program("speaker", source, flags=["-fsanitize=thread", "-fno-builtin"]),
        "threads",
    ]
    traced = lab.preloaded(command, {"LD_PRELOAD": BUILD / "threads/lib/libcudatrace.so"})
    assert (traced.returncode, traced.stderr, len(said(traced.trace))) == (0, "", 160)
