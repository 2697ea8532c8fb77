"""`doctor` sees the packages that Python sees. Python itself is asked in each case."""

import json

import pytest

from harness.doctor import doctor
from harness.extensions import calls
from harness.layouts import Environment

BROKEN = calls("gone") + "int PyInit_fast(void) { return 0; }"


def assert_both_see(lab, venv, seen=True, env=None):
    error = lab.run([venv.python, "-c", "import fast"], env).stderr
    assert ("undefined symbol" in error) == seen, error
    packages = doctor(lab, "--python", venv.python, env=env)["packages"]
    states = [package["state"] for package in packages if package["name"] == "acme"]
    assert states == (["fails"] if seen else [])


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        ("{site}", True),
        ("{site}  \r", True),
        ("../../../../{relative}", True),
        ("import site; site.addsitedir('{site}')", True),
        ('import sys; sys.path.insert(0, "{site}")', True),
        ("# {site}", False),
        ("import os; name = '{site}'", False),
    ],
)
def test_a_pth_file_adds_another_environments_packages(lab, line, seen):
    base, top = Environment(lab, "base"), Environment(lab, "top")
    base.wheel("acme", "1.0", "fast.abi3.so", BROKEN)
    relative = base.site.relative_to(lab.root)
    lab.write(top.site / "overlay.pth", line.format(site=base.site, relative=relative) + "\n")
    assert_both_see(lab, top, seen)


def test_an_own_package_hides_the_one_behind_a_pth_file(lab):
    base, top = Environment(lab, "base"), Environment(lab, "top")
    base.wheel("acme", "1.0", "fast.abi3.so", BROKEN)
    top.wheel("acme", "2.0", "fast.abi3.so")
    lab.write(top.site / "overlay.pth", f"{base.site}\n{top.site}\n")
    [package] = doctor(lab, "--python", top.python)["packages"]
    assert (package["version"], package["state"]) == ("2.0", "loads")


@pytest.mark.parametrize(
    ("lines", "seen"),
    [
        ("{key}=True", True),
        ("  INCLUDE-SYSTEM-SITE-PACKAGES \t= true \r", True),
        ("{key} = false\n{key} = true", True),
        ("", True),
        ("# {key} = true\n{key} = false", False),
        ("{key} = yes", False),
    ],
)
def test_pyvenv_cfg_is_read_as_python_reads_it(lab, lines, seen):
    venv, user = Environment(lab), Environment(lab, "user")
    user.wheel("acme", "1.0", "fast.abi3.so", BROKEN)
    key, file = "include-system-site-packages", lab / "venv/pyvenv.cfg"
    rest = [line for line in file.read_text().splitlines() if key not in line]
    file.write_text("\n".join([*rest, lines.format(key=key)]) + "\n")
    assert_both_see(lab, venv, seen, {"PYTHONUSERBASE": lab / "user", "PYTHONNOUSERSITE": None})


# What each backend leaves in the site. The finders keep only the line that names the source.
EDITABLES = {
    "setuptools": {
        "__editable__.acme.pth": "import __editable___acme_finder",
        "__editable___acme_finder.py": "MAPPING: dict[str, str] = {{'fast': '{folder}/src/fast'}}",
    },
    "setuptools-src": {"__editable__.acme.pth": "{folder}/src", "top_level.txt": "fast"},
    "editables": {
        "acme.pth": "import _editable_impl_acme",
        "_editable_impl_acme.py": "('fast', '{folder}/src/fast.py')",
    },
    "meson": {
        "acme-editable.pth": "import _acme_editable_loader",
        "_acme_editable_loader.py": "('acme', {{'fast'}}, '{folder}/src', ['/usr/bin/ninja'])",
    },
}


def install_in_place(lab, venv, files):
    info, listed = venv.site / "acme-1.0.dist-info", []
    for name, text in files.items():
        text = text.format(folder=lab / "project") + "\n"
        if name.endswith(".py"):
            text += "import os, sys; sys.path.append(os.path.abspath('project/src'))"
        listed.append(lab.write((info if name.endswith(".txt") else venv.site) / name, text))
    venv.package("acme", "1.0", listed)
    source = {"dir_info": {"editable": True}, "url": (lab / "project").as_uri()}
    lab.write(info / "direct_url.json", json.dumps(source))


@pytest.mark.parametrize("backend", EDITABLES)
def test_the_top_module_of_an_editable_install(lab, backend):
    venv = Environment(lab)
    lab.library("project/src/fast.abi3.so", BROKEN)
    install_in_place(lab, venv, EDITABLES[backend])
    assert_both_see(lab, venv)


def test_an_editable_install_whose_module_has_another_name(lab):
    venv = Environment(lab)
    lab.library("project/fast/fast.abi3.so", BROKEN)
    lab.write("project/fast/__init__.py", "from . import fast")
    lab.write("project/acme.egg-info/PKG-INFO", "Name: acme\nVersion: 1.0\n")
    install_in_place(lab, venv, {"_acme.pth": "{folder}"})
    assert_both_see(lab, venv)


def test_a_folder_goes_before_a_program_of_its_name(lab):
    Environment(lab, "env")
    assert doctor(lab, "--python", "env")["python"].endswith("env/bin/python")
