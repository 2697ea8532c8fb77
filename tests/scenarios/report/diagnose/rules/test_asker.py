"""Who is named as wanting a library that was loaded through ctypes."""

import pytest

from harness.findings import Diagnosed, words
from harness.layouts import Environment

LOAD = "import ctypes\nctypes.CDLL('libnowhere.so.4')\n"


@pytest.mark.parametrize(
    ("code", "asker"),
    [
        ("import sound", "sound 1.2"),
        (LOAD, "the program"),
        (f"exec(compile({LOAD!r}, 'cupy_backends/cuda/_softlink.pyx', 'exec'))", "CuPy 13.6.0"),
    ],
)
def test_it_is_the_code_that_called_ctypes(lab, code, asker):
    venv = Environment(lab)
    venv.package("sound", "1.2", [lab.write(venv.site / "sound.py", LOAD)])
    venv.package("cupy-cuda12x", "13.6.0")
    run = Diagnosed(lab, [venv.python, lab.write("train.py", code)])
    assert f"libnowhere.so.4, by {asker}, through ctypes" in words(run.only("library-missing"))
