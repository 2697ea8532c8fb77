"""Slow starts for the tests: modules without bytecode, and compilers that leave keys behind."""

import base64
import hashlib
import pickle

from harness.paths import PYTHON
from harness.watched import SITE

# Python's own compiler runs the job's audit hook, which makes each module slow to compile at no
# cost in processor time. Nothing is slow once the modules have their bytecode.
SLOW_TO_COMPILE = """
import sys, time
sys.addaudithook(lambda event, args: event == "compile" and "/heavy/" in str(args[1])
                 and time.sleep({pause}))
sys.path.insert(0, {site!r})
import heavy
time.sleep(0.3)
"""


def importing_job(lab, seconds, *options, modules=8, python=PYTHON):
    """A job that spends this long on its modules' source, unless they have bytecode."""
    lab.write(f"{SITE}/heavy/__init__.py", "".join(f"from . import m{n}\n" for n in range(modules)))
    for number in range(modules):
        lab.write(f"{SITE}/heavy/m{number}.py", "")
    lab.write(f"{SITE}/heavy/for_another_python.py", "print 'no syntax of ours'")
    script = SLOW_TO_COMPILE.format(pause=seconds / (modules + 1), site=str(lab / SITE))
    return [python, *options, lab.write("job.py", script)]


def inductor_entry(**ingredients):
    """The bytes of an entry below fxgraph/, with the lines that Inductor puts there."""

    def line(name, value):
        digest = base64.b32encode(hashlib.sha256(value.encode()).digest())[:51].lower().decode()
        return f"[{digest}] {name}: {value}"

    usual = {"gm": "def forward(self, x): return x", "torch_version": "1"}
    return pickle.dumps([line(*each) for each in {**usual, **ingredients}.items()], protocol=4)
