"""What a log tells of its machine, and what --here adds to that."""

import pytest

from harness.findings import commands, needs_bare_machine, words
from harness.logs import why
from harness.paths import PYTHON

SITE = "/env/lib/python3.11/site-packages"
SMI = """| NVIDIA-SMI 470.82.01    Driver Version: 470.82.01    CUDA Version: 11.4     |
|   0  Tesla T4            Off  | 00000000:00:04.0 Off |                    0 |
"""
LISTS = {
    "pip list": "Package     Version\n----------- -------\ntorch       {}\ntorchvision {}\n",
    "pip freeze": "torch=={}\ntorchvision=={}\n",
    "conda list": "# Name  Version  Build  Channel\npytorch  {}  h1  a\ntorchvision  {}  h1  a\n",
    "collect_env": "PyTorch version: {}\n\n[pip3] torchvision=={}\n",
}


def traceback(error, *files):
    frames = "".join(f'  File "{SITE}/{file}", line 7, in <module>\n' for file in files)
    return f"Traceback (most recent call last):\n{frames}{error}\n"


OLD_DRIVER = traceback(
    "RuntimeError: CUDA driver version is insufficient for CUDA runtime version",
    "torch/cuda/__init__.py",
)


@pytest.mark.parametrize("name", LISTS)
def test_a_list_of_packages_shows_which_two_are_at_odds(lab, name):
    error = traceback(
        "RuntimeError: operator torchvision::nms does not exist",
        "torchvision/__init__.py",
        "torch/library.py",
    )
    report = why(lab, error + "\n" + LISTS[name].format("2.5.1", "0.19.0"))
    assert report["failure"]["package"]["version"] == "2.5.1"
    [finding] = report["findings"]
    assert finding["headline"] == "torchvision 0.19.0 needs torch==2.4.0, but 2.5.1 is installed"


@pytest.mark.parametrize(
    "told",
    [
        "CUDA used to build PyTorch: 12.4\nPyTorch version: 2.5.1\nNvidia driver version: 470.82\n",
        f"{SMI}torch==2.5.1+cu124\n",
    ],
)
def test_the_driver_and_the_build_decide_between_the_causes(lab, told):
    [undecided] = why(lab, OLD_DRIVER)["findings"]
    assert commands(undecided)[0] == "nvidia-smi" and "maybe: 3" in words(undecided)
    [finding] = why(lab, OLD_DRIVER, told)["findings"]
    assert "uses CUDA 12.4, but the driver runs CUDA 11.4" in finding["headline"]


def test_a_paste_that_names_the_build_of_torch_but_not_its_version(lab):
    error = traceback("AssertionError: Torch not compiled with CUDA enabled", "torch/__init__.py")
    [finding] = why(lab, "CUDA used to build PyTorch: None\n" + error)["findings"]
    assert finding["id"] == "cpu-build" and "(null)" not in str(finding)


def test_a_list_alone_is_no_fault(lab):
    report = why(lab, SMI + "torch==2.5.1+cu118\ntorchvision==0.19.0\n")
    assert (report["failure"], report["findings"]) == (None, [])


@needs_bare_machine
def test_only_here_looks_at_this_machine(lab):
    library = lab.library("home/cuda/lib64/libcudnn.so.8")
    env = {"CUDA_HOME": library.parents[1]}
    job = [PYTHON, "-c", "import ctypes; ctypes.CDLL('libcudnn.so.8')"]
    log = lab.run(job).stderr
    assert str(library.parent) not in str(why(lab, log, env=env))

    [finding] = why(lab, log, options=["--here"], env=env)["findings"]
    assert (finding["id"], finding["severity"]) == ("off-path", "error")
    assert lab.run(job, finding["fixes"][0]["env"]).returncode == 0

    redacted = why(lab, f"{log}in {lab / 'home'}\n", options=["--here", "--redact"], env=env)
    assert redacted["findings"][0]["id"] == "off-path" and str(lab / "home") not in str(redacted)
    assert redacted["failure"]["type"] == "OSError"


def test_here_examines_the_environment_that_the_traceback_shows(lab):
    lab.run([PYTHON, "-m", "venv", "--without-pip", "venv"])
    site = next((lab / "venv/lib").glob("python*/site-packages"))
    lab.write(site / "tool/__init__.py", "import needed\n")
    lab.write(site / "tool-1.5.dist-info/RECORD", "tool/__init__.py,,\n")
    lab.write(site / "tool-1.5.dist-info/METADATA", "Name: tool\nRequires-Dist: needed\n")
    log = lab.run(["venv/bin/python", "-c", "import tool"]).stderr
    report = why(lab, log, options=["--here"])
    assert report["failure"]["package"]["version"] == "1.5"
    assert f"{lab / 'venv/bin/python'} -m pip install" in commands(report["findings"][0])[0]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("RuntimeError: operator torchvision::nms does not exist", "release of PyTorch"),
        ("AttributeError: _ARRAY_API not found", "NumPy 1"),
        ("TypeError: Descriptors cannot be created directly.", "release of protobuf"),
        ("TypeError: Model.__init__() got an unexpected keyword argument 'fast'", "older or newer"),
    ],
)
def test_the_last_line_of_a_traceback_pasted_alone(lab, line, words):
    [finding] = why(lab, line + "\n")["findings"]
    assert finding["id"] == "package-mismatch" and words in str(finding)


@pytest.mark.parametrize(("source", "count"), [("import vision", 1), ("torch.ops.a.b()", 0)])
def test_an_operator_that_the_users_own_line_lacks(lab, source, count):
    log = (
        f'Traceback (most recent call last):\n  File "/x/a.py", line 1, in <module>\n    {source}\n'
    )
    assert len(why(lab, log + "RuntimeError: operator a::b does not exist\n")["findings"]) == count


@pytest.mark.parametrize(("function", "offered"), [("<module>", True), ("forward", False)])
def test_an_unexplained_import_is_sent_to_the_trials(lab, function, offered):
    frame = f'  File "{SITE}/addon/a.py", line 1, in {function}'
    log = lab.write("a.out", f"Traceback (most recent call last):\n{frame}\nValueError: odd\n")
    assert ("cudatrace fix --" in " ".join(lab.cudatrace("why", log).stdout.split())) == offered
