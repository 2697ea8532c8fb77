"""`cudatrace fix` cures real broken environments, and its command cures them again when pasted."""

import pytest

from harness.breakages import BREAKAGES, build
from harness.cures import shell, with_network
from harness.paths import PYTHON
from harness.trials import changes, fix, paste, snapshot

FRAMEWORKS = {"torch", "jax", "jaxlib"}


@pytest.mark.parametrize("name", BREAKAGES)
def test_a_breakage_is_cured_with_its_framework_held(lab, name):
    job = build(lab, BREAKAGES[name])
    answer = fix(lab, job, timeout=1800)
    assert not FRAMEWORKS & set(changes(answer))
    paste(lab, answer, job)


# Jinja2 2 uses a name that MarkupSafe dropped in 2.1.
JOB = "import jinja2\nprint(jinja2.Template('{{ 1 + 1 }}').render())"
PROJECT = '[project]\nname = "job"\nversion = "1"\nrequires-python = ">=3.11,<3.12"\n'
PIXI = """rm pyproject.toml; pixi init -q; echo '{"python": null}' > map.json
sed -i '/^channels/a conda-pypi-map = {conda-forge = "map.json"}' pixi.toml
pixi add -q python=3.11"""
POETRY = "printf '[tool.poetry]\\npackage-mode = false' >> pyproject.toml; poetry add -q"
CONDA = "create -q -y -p $PWD/env --override-channels -c conda-forge python=3.11"
WHEEL = "jinja2==2.11.3"


# How the environment is made, and how the job is started.
INSTALLERS = {
    "pip": (f"{PYTHON} -m venv env; env/bin/pip install -q {WHEEL}", "env/bin/python"),
    "uv": (f"uv add -q -p {PYTHON} {WHEEL}", "uv run python"),
    "poetry": (f"{POETRY} {WHEEL}", "poetry run python"),
    "pixi": (f"{PIXI}; pixi add -q --pypi {WHEEL}", "pixi run python"),
    "pip in conda": (f"micromamba {CONDA} pip; env/bin/pip install -q {WHEEL}", "env/bin/python"),
}


def cured_and_undone(lab, job, *folders):
    project = lab / "project"
    quiet = {"PYTHONDONTWRITEBYTECODE": "1"}
    enough = ["--trials", "4"]
    assert lab.run(job, quiet, cwd=project).returncode == 1
    before = snapshot(project, *folders)
    answer = fix(lab, job, *enough, cwd=project, timeout=1800)
    assert snapshot(project, *folders) == before

    assert fix(lab, job, "--apply", *enough, cwd=project, timeout=1800)["applied"]
    assert lab.run(job, quiet, cwd=project).stdout == "2\n"
    undone = lab.cudatrace("fix", "--undo", cwd=project)
    assert undone.returncode == 0, undone.stderr
    assert snapshot(project, *folders) == before
    return answer


def project_made_by(lab, script, code):
    with_network(lab)
    lab.write("project/pyproject.toml", PROJECT)
    lab.write("project/job.py", code)
    shell(lab, f"cd project; {script}")


@pytest.mark.parametrize("tool", INSTALLERS)
def test_each_installer_of_wheels(lab, tool):
    script, python = INSTALLERS[tool]
    project_made_by(lab, script, JOB)
    elsewhere = lab.root.glob("home/.cache/pypoetry/virtualenvs/job-*")
    answer = cured_and_undone(lab, [*python.split(), "job.py"], *elsewhere)
    assert tool.split()[0] in answer["fix"]["command"]


@pytest.mark.parametrize("tool", ["conda", "micromamba", "pixi"])
def test_each_installer_of_condas_packages(lab, tool):
    script = f"{PIXI} setuptools" if tool == "pixi" else f"{tool} {CONDA} setuptools"
    project_made_by(lab, script, "import setuptools.extern\nprint(2)")
    python = ["pixi", "run", "python"] if tool == "pixi" else ["env/bin/python"]
    answer = cured_and_undone(lab, [*python, "job.py"])
    assert tool in answer["fix"]["command"] and "setuptools" in changes(answer)
