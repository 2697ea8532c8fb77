"""Reads the last words and the crash out of a raw trace."""

from pathlib import Path

from harness.lab import events

MESSAGE = "CUDA out of memory"  # a row of the table of messages


def said(trace, unmarked=False):
    """The texts of one kind, each with its parts joined."""
    texts = {}
    for event in events(trace, "said"):
        if event.get("unmarked", False) == unmarked:
            key = event["pid"], event["id"]
            texts[key] = texts.get(key, "") + event["text"]
    return list(texts.values())


def on_disk(trace):
    return "".join(file.read_text() for file in Path(trace).glob("*"))


def crash_libraries(trace):
    """The names of the files on the one crashed stack, without those of glibc."""
    [crash] = events(trace, "crash")
    names = [Path(path).name for path in crash.get("libraries", [])]
    return [name for name in names if not name.startswith(("libc.", "libc-", "libpthread", "ld-"))]


def same_as_untraced(lab, command, env=None, **options):
    untraced, traced = lab.run(command, env, **options), lab.preloaded(command, env, **options)
    assert (traced.returncode, traced.stdout, traced.stderr) == (
        untraced.returncode,
        untraced.stdout,
        untraced.stderr,
    )
    return traced
