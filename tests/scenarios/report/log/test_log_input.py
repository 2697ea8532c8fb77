"""What `why` accepts, what it refuses, and what a stranger's text cannot make it do."""

import gzip
import json
import lzma

import pytest

from harness.findings import commands
from harness.logs import why
from harness.paths import COMMAND

SITE = "/home/ann/env/lib/python3.11/site-packages"


def traceback(error, file=f"{SITE}/torch/cuda/__init__.py"):
    return f'Traceback (most recent call last):\n  File "{file}", line 7, in <module>\n{error}\n'


LOG = traceback("RuntimeError: No CUDA GPUs are available")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"\n \r\n", "is empty"),
        (gzip.compress(b""), "is empty"),
        (COMMAND.read_bytes()[:9000], "is a binary file"),
        (LOG.encode("utf-16"), "iconv -f UTF-16"),
        (lzma.compress(LOG.encode()), "xzcat"),
        (gzip.compress(LOG.encode())[:12] + b"\xff" * 99, "is damaged"),
    ],
    ids=["empty", "blank", "gzip", "binary", "utf-16", "xz", "damaged"],
)
def test_what_is_no_log_is_refused(lab, content, words):
    result = lab.cudatrace("why", lab.write("job.out", content))
    assert (result.returncode, result.stdout) == (2, "")
    assert "job.out" in result.stderr and words in result.stderr


def test_a_trace_is_sent_to_report(lab):
    folder = lab.preloaded([lab.opener(), "libcudnn.so.8"]).trace
    for trace in [lab.launched(["true"]).trace, folder, next(folder.iterdir())]:
        result = lab.cudatrace("why", trace)
        assert result.returncode == 2 and f"cudatrace report {trace}" in result.stderr


def test_a_missing_file_and_an_output_that_would_overwrite_the_log(lab):
    assert "lost.out: No such file" in lab.cudatrace("why", "lost.out").stderr
    log = lab.write("job.out", LOG)
    assert lab.cudatrace("why", log, "-o", "./job.out").returncode == 2
    assert log.read_text() == LOG


@pytest.mark.parametrize(
    "content",
    [b"\xef\xbb\xbf" + LOG.encode(), bytes(9999) + LOG.encode(), b"caf\xe9\n" + LOG[:-1].encode()],
    ids=["mark", "hole", "latin-1"],
)
def test_files_as_they_are_saved(lab, content):
    assert why(lab, content)["failure"]["message"] == "No CUDA GPUs are available"


def test_compressed_data_that_breaks_off_is_read_and_said_to(lab):
    report = why(lab, gzip.compress(LOG.encode())[:-8])
    assert report["failure"] and "breaks off" in report["caveats"][0]


@pytest.mark.parametrize("form", ["text", "json", "markdown", "html", "perfetto"])
def test_each_format_from_standard_input_and_redacted(lab, form):
    token = "hf_" + "a1B" * 12
    text = traceback(f"RuntimeError: No CUDA GPUs are available for /home/ann/x {token} \x07\u202e")
    plain = lab.cudatrace("why", "--format", form, input=text)
    redacted = lab.cudatrace("why", "--format", form, "--redact", input=text)
    for result in plain, redacted:
        assert result.returncode == 1 and token not in result.stdout, result.stderr
        assert form == "perfetto" or "no-device" in result.stdout
        assert "\x07" not in result.stdout
    assert "/ann/" not in redacted.stdout
    if form == "perfetto":
        assert json.loads(plain.stdout)["traceEvents"]


@pytest.mark.parametrize(
    "error",
    [
        "ModuleNotFoundError: No module named 'evil'",
        "ImportError: cannot import name 'x' from 'evil' (/evil/site-packages/evil/__init__.py)",
        "ImportError: evil>=1,<2 is required for a normal functioning of this module, but found "
        "evil==3.",
        "ImportError: libevil.so.1: cannot open shared object file: No such file or directory",
        "ImportError: /evil/a.so: undefined symbol: _ZN3c10evil",
        "OSError: [Errno 28] No space left on device: '/evil'",
        "SafetensorError: Error while deserializing header: HeaderTooLarge '/evil/a.safetensors'",
        "RuntimeError: The server socket has failed to listen on evil:29500",
        "ValueError: numpy.dtype size changed, may indicate binary incompatibility.",
    ],
)
def test_nothing_in_a_log_becomes_a_command(lab, error):
    text = traceback(error, "/evil/lib/python3.11/site-packages/evil_too/a.py")
    text += "\nPackage Version\n------- ---\nevil 3\nnumpy 2.1+evil\ntorch 2.5.1+evil\n"
    findings = why(lab, text)["findings"]
    assert findings
    assert [line for finding in findings for line in commands(finding) if "evil" in line] == []
