"""--redact on what a failed job leaves: its scripts, last words, addresses and caches."""

import json

import pytest

from harness.layouts import Environment
from harness.outputs import FORMATS, leaks, outputs, verdicts
from harness.written_job import Member, job_write

LIBRARY = """
def fetch(place, *others):
    raise OSError(f"cannot reach {place} in time")
def call(function):
    function()
"""


def redacted(lab, trace, *canaries):
    """The redacted report, once it is shown to be the same report with no canary in it."""
    assert {canary for _, canary in leaks(outputs(lab, trace, formats=["json"])[0], *canaries)} == {
        *canaries
    }
    texts, saved = outputs(lab, trace, "--redact")
    assert not leaks(texts, *canaries)
    plain, report = lab.report(trace), json.loads(texts["json"])
    assert verdicts(report) == verdicts(plain)
    assert outline(report["failure"]) == outline(plain["failure"])
    assert lab.report(saved)["failure"] == report["failure"]
    again = lab.report(saved, "--redact")
    assert (verdicts(again), outline(again["failure"])) == (
        verdicts(plain),
        outline(plain["failure"]),
    )
    return report


def outline(failure):
    return failure and (
        [failure[name] for name in ("kind", "pid", "rank", "basis", "own_code")],
        [frame["line"] for frame in failure["frames"]],
        (failure["package"] or {}).get("name"),
        len(failure["followed"]),
    )


@pytest.fixture
def job(lab):
    """Runs a script in a project that has its environment inside it."""
    venv = Environment(lab, "zorblax project/.venv")
    venv.package("fetcher", "1.0", [lab.write(venv.site / "fetcher/__init__.py", LIBRARY)])

    def run(code, *arguments):
        lab.write("zorblax project/wibble.py", f"import fetcher, sys\n{code}\n")
        command = ["env", "-C", "zorblax project", venv.python, "wibble.py", *arguments]
        return lab.launched(command).trace

    return run


def test_the_users_script_functions_source_and_message_go(lab, job):
    trace = job(
        "class FrobnitzError(Exception): pass\n"
        "def grault():\n"
        "    raise FrobnitzError(f'invalid customer Plugh, {sys.argv[1]!r}')  # thud\n"
        "fetcher.call(grault)",
        "xyzzy",
    )
    canaries = ["zorblax", "wibble", "frobnitz", "grault", "plugh", "xyzzy", "thud"]
    frames = redacted(lab, trace, *canaries)["failure"]["frames"]
    assert frames[0]["function"] == "<module>" and frames[0]["file"].endswith(".py")
    assert frames[1]["function"] == "call"
    assert frames[1]["file"].endswith("/site-packages/fetcher/__init__.py")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("{}['plu' + 'gh']", "'name"),
        ("int('plu' + 'gh')", "invalid literal for int() with base 10: 'name"),
        ("open('/srv/plu' + 'gh/rows.csv')", "[Errno 2] No such file or directory: '/srv/name"),
        ("exec('def plu' + 'gh(x): 0'); vars()['plu' + 'gh']()", "name"),
        ("sys.exit('no licence for Plu' + 'gh')", "no name"),
    ],
)
def test_values_in_the_users_own_errors_go(lab, job, code, message):
    assert redacted(lab, job(code), "plugh")["failure"]["message"].startswith(message)


@pytest.mark.parametrize(
    ("place", "canary"),
    [
        ("10.77.3.41:29500", "10.77"),
        ("[fd00:77::41]:29500", "fd00"),
        ("(plugh7, 29500)", "plugh"),
        ("db.plugh.example", "plugh"),
        ("ann@plugh.org", "plugh"),
        ("s3://plugh/weights.pt", "plugh"),
        ("https://huggingface.co/plugh/net?x=plugh", "plugh"),
        ("/srv/plugh data/weights.pt", "plugh"),
        ("~/plugh/weights", "plugh"),
        ("plugh/weights.safetensors", "plugh"),
        ("'plugh/net'", "plugh"),
    ],
)
def test_a_librarys_message_stays_without_its_places(lab, job, place, canary):
    failure = redacted(lab, job(f"fetcher.fetch({place[::-1]!r}[::-1])"), canary)["failure"]
    assert failure["type"] == "OSError"
    assert failure["message"].startswith("cannot reach ") and failure["message"].endswith(
        " in time"
    )


@pytest.mark.parametrize(
    "text",
    [
        "127.0.0.1:29500",
        "cuda:0, 1.5 GiB/s, c10::Error, torch.nn.Module, libfoo.so.1, 'float'",
        "https://pytorch.org/docs/stable/notes/cuda.html",
        "/usr/lib/x86_64-linux-gnu/libcuda.so.1",
    ],
)
def test_what_names_nobody_stays_in_it(lab, job, text):
    failure = redacted(lab, job(f"fetcher.fetch({text[::-1]!r}[::-1])"))["failure"]
    assert failure["message"] == f"cannot reach {text} in time"


def test_a_message_from_code_in_an_argument_goes(lab):
    command = [Environment(lab).python, "-c", "raise ValueError('no rows for Plugh')"]
    redacted(lab, lab.launched(command).trace, "plugh")


def test_an_argument_that_a_library_repeats_goes(lab, job):
    redacted(lab, job("fetcher.fetch(sys.argv[1][7:])", "--user=xyzzy"), "xyzzy")


def test_a_workers_traceback_within_its_parents_message_goes_too(lab, job):
    code = (
        "import multiprocessing\n"
        "def grault(value):\n"
        "    raise ValueError('Plugh is wrong')  # thud\n"
        "multiprocessing.Pool(1).map(grault, [1])"
    )
    assert redacted(lab, job(code), "grault", "plugh", "thud")["failure"]["type"] == "ValueError"


def test_the_frames_of_a_crash_go(lab, job):
    code = "import ctypes\ndef grault():\n    ctypes.string_at(8)\ngrault()"
    assert redacted(lab, job(code), "grault", "wibble")["failure"]["type"] == "SIGSEGV"


def test_a_missing_library_is_still_the_cause(lab, job):
    report = redacted(lab, job("import ctypes\nctypes.CDLL('libcudnn.so.3')"), "wibble", "zorblax")
    assert report["findings"][0]["severity"] == "error"
    assert report["failure"]["message"].startswith("libcudnn.so.3: cannot open")


def test_the_names_of_caches_and_of_what_is_built_in_them_go(lab):
    caches = {"TORCH_EXTENSIONS_DIR": "/srv/zorblax/built", "MASTER_ADDR": "plugh.example"}
    process = Member(env=caches).open("x", path="/srv/zorblax/built/grault/grault.so")
    redacted(lab, job_write(lab, process), "zorblax", "grault", "plugh")


def test_a_field_that_nobody_has_declared_harmless_is_private(lab):
    process = Member().add(3, ev="future", note="Plugh", deep=[{"path": "/srv/zorblax/a"}])
    redacted(lab, job_write(lab, process), "plugh", "zorblax")


def test_a_title_in_place_of_a_programs_name_goes(lab):
    process = Member().add(3, ev="watch", start=1).add(4, ev="watched", program="tok=Plugh123")
    redacted(lab, job_write(lab, process), "plugh")


def test_the_url_of_a_requirement_is_never_saved(lab):
    venv = Environment(lab)
    line = "nvidia-cudnn-cu12 @ https://ci:plugh@files.zorblax.example/cudnn.whl"
    venv.package("torch", "2.5.1", requires=[line])
    texts, _ = outputs(lab, lab.launched(venv.loading("libcudart.so.3")).trace)
    assert "nvidia-cudnn-cu12" in texts["saved"] and not leaks(texts, "plugh", "zorblax")


def test_nor_is_it_kept_from_the_trace_of_an_older_release(lab):
    package = {"name": "torch", "requirements": ["nvidia-nccl-cu12 @ https://ci:plugh@zorblax/n"]}
    [file] = job_write(lab, Member(host="h")).iterdir()
    facts = {"ev": "facts", "format": 1, "host": "h", "facts": {"other_packages": [package]}}
    trace = lab.write(file, file.read_text() + json.dumps(facts) + "\n")
    redacted(lab, trace, "plugh", "zorblax")


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("here", [False, True])
def test_a_log_is_redacted_as_a_trace_is(lab, form, here):
    lines = [
        "Traceback (most recent call last):",
        '  File "/srv/zorblax/wibble.py", line 4, in grault',
        "    model.to(device)  # thud",
        '  File "/srv/zorblax/env/lib/python3.11/site-packages/torch/a.py", line 9, in to',
        "RuntimeError: No CUDA GPUs are available",
    ]
    log = lab.write("xyzzy.log", "".join(f"(Plugh pid=77) {line}\n" for line in lines))
    options = ["--here", "--python", Environment(lab).python] if here else []
    result = lab.cudatrace("why", log, "--redact", "--format", form, *options)
    assert result.returncode == lab.cudatrace("why", log, *options).returncode != 2, result.stderr
    assert form == "perfetto" or "No CUDA GPUs" in result.stdout
    assert not leaks({form: result.stdout}, "zorblax", "wibble", "grault", "thud", "xyzzy", "plugh")
