"""A Python module that is absent, hidden or deleted."""

import pytest

from harness.findings import Diagnosed, commands, words
from harness.modules import Site


@pytest.fixture
def site(lab):
    return Site(lab)


def test_a_requirement_that_is_not_installed_is_installed_with_the_others_that_are_not(site):
    site.install("addon", "1.0", "import yaml", ["rich", "PyYAML>=5", 'black; extra == "dev"'])
    finding = site.run("import addon").only("module-missing")
    assert commands(finding)[0].endswith("pip install 'pyyaml>=5' rich")


@pytest.mark.parametrize(
    "code", ["import fast_io", "raise ImportError('This needs `fast-io`: pip install fast-io')"]
)
def test_an_extra_that_is_not_installed(site, code):
    site.install("addon", "1.0", f"def go(): {code}", ['fast-io>=2; extra == "speed"'])
    finding = site.run("import addon\naddon.go()").only("module-missing")
    assert "addon[speed]" in words(finding)
    assert commands(finding)[0].endswith("pip install 'fast-io>=2'")


@pytest.mark.parametrize("job", ["import addon", "import nunchaku", "from google import genai"])
def test_no_packages_name_is_guessed_from_a_modules(site, job):
    site.install("addon", "1.0", "import nunchaku")
    site.install("google-auth", "1.0", {"google/auth/__init__.py": ""})
    site.install("bystander", "1.0", "", ["absent"])
    finding = site.run(job).only("module-missing")
    assert commands(finding) == []
    assert "bystander" not in words(finding)


@pytest.mark.parametrize("advised, offered", [("old-io", ["old-io"]), ("{e.name}", [])])
def test_a_package_that_another_spells_out_in_its_advice_is_no_guess(site, advised, offered):
    code = "try: import oldio\nexcept ImportError as e: raise ValueError(f'Run `pip install %s`')"
    site.install("addon", "1.0", code % advised)
    finding = site.run("import addon").only("module-missing")
    assert [command.split()[-1] for command in commands(finding)] == offered


def test_a_framework_is_known_by_its_module(site):
    site.install("addon", "1.0", "import tensorflow")
    assert commands(site.run("import addon").only("module-missing"))[0].endswith(" tensorflow")


@pytest.mark.parametrize(
    ("module", "package"),
    [("numpy", "numpy"), ("PIL.Image", "pillow"), ("huggingface_hub", "huggingface-hub")],
)
def test_a_widely_used_package_is_known_by_its_module(site, module, package):
    assert commands(site.run(f"import {module}").only("module-missing"))[-1].endswith(f" {package}")


def test_a_package_does_not_supply_a_module_of_its_own_name_unless_it_is_so(site):
    assert commands(site.run("import pillow").only("module-missing")) == []


def test_a_python_that_pythonhome_leads_astray(site):
    run = site.run("pass", env={"PYTHONHOME": "/opt/gone"})
    finding = run.only("module-missing")
    assert "/opt/gone" in finding["headline"] and run.paste(commands(finding)[0]).returncode == 0


def test_a_module_that_another_python_has(site, lab):
    Site(lab, ".venv").install("addon", "1.0", "print('found')")
    run = site.run("import addon")
    [command] = commands(run.only("module-missing"))
    assert run.paste(command).stdout == "found\n"


def test_the_users_own_module_in_a_folder_that_is_not_searched(site, lab):
    lab.write("nets/small.py", "")
    run = Diagnosed(lab, [site.python, lab.write("tools/train.py", "import nets.small")])
    run.only("module-missing")
    run.repaired()


def test_the_working_folder_hides_nothing_from_a_script_elsewhere(site, lab):
    site.install("base", "2.0", "")
    lab.write("base.py", "")
    assert Diagnosed(lab, [site.python, lab.write("bin/tool", "import base\nbase.x")]).ids == []


def test_an_optional_module_whose_traceback_is_printed_is_no_fault(site):
    code = "import traceback\ntry: import fast_io\nexcept ImportError: traceback.print_exc()"
    site.install("addon", "1.0", code, ['fast-io; extra == "speed"'])
    assert site.run("import addon").ids == []


def test_a_module_that_setuptools_no_longer_brings(site):
    site.install("setuptools", "82.0", "")
    site.install("addon", "1.0", "import pkg_resources")
    assert commands(site.run("import addon").only("package-mismatch"))[0].endswith(
        "'setuptools<81'"
    )


@pytest.mark.parametrize(
    "file, code, owner",
    [
        ("base.py", "", "base 2.0"),
        ("base.py", "import base\nbase.go()", "base 2.0"),
        ("random.py", "", "Python 3"),
        ("random.py", "1 / 0", "Python 3"),
    ],
)
def test_a_local_file_that_hides_a_module_is_renamed(site, lab, file, code, owner):
    site.install("base", "2.0", "import tempfile\ndef go(): print('went')")
    lab.write(file, code)
    run = site.run("import base\nbase.go()")
    finding = run.only("module-shadowed")
    assert f"your file {file} hides" in finding["headline"] and owner in finding["headline"]
    assert run.paste(commands(finding)[0]).returncode == 0
    assert Diagnosed(lab, run.command).result.stdout == "went\n"


def test_a_checkout_hides_the_installed_package(site, lab):
    site.install("base", "2.0", {"base/__init__.py": "from . import built", "base/built.py": ""})
    lab.write("base/__init__.py", "import base.built")
    assert "your folder base hides" in site.run("import base").only("module-shadowed")["headline"]


def test_a_local_module_that_hides_nothing_is_the_users_own(site, lab):
    lab.write("models/__init__.py", "")
    assert site.run("from models import Net").ids == []
    assert site.run("import models.net").ids == []


@pytest.mark.parametrize("lost", ["__init__.py", "part.py"])
def test_a_deleted_module_is_installed_again(site, lost):
    site.install("base", "2.0", {"base/__init__.py": "import base.part\nx = 1", "base/part.py": ""})
    (site.site / "base" / lost).unlink()
    finding = site.run("import base\nbase.x").only("broken-build")
    assert "base 2.0 has lost its module" in finding["headline"]
    assert "base==2.0" in commands(finding)[0]


def test_a_module_that_was_compiled_for_another_python(site):
    files = {"base/__init__.py": "import base._c", "base/_c.cpython-36m-x86_64-linux-gnu.so": ""}
    site.install("base", "2.0", files)
    assert "only for another Python" in site.run("import base").only("broken-build")["headline"]


def test_a_python_that_was_built_without_a_module(site):
    hide = "import sys\nsys.path = [p for p in sys.path if 'lib-dynload' not in p]\nimport lzma"
    assert "lacks its own module _lzma" in site.run(hide).only("module-missing")["headline"]


def test_two_exceptions_on_the_same_line_are_told_apart(site, lab):
    job = ["sh", "-c", '"$0" -c "import aaa"; "$0" -c "import bbb"', site.python]
    run = Diagnosed(lab, job)
    redacted = lab.report(run.result.trace, "--redact")
    assert "bbb" in run.only("module-missing")["headline"]
    assert [finding["id"] for finding in redacted["findings"]] == ["module-missing"]


def test_a_fallback_that_fails_does_not_hide_the_module_that_was_retired(site):
    site.install("setuptools", "84.0", "")
    site.install("addon", "1.0", "try: import pkg_resources\nexcept ImportError: import own_copy")
    finding = site.run("import addon").only("package-mismatch")
    assert "pkg_resources" in finding["headline"] and "setuptools<81" in commands(finding)[0]


@pytest.mark.parametrize(
    ("message", "found"),
    [("Unable to find zebra9 shared library", True), ("Unable to find a camera", False)],
)
def test_a_library_that_was_looked_up_and_never_opened(site, message, found):
    code = "from ctypes.util import find_library\nif not find_library('zebra9'): raise ImportError"
    site.install("addon", "1.0", f"{code}({message!r})")
    run = site.run("import addon")
    assert run.alarms == ["library-missing"] * found, run.text
    assert ("needs libzebra9.so" in run.text) == found
