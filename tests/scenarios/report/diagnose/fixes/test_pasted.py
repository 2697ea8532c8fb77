"""A fix is pasted under each real installer. It cures, it lasts, and it changes nothing else."""

import shutil
import tomllib

import pytest

from harness.cures import shell
from harness.extensions import NEW_ERROR
from harness.findings import Diagnosed, commands, summaries
from harness.projects import MODULE, Project

TOOLS = ["pip", "uv pip", "uv", "poetry"]
PROJECTS = ["uv", "poetry"]
RIVALS = ["onnxruntime", "onnxruntime-gpu"]


def values(text):
    return tomllib.loads(text.decode("utf-8-sig"))


def with_source(indexes, tool, name, index):
    """The manifest's lines that take one package from another index."""
    url = f"{indexes.url}/{index}"
    if tool == "poetry":
        source = f'[[tool.poetry.source]]\nname = "own"\nurl = "{url}"\npriority = "explicit"\n'
        return f'[tool.poetry.dependencies]\n{name} = {{ source = "own" }}\n{source}'
    own = f'[[tool.uv.index]]\nname = "own"\nurl = "{url}"\nexplicit = true\n'
    return f'[tool.uv.sources]\n{name} = {{ index = "own" }}\n{own}'


@pytest.mark.parametrize("tool", TOOLS)
def test_a_clash(indexes, tool):
    indexes.rivals()
    project = Project(indexes, tool, RIVALS)
    wanted = values(project.manifest.read_bytes())
    if tool in PROJECTS:
        wanted["project"]["dependencies"].remove("onnxruntime")
    assert project.paste(project.faults()["wheel-clash"]) == set(RIVALS)
    assert values(project.manifest.read_bytes()) == wanted
    assert project.manifest.read_text().count("# Kept") == 2
    project.sync()
    assert "wheel-clash" not in project.faults() and "onnxruntime" not in project.packages()


@pytest.mark.parametrize("tool", PROJECTS)
def test_a_clash_with_a_package_of_a_group(indexes, tool):
    indexes.rivals()
    group = '[dependency-groups]\ndev = ["steady", "OnnxRuntime>=1"]\n'
    project = Project(indexes, tool, ["onnxruntime-gpu"], group)
    assert project.paste(project.faults()["wheel-clash"]) == set(RIVALS)
    assert values(project.manifest.read_bytes())["dependency-groups"] == {"dev": ["steady"]}
    project.sync()
    assert "wheel-clash" not in project.faults()


@pytest.mark.parametrize(
    "group",
    [
        '[tool.uv]\ndev-dependencies = ["onnxruntime"]\n',
        '[dependency-groups]\nx = ["onnxruntime"]\n',
    ],
)
def test_a_clash_with_a_package_of_another_of_uvs_groups(indexes, group):
    indexes.rivals()
    project = Project(indexes, "uv", ["onnxruntime-gpu"], group, "--all-groups")
    assert project.paste(project.faults()["wheel-clash"]) == set(RIVALS)
    assert project.manifest.read_text().count("onnxruntime") == 1


def test_a_clash_with_a_package_of_an_extra_leaves_the_extra(indexes):
    indexes.rivals()
    project = Project(indexes, "uv", ["onnxruntime-gpu"], 'cpu = ["onnxruntime"]\n', "--extra cpu")
    before, clash = project.manifest.read_bytes(), project.faults()["wheel-clash"]
    assert "extra cpu asks for onnxruntime" in summaries(clash)[0]
    assert project.paste(clash) == set(RIVALS) and project.manifest.read_bytes() == before


def test_a_uv_project_does_without_what_another_package_asks_for(indexes):
    indexes.rivals()
    indexes.wheel("speech", "1.0", requires=["onnxruntime"])
    overrides = "  [tool.uv]\n  override-dependencies=['steady==1.0']\n"
    project = Project(
        indexes,
        "uv",
        ["speech", "onnxruntime-gpu"],
        overrides,
        rewrite=lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    )
    before = project.manifest.read_bytes()
    assert project.paste(project.faults()["wheel-clash"]) == set(RIVALS)
    never = b", \"onnxruntime; os_name == 'never'\""
    assert project.manifest.read_bytes() == before.replace(b"==1.0'", b"==1.0'" + never)
    shell(indexes.lab, "uv run --locked --project app true")
    assert "wheel-clash" not in project.faults()


def test_a_uv_project_whose_environment_is_a_link(indexes, lab):
    indexes.rivals()
    project = Project(indexes, "uv", RIVALS)
    lab.link("app/.venv", shutil.move(lab / "app/.venv", lab / "scratch"))
    assert project.paste(project.faults()["wheel-clash"]) == set(RIVALS)
    project.sync()
    assert "wheel-clash" not in project.faults()


@pytest.mark.parametrize("tool", TOOLS)
def test_another_build_comes_from_its_index_and_nothing_else_does(indexes, tool):
    indexes.torch("2.11.0", "13.0")
    indexes.torch("2.11.0+cu128", "12.8", index="whl/cu128")
    indexes.wheel("steady", "0.1", index="whl/cu128")
    project = Project(indexes, tool, ["torch"])
    assert project.paste(project.faults(driver="570")["driver-too-old"]) == {"torch"}
    project.sync()
    assert project.packages()["torch"] == "2.11.0+cu128" and project.packages()["steady"] == "1.0"
    assert project.faults(driver="570") == {}
    assert project.manifest.read_text().count("# Kept") == 2


@pytest.mark.parametrize("tool", ["pip", "uv pip"])
def test_an_index_that_cannot_be_reached_costs_nothing(indexes, lab, tool):
    indexes.torch("2.11.0", "13.0")
    project = Project(indexes, tool, ["torch"])
    [fix, *_] = commands(project.faults(driver="570")["driver-too-old"])
    lab.run(["bash", "-c", fix.replace("https://download.pytorch.org", indexes.url)])
    assert project.packages()["torch"] == "2.11.0"


@pytest.mark.parametrize("tool", TOOLS)
def test_a_newer_release_is_taken_and_the_framework_is_held(indexes, lab, tool):
    indexes.torch("2.8.0", "12.8")
    indexes.extension("1.0", NEW_ERROR)
    project = Project(indexes, tool, ["torch", "ext==1.0"])
    indexes.extension("2.0")
    indexes.torch("2.9.0", "12.8")
    indexes.extension("3.0", requires=["torch>=2.9"])
    shutil.rmtree(lab / "home/.cache", ignore_errors=True)
    job = [project.python, "-c", f"import ctypes; ctypes.CDLL('{project.site}/ext/{MODULE}')"]
    assert project.paste(Diagnosed(lab, job).only("package-mismatch"), 1) == {"ext"}
    project.sync()
    assert project.packages()["ext"] == "2.0" and lab.run(job).returncode == 0


@pytest.mark.parametrize("tool", PROJECTS)
def test_a_damaged_package_comes_from_the_projects_own_index(indexes, tool):
    indexes.wheel("acme", "1.0", indexes.files_in_two_parts("acme", "ours"), index="private")
    indexes.wheel("acme", "1.0")
    project = Project(indexes, tool, ["acme"], with_source(indexes, tool, "acme", "private"))
    (project.site / "acme/libpart.so").unlink()
    before = project.manifest.read_bytes()
    assert project.paste(project.faults()["broken-build"]) == {"acme"}
    assert (project.site / "acme/__init__.py").read_text() == "# ours\n"
    assert project.faults() == {} and project.manifest.read_bytes() == before


def test_a_damaged_package_that_a_uv_project_does_not_name(indexes, lab):
    indexes.wheel("acme", "1.0", indexes.files_in_two_parts("acme"))
    project = Project(indexes, "uv", [])
    shell(lab, "uv pip install -p app/.venv acme")
    (project.site / "acme/libpart.so").unlink()
    assert project.paste(project.faults()["broken-build"]) == {"acme"}
    assert project.faults() == {}


def test_poetry_changes_only_the_project_that_an_environment_belongs_to(indexes, lab):
    indexes.rivals()
    project = Project(indexes, "poetry", RIVALS)
    shutil.rmtree(lab / "app/.venv")
    shutil.copytree(lab / "app", lab / "twin")
    prefix = shell(lab, "poetry -q -C app install; poetry -C app env info -p").strip()

    def fix_from(folder):
        seen = lab.cudatrace("doctor", "--python", prefix, cwd=lab.folder(folder)).stdout
        return " ".join(seen.replace("\\\n", "").split())

    assert f"poetry -C {project.manifest.parent} remove" in fix_from("app/src")
    assert "poetry -C" not in fix_from("twin") and "next install may undo" in fix_from("twin")


def test_the_fix_for_a_job_under_uv_run_with_is_for_the_project(indexes, lab):
    project = Project(indexes, "uv", [])
    needed = lab.library("build-machine/libcutensor.so.2")
    module = lab.library(f"{project.site}/ext/{MODULE}", needs=[needed])
    shutil.rmtree(needed.parent)
    start = ["uv", "run", "--project", "app", "--no-sync", "--with", "steady==2.0", "python", "-c"]
    assert lab.run([*start, "pass"]).returncode == 0
    run = Diagnosed(lab, [*start, f"import ctypes; ctypes.CDLL('{module}')"])
    assert commands(run.only("library-missing"))[0].startswith(f"uv add --project {lab / 'app'} ")
