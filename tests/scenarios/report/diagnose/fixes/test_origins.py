"""A package comes back from where it came, though the index has a stranger's of its name."""

import gzip

import pytest

from harness.cures import shell
from harness.findings import Diagnosed
from harness.projects import MODULE, Project

# It hands over the wheel that lies beside it.
BACKEND = """import glob, shutil
def build_wheel(folder, config_settings=None, metadata_directory=None):
    [name] = glob.glob("*.whl")
    shutil.copy(name, folder)
    return name
build_editable = build_wheel
"""
BUILD_SYSTEM = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
COMMIT = "git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm a"
ORIGINS = {
    "file": "{wheel}",
    "address": "{url}/private/acme/{wheel.name}",
    "folder": "{root}/source/part",
    "editable": "-e {root}/source/part",
    "repository": "'acme @ git+file://{root}/source#subdirectory=part'",
}


def source_tree(lab, wheel):
    lab.write(f"source/part/{wheel.name}", wheel.read_bytes())
    lab.write("source/part/backend.py", BACKEND)
    lab.write("source/part/pyproject.toml", BUILD_SYSTEM)


@pytest.mark.parametrize("tool", ["pip", "uv pip"])
@pytest.mark.parametrize("origin", ORIGINS)
def test_a_damaged_package(indexes, lab, tool, origin):
    wheel = indexes.wheel(
        "acme", "1.0", indexes.files_in_two_parts("acme", "ours"), index="private"
    )
    indexes.wheel("acme", "1.0")
    source_tree(lab, wheel)
    shell(lab, f"cd source; {COMMIT}")
    wanted = ORIGINS[origin].format(wheel=wheel, url=indexes.url, root=lab.root)
    project = Project(indexes, tool, [], options=wanted)
    if origin == "repository":
        shell(lab, f"cd source; rm part/*.whl; {COMMIT}")
    (project.site / "acme/libpart.so").unlink()

    job = [project.python, "-c", f"import ctypes; ctypes.CDLL('{project.site}/acme/{MODULE}')"]
    run = Diagnosed(lab, job)
    assert indexes.url.encode() not in gzip.decompress(run.result.trace.read_bytes())
    assert project.paste(run.only("broken-build")) == {"acme"}
    assert (project.site / "acme/__init__.py").read_text() == "# ours\n"
    record = (project.site / "acme-1.0.dist-info/direct_url.json").read_text()
    assert ('editable":true' in record.replace(" ", "")) == (origin == "editable")
    assert lab.run(job).returncode == 0


def test_a_build_of_pytorchs_own_index(indexes):
    indexes.torch("2.11.0+cu128", "12.8", index="whl/cu128")
    options = f"--index {indexes.url}/whl/cu128"
    project = Project(indexes, "uv pip", ["torch"], options=options)
    (project.site / "torch/lib/libc10.so").unlink()
    [finding] = project.faults().values()
    assert project.paste(finding) == {"torch"} and project.faults() == {}


def test_a_package_from_a_folder_is_built_again_from_there(indexes, lab):
    def build(code):
        files = {f"acme/{MODULE}": lab.library(f"built/{MODULE}", code)}
        source_tree(lab, indexes.wheel("acme", "1.0", files, index="private"))

    build("extern int gone; int use(void) { return gone; }")
    project = Project(indexes, "pip", [], options=lab / "source/part")
    build("")
    assert project.paste(project.faults()["broken-build"]) == {"acme"} and project.faults() == {}


def test_one_paste_restores_every_package_that_lost_files(indexes, lab):
    for name in ("cupy", "nvidia-extra"):
        indexes.wheel(name, "1.0", indexes.files_in_two_parts(name.replace("-", "_")))
    project = Project(indexes, "uv pip", ["cupy", "nvidia-extra"])
    for part in project.site.glob("*/libpart.so"):
        part.unlink()
    job = [project.python, "-c", f"import ctypes; ctypes.CDLL('{project.site}/cupy/{MODULE}')"]
    finding = Diagnosed(lab, job).only("broken-build")
    assert project.paste(finding) == {"cupy", "nvidia-extra"}
    assert len(list(project.site.glob("*/libpart.so"))) == 2
