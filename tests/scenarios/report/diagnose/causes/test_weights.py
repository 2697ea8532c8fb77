"""Files of weights. tests/real/test_messages.py has the real readers' errors."""

import io
import json
import struct
import zipfile

import pytest

from harness.findings import Diagnosed, commands, words
from harness.layouts import Environment
from harness.paths import PYTHON

HEADER = json.dumps({"w": {"dtype": "U8", "shape": [9000], "data_offsets": [0, 9000]}}).encode()
SOUND = struct.pack("<Q", len(HEADER)) + HEADER + bytes(9000)
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 440449768\n"
REFUSAL = "Error while deserializing header: header too large"


def checkpoint():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("data.pkl", bytes(5000))
    return stream.getvalue()


def refused(lab, *arguments, source="", message=REFUSAL):
    script = lab.write("load.py", f"{source}\nraise RuntimeError({message!r})")
    return Diagnosed(lab, [PYTHON, script, *arguments]).only("model-files")


@pytest.mark.parametrize(
    ("content", "flaw"),
    [
        (POINTER, "is a Git LFS pointer"),
        (SOUND[:4000], "is cut short: it has 4.0 kB of 9.1 kB"),
        (SOUND[:20], "is cut short"),
        ("", "is empty"),
        ("<!doctype html>\n" + "<p>Not found</p>" * 99, "holds 1.6 kB of text"),
        (checkpoint(), "is a PyTorch file"),
    ],
    ids=range(6),
)
def test_each_flaw_is_named(lab, content, flaw):
    lab.write("models/bert/a.safetensors", SOUND)
    lab.write("models/bert/model.safetensors", content)
    finding = refused(lab, "--model=models/bert")
    assert finding["headline"].startswith(f"model.safetensors {flaw}")
    assert finding["basis"] == "measured" and "a.safetensors" not in words(finding)


def test_only_files_of_the_readers_format_count(lab):
    lab.write("other.safetensors", POINTER)
    lab.write("whole.pt", checkpoint())
    lab.write("last.pt", checkpoint()[:3000])
    message = "PytorchStreamReader failed reading zip archive: failed finding central directory"
    finding = refused(lab, message=message)
    assert finding["headline"].startswith("last.pt is cut short") and finding["basis"] == "inferred"
    assert "other" not in words(finding) and "whole" not in words(finding)


def test_the_model_that_the_script_names_goes_before_a_bystander(lab):
    lab.write("a-bystander/model.safetensors", POINTER)
    lab.write("it's here/model.safetensors", POINTER)
    lab.folder("it's here/.git")
    finding = refused(lab, source='MODEL = "it\'s here"')
    assert "bystander" not in words(finding)
    git = lab.write("bin/git", '#!/bin/sh\nprintf "%s|" "$@"')
    git.chmod(0o755)
    pasted = lab.run(["sh", "-c", commands(finding)[0]], {"PATH": f"{git.parent}:/bin"})
    assert pasted.stdout.endswith(f"-C|{lab.root}/it's here|lfs|pull|")


def test_a_file_in_the_hubs_cache(lab):
    model = "home/.cache/huggingface/hub/models--org--tiny"
    lab.write(f"{model}/blobs/12ab", SOUND[:500])
    lab.link(f"{model}/snapshots/c0ffee/unet/model.safetensors", "../../../blobs/12ab")
    [command] = commands(refused(lab, "org/tiny"))
    assert "download org/tiny unet/model.safetensors --revision c0ffee" in command


def test_sound_files_leave_the_candidates(lab):
    lab.write("model.safetensors", SOUND)
    finding = refused(lab)
    assert "likely causes" in finding["headline"] and "of 1 weight file" in words(finding)


def test_the_package_that_does_not_know_the_model_is_updated(lab):
    environment = Environment(lab)
    code = "raise ValueError('Transformers does not recognize this architecture')"
    module = lab.write(environment.site / "transformers/__init__.py", code)
    environment.package("transformers", "4.40.0", [module])
    run = Diagnosed(lab, [environment.python, "-c", "import transformers"])
    finding = run.only("model-unsupported")
    assert "transformers 4.40.0" in finding["headline"] and "transformers>" in commands(finding)[0]


@pytest.mark.parametrize(
    ("file", "error", "blamed"),
    [
        ("last.pt", "OSError(22, 'Invalid argument')", True),
        ("empty.pt", "EOFError('Ran out of input')", True),
        ("whole.pt", "OSError(5, 'Input/output error')", False),
        ("last.pt", "KeyError('epoch')", False),
    ],
)
def test_an_unknown_error_of_a_reader_is_put_down_only_to_a_file_that_was_named(
    lab, file, error, blamed
):
    for name, content in {"whole": checkpoint(), "last": checkpoint()[:3000], "empty": ""}.items():
        lab.write(f"{name}.pt", content)
    lab.write("torch/serialization.py", f"def load(file): raise {error}")
    script = lab.write("load.py", f"from torch.serialization import load\nload({file!r})")
    headlines = [each["headline"] for each in Diagnosed(lab, [PYTHON, script]).report["findings"]]
    assert [headline.split()[0] for headline in headlines] == ([file] if blamed else [])
