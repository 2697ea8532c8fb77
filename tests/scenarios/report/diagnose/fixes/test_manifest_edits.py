"""`cudatrace step` edits a manifest in whatever form it was saved, or leaves it as it was."""

import tomllib

import pytest

from harness.projects import HEAD

NEVER = "cpu; os_name == 'never'"
INDEX = "https://download.pytorch.org/whl/cu128"
FORMS = {
    "no table": HEAD,
    "no last newline": HEAD + "# é",
    "a table": f"{HEAD}[tool.uv] # é\npackage = false\n[tool.ruff]\n",
    "indented": f"{HEAD}\t  [ tool . 'uv' ]\n  package=false",
    "only a table below": f"{HEAD}[tool.uv.pip]\nstrict = true\n",
    "a table after one below": f"{HEAD}[tool.uv.pip]\nstrict = true\n[tool.uv]\npackage = false\n",
    "dotted keys": f"{HEAD}[tool]\nuv.package = false\n",
    "dotted from the top": f"tool.uv.package = false\n{HEAD}",
    "inline": f'{HEAD}[tool]\n"é" = "ü"\nuv = {{ package = false }}\n',
    "inline and empty": f"tool = {{}}\n{HEAD}",
    "inline, not ASCII": "tool = {'é' = '漢', uv = {override-dependencies = ['é']}}",
    "an empty list": f"{HEAD}[tool.uv]\noverride-dependencies=[]\nindex=[]\nsources={{}}\n",
    "a list of lines": "[tool.uv]\noverride-dependencies = [ # ]\n  'a', # [\n  '''b''',\n]\n",
    "inline indexes": f"{HEAD}[tool.uv]\nindex = [{{name = 'a', url = 'b'}}]\n",
    "a likeness in a text": f'{HEAD}description = """\n[tool.uv]\noverride-dependencies = [\n"""\n',
}
SAVED = {"plain": lambda text: text, "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n")}


def edit(lab, text, verb, *operands, name="pyproject.toml"):
    """The values after the edit. Making it again changes nothing."""
    path = lab.write(name, text)
    result = lab.cudatrace("step", verb, path, *operands)
    assert result.returncode == 0, result.stderr
    edited = path.read_bytes()
    assert lab.cudatrace("step", verb, path, *operands).returncode == 0
    assert path.read_bytes() == edited
    return edited.decode(), tomllib.loads(edited.decode("utf-8-sig"))


def assert_only_added_to(before, after):
    letters = iter(after)
    assert all(letter in letters for letter in before)
    assert after.startswith("\ufeff") == before.startswith("\ufeff")
    assert after.count("\r\n") == (after.count("\n") if "\r" in before else 0)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gains_just_what_was_asked(lab, form, saved):
    text = SAVED[saved](FORMS[form])
    wanted = tomllib.loads(text.removeprefix("\ufeff"))
    uv = wanted.setdefault("tool", {}).setdefault("uv", {})

    uv.setdefault("override-dependencies", []).append(NEVER)
    excluded, values = edit(lab, text, "uv-exclude", "cpu")
    assert values == wanted

    uv.setdefault("index", []).append({"name": "pytorch-cu128", "url": INDEX, "explicit": True})
    uv["sources"] = {name: {"index": "pytorch-cu128"} for name in ("torch", "torchvision")}
    indexed, values = edit(lab, excluded, "uv-index", INDEX, "torch", "torchvision")
    assert values == wanted
    assert_only_added_to(text, indexed)


def test_the_source_for_another_system_stays(lab):
    text = f"""{HEAD}[tool.uv.sources]
Torch = [
  {{ index = "cpu", marker = "sys_platform != 'linux'" }}, # Macs
  {{ index = "old", marker = "sys_platform == 'linux'" }},
]
[[tool.uv.index]]
name = "mine"
url = "{INDEX}/"
"""
    assert edit(lab, text, "uv-index", INDEX, "torch")[0] == text.replace('"old"', '"mine"')


@pytest.mark.parametrize(
    ("entry", "version"),
    [("", "*"), ('torch = "==2.8" # Kept.', "==2.8"), ('torch = { version = ">2" }', ">2")],
)
def test_pixi_takes_one_package_from_an_index(lab, entry, version):
    text = f'[pypi-dependencies]\nnumpy = "*"\n{entry}\n'
    edited, values = edit(lab, text, "pixi-index", INDEX, "torch", name="pixi.toml")
    torch = {"version": version, "index": INDEX}
    assert values == {"pypi-dependencies": {"numpy": "*", "torch": torch}}
    assert edited.count("#") == text.count("#")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{HEAD}dependencies = [", "is not TOML: line 5"),
        (HEAD.encode("utf-16"), "is not text in UTF-8"),
        (f"{HEAD}# é".encode("latin-1"), "is not TOML"),
        (f"{HEAD}[tool.uv]\noverride-dependencies = 'a'", "left as it was"),
        ("tool = 3", "left as it was"),
        (f"{HEAD}[tool.uv]\noverride-dependencies = ['CPU==1']", "overrides cpu already"),
        ("#" * 2_000_000, "is larger than"),
    ],
    ids=["cut short", "UTF-16", "Latin-1", "no list", "no table", "overridden", "huge"],
)
def test_a_file_that_cannot_take_the_edit_is_left_as_it_was(lab, content, cause):
    path = lab.write("app/pyproject.toml", content)
    before = path.read_bytes()
    result = lab.cudatrace("step", "uv-exclude", path, "other", "cpu")
    assert result.returncode == 2 and str(path) in result.stderr and cause in result.stderr
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


def test_a_link_and_a_mode_stay(lab):
    real = lab.write("kept/project.toml", HEAD)
    real.chmod(0o640)
    link = lab.link("pyproject.toml", real)
    assert lab.cudatrace("step", "uv-exclude", link, "cpu").returncode == 0
    assert link.is_symlink() and NEVER in real.read_text() and real.stat().st_mode & 0o777 == 0o640
