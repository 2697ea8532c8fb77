"""Moves a job into the private copy when a script or a launcher starts the original Python.

It runs in the user's Python, of any release from 3.7, and then lets their own sitecustomize run.
"""

import os
import sys


def relay() -> None:
    root = os.environ.get("CUDATRACE_TRIAL_ROOT", "")
    prefix = os.environ.get("CUDATRACE_TRIAL_PREFIX", "")
    if os.path.realpath(sys.prefix) != prefix:
        return
    with open("/proc/self/cmdline", "rb") as file:
        words = [os.fsdecode(word) for word in file.read().split(b"\0")[:-1]]
    for index, word in enumerate(words):
        folder = os.path.realpath(os.path.dirname(word))
        if folder.startswith(prefix + "/") and os.path.exists(root + folder):
            words[index] = os.path.join(root + folder, os.path.basename(word))
    words[0] = os.environ["CUDATRACE_TRIAL_PYTHON"]
    os.execv(words[0], words)


def give_way() -> None:
    here = os.path.dirname(__file__)
    sys.path[:] = [folder for folder in sys.path if folder != here]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own


relay()
give_way()
