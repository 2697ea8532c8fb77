"""The ways in which Python itself lays out a failure, and what must be read from each."""

from harness.logs import FORMS, why

START = """import faulthandler, multiprocessing, os, threading, warnings
def load(*_):
    raise OSError("gone")
"""

# The script, and the root's type and innermost line.
FAILURES = {
    "plain": ("load()", "OSError", 3),
    "cause": ("try: load()\nexcept OSError as e: raise RuntimeError(e) from e", "OSError", 3),
    "context": ("try: load()\nexcept OSError: {}[1]", "KeyError", 5),
    "pool": ("multiprocessing.get_context('fork').Pool(1).map(load, [1])", "OSError", 3),
    "worker": (
        "p = multiprocessing.get_context('fork').Process(target=load); p.start(); p.join()\n"
        "raise RuntimeError('a worker died')",
        "OSError",
        3,
    ),
    "passed": (
        "warnings.warn('old'); type('A', (), {'__del__': load})()\n"
        "t = threading.Thread(target=load); t.start(); t.join()\n1 / 0",
        "ZeroDivisionError",
        6,
    ),
    "syntax": ("load(", "SyntaxError", None),
    "note": ("e = KeyError(1); e.__notes__ = ['in layer 3']; raise e", "KeyError", 4),
    "dump": (
        "faulthandler.enable(); threading.Timer(9, load).start(); os.kill(os.getpid(), 11)",
        "SIGSEGV",
        4,
    ),
    "group": (
        "import sys\ntry: load()\nexcept OSError as e: error = e\n"
        "raise ExceptionGroup('all', [error, KeyError()]) "
        "if sys.version_info >= (3, 11) else error",
        "OSError",
        3,
    ),
}


def assert_is_read(lab, python, name):
    script, kind, line = FAILURES[name]
    job = lab.write("job.py", f"{START}{script}\n")
    text = lab.run([python, job], {"FORCE_COLOR": 1}).stderr
    for form in FORMS.values():
        failure = why(lab, form(text))["failure"]
        assert failure["type"] == kind, form(text)
        assert failure["frames"][-1]["file"] == str(job), form(text)
        assert line in (None, failure["frames"][-1]["line"]), form(text)
