"""What a full disk or a crash leaves of a Python module."""

import pytest

from harness.findings import commands
from harness.modules import Site

PART = f"{'# filler' * 1000}\ndef tune(rate):\n    return rate\n"


@pytest.fixture
def site(lab):
    site = Site(lab)
    files = {"tuner/__init__.py": "from .part import tune", "tuner/part.py": PART}
    site.install("tuner", "1.0", files)
    return site


@pytest.mark.parametrize(
    "left", ["", PART[:4096], PART[:-24], PART[:4096].ljust(len(PART), "\0")], ids=len
)
def test_a_damaged_source_is_no_matter_of_releases(site, left):
    (site.site / "tuner/part.py").write_text(left)
    finding = site.run("import tuner").only("broken-build")
    assert finding["headline"] == "tuner 1.0 has only a part of its file tuner/part.py"
    assert "--force-reinstall" in commands(finding)[0]


def test_zeros_in_the_first_file_that_the_user_imports(site):
    (site.site / "tuner/__init__.py").write_text("\0" * 22)
    assert "tuner/__init__.py" in site.run("import tuner").only("broken-build")["headline"]


def test_a_file_that_was_edited_is_not_called_damaged(site):
    (site.site / "tuner/part.py").write_text("def other(): pass\n")
    assert "broken-build" not in site.run("import tuner").ids


@pytest.mark.parametrize("module", ["__init__", "part"])
def test_damaged_bytecode_is_written_again(site, module):
    site.lab.run([site.python, "-m", "compileall", "-q", site.site / "tuner"])
    [cached] = (site.site / "tuner/__pycache__").glob(f"{module}.*.pyc")
    cached.write_bytes(cached.read_bytes()[:40])
    run = site.run("import tuner")
    assert run.paste(commands(run.only("broken-file"))[0]).returncode == 0
    assert site.run("import tuner").result.returncode == 0


def test_data_that_marshal_cannot_read_is_no_bytecode(site):
    assert site.run("import marshal, tuner; marshal.loads(b'\\xe3')").alarms == []
