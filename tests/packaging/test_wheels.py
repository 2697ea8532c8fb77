import json
import os
import platform
import re
import subprocess
import tarfile
import zipfile

import pytest

from harness.installs import DEMO, assert_works, files_below, make
from harness.isolation import unshared
from harness.lab import events
from harness.package_index import Index
from harness.paths import BUILD, CACHE, PYTHON, ROOT

TOOLCHAIN = CACHE / "wheel/environment"
MACHINE = platform.machine()
OTHER_MACHINE = {"x86_64": "aarch64", "aarch64": "x86_64"}[MACHINE]
each_machine = pytest.mark.parametrize("machine", [MACHINE, OTHER_MACHINE])


def call(*command, **env):
    """Installers need the machine's own settings, to reach their package index."""
    words = [str(word) for word in command]
    settings = {**os.environ, **{name: str(value) for name, value in env.items()}}
    result = subprocess.run(words, env=settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel_for(machine):
    (built,) = (BUILD / "dist").glob(f"*_{machine}.whl")
    return built


@pytest.fixture
def wheel():
    return wheel_for(MACHINE)


@pytest.fixture
def venv(lab):
    call(PYTHON, "-m", "venv", lab / "venv")
    return lab / "venv"


def assert_installed(lab, prefix):
    assert_works(lab, prefix / "bin/cudatrace", prefix / "lib/libcudatrace.so")
    assert (prefix / "share/man/man1/cudatrace.1").is_file()
    loaded = lab.run([prefix / "bin/cudatrace"], {"LD_TRACE_LOADED_OBJECTS": 1}).stdout
    for name in ("libelf.so.1", "libjansson.so.4", "libz.so.1"):
        assert f"{name} => {prefix}/bin/../lib/cudatrace/{name}" in loaded
        assert not (prefix / "lib/cudatrace" / name).is_symlink()


def assert_explains_and_cures(lab, venv):
    """As a user would: with pip alone, in the broken environment itself, far from any checkout."""
    command, job = (
        venv / "bin/cudatrace",
        [venv / "bin/python", lab.write("job.py", "import model")],
    )
    index = Index()
    try:
        index.release("core", "1.0", 1, "def old_name(): pass")
        index.release("core", "2.0", 9, "def new_name(): pass")
        index.release("model", "1.0", 2, "from core import old_name", requires=["core"])
        env = {"PIP_INDEX_URL": index.url, "PIP_CONFIG_FILE": os.devnull}
        assert lab.run([venv / "bin/pip", "install", "model"], env).returncode == 0

        run = lab.run([command, "run", "--", *job])
        assert run.returncode == 1 and "error[package-mismatch]" in run.stderr, run.stderr
        why = lab.run([command, "why", lab.write("job.log", lab.run(job).stderr)])
        assert "ended by ImportError: cannot import name 'old_name'" in why.stdout, why.stderr
        fix = lab.run([command, "fix", "--apply", "--format=json", "--", *job], env, timeout=600)
    finally:
        index.close()
    assert fix.returncode == 0, fix.stderr
    assert json.loads(fix.stdout)["changes"] == [{"name": "core", "before": "2.0", "after": "1.0"}]
    assert lab.run(job).returncode == 0


@each_machine
def test_auditwheel_agrees_with_the_tag(machine):
    wheel, tag = wheel_for(machine), f"manylinux_2_17_{machine}"
    assert re.fullmatch(rf"cudatrace-[\d.]+-py3-none-.*{tag}.*\.whl", wheel.name)
    verdict = " ".join(call(TOOLCHAIN / "bin/auditwheel", "show", wheel).split())
    assert f'is consistent with the following platform tag: "{tag}"' in verdict


@each_machine
def test_every_carried_library_has_its_notice(machine):
    archive = zipfile.ZipFile(wheel_for(machine))
    files = {name.rpartition("/")[2]: archive.read(name) for name in archive.namelist()}
    carried = set(re.findall(r"/lib/cudatrace/(lib\w+\.so)", " ".join(archive.namelist())))
    rows = re.findall(r"^  (lib\w+\.so) +\w+ +(\S+) +(.*)", files["NOTICE.txt"].decode(), re.M)
    assert {"libelf.so", "libjansson.so"} <= carried <= {library for library, _, _ in rows}
    for _, licence, texts in rows:
        assert licence.encode() in files["METADATA"]
        assert set(re.findall(r"\S+\.txt", texts)) <= set(files)
    assert re.search(rb"libelf-0\.\d+\.so", files["RELEASES.txt"])


@each_machine
def test_no_file_names_the_machine_that_built_it(machine):
    archive = zipfile.ZipFile(wheel_for(machine))
    for name in archive.namelist():
        assert not re.search(f"{CACHE}|{ROOT}/|/cudatrace-wheel-".encode(), archive.read(name)), (
            name
        )


def test_pip_installs_and_uninstalls_in_a_virtual_environment(lab, venv, wheel):
    before = files_below(venv)
    call(venv / "bin/pip", "install", "--no-index", wheel)
    assert_installed(lab, venv)
    call(venv / "bin/pip", "uninstall", "--yes", "cudatrace")
    assert files_below(venv) == before


def test_the_installed_wheel_explains_and_cures(lab, venv, wheel):
    call(venv / "bin/pip", "install", "--no-index", wheel)
    assert_explains_and_cures(lab, venv)


def test_pip_installs_for_a_user(lab, wheel):
    pip = [TOOLCHAIN / "bin/python", "-m", "pip"]
    call(*pip, "install", "--no-index", "--user", wheel, HOME=lab / "home")
    assert_installed(lab, lab / "home/.local")


def test_pip_installs_in_an_old_conda_environment(lab, wheel):
    create = ["micromamba", "create", "--yes", "--channel", "conda-forge", "--prefix", lab / "env"]
    call(*create, "python=3.8", "pip", CONDA_PKGS_DIRS=CACHE / "wheel/packages")
    call(lab / "env/bin/pip", "install", "--no-index", wheel)
    assert_installed(lab, lab / "env")


def test_uv_and_pipx_install_it_as_a_package_and_as_a_tool(lab, venv, wheel):
    call(venv / "bin/pip", "install", "uv", "pipx")
    uv = [venv / "bin/uv", "--no-cache", "--offline"]
    call(*uv, "pip", "install", "--python", venv / "bin/python", wheel)
    assert_installed(lab, venv)

    places = {"UV_TOOL_DIR": lab / "uv", "UV_TOOL_BIN_DIR": lab / "uv-bin"}
    call(*uv, "tool", "install", "--python", PYTHON, wheel, **places)
    assert_works(lab, lab / "uv-bin/cudatrace", lab / "uv/cudatrace/lib/libcudatrace.so")

    call(venv / "bin/pipx", "install", wheel, HOME=lab / "home", PIPX_HOME=lab / "pipx")
    library = lab / "pipx/venvs/cudatrace/lib/libcudatrace.so"
    assert_works(lab, lab / "home/.local/bin/cudatrace", library)


def test_it_runs_in_a_root_with_nothing_but_glibc_2_17(lab, wheel):
    sysroot = TOOLCHAIN / f"{MACHINE}-conda-linux-gnu/sysroot"
    root = lab.folder("root")
    call("cp", "-a", sysroot / "lib64", root)
    call("cp", "-a", DEMO / "cuda-12.1", root)
    call("cp", "-a", DEMO / "app", root)
    compiler = TOOLCHAIN / f"bin/{MACHINE}-conda-linux-gnu-gcc"
    linking = ["-ldl", "-Wl,--enable-new-dtags,-rpath,$ORIGIN/lib"]
    call(compiler, "-o", root / "app/train", ROOT / "docs/demo/train.c", *linking)
    call(TOOLCHAIN / "bin/pip", "install", "--no-index", "--prefix", root / "opt", wheel)

    lab.folder("root/proc")
    script = """mount --rbind /proc root/proc
        exec /usr/sbin/chroot root /opt/bin/cudatrace run -o /trace.gz -- /app/train"""
    unshare = unshared("--mount", *([] if os.geteuid() == 0 else ["--map-root-user"]))
    env = {"LD_LIBRARY_PATH": "/cuda-12.1/lib64", "HOME": "/home"}
    result = lab.run([*unshare, "sh", "-ec", script], env)
    assert "error[shadowed]" in result.stderr
    assert '"libc":"2.17"' in call("zcat", root / "trace.gz")


def test_the_wheel_for_the_other_processor_traces_and_reports_under_qemu(lab):
    """On glibc 2.17. The emulator follows no exec, so it starts the job and the command apart."""
    platform_tag = ["--platform", f"manylinux2014_{OTHER_MACHINE}", "--only-binary", ":all:"]
    pip = [TOOLCHAIN / "bin/pip", "install", "--no-index", "--root", lab.root, "--prefix", "/opt"]
    call(*pip, *platform_tag, "--dry-run", wheel_for(OTHER_MACHINE))
    call(PYTHON, "-m", "zipfile", "--extract", wheel_for(OTHER_MACHINE), lab / "unpacked")
    (prefix,) = lab.root.glob("unpacked/*.data/data")
    (prefix / "bin/cudatrace").chmod(0o755)
    compiler = TOOLCHAIN / f"bin/{OTHER_MACHINE}-conda-linux-gnu-gcc"
    make("demo-programs", f"CC={compiler}", build=lab / "build")

    sysroot = TOOLCHAIN / f"{OTHER_MACHINE}-conda-linux-gnu/sysroot"
    qemu = [f"qemu-{OTHER_MACHINE}-static", "-L", sysroot]
    env = {"LD_LIBRARY_PATH": lab / "build/demo/cuda-12.1/lib64", "CUDATRACE_DIR": lab / "trace"}
    preload = ["-E", f"LD_PRELOAD={prefix}/lib/libcudatrace.so"]
    assert lab.run([*qemu, *preload, lab / "build/demo/app/train"], env).returncode == 1
    [process] = events(lab / "trace", "process")
    assert (process["arch"], process["libc"]) == (OTHER_MACHINE, "2.17")

    command = [*qemu, prefix / "bin/cudatrace"]
    assert "error[shadowed]" in lab.run([*command, "report", lab / "trace"]).stdout
    assert lab.run([*command, "run", "sh", "-c", "exit 7"]).returncode == 7
    manual = "share/man/man1/cudatrace.1"
    assert b"shadowed" in (prefix / manual).read_bytes()


def test_the_source_archive_installs_and_holds_no_build(lab, venv):
    (archive,) = (BUILD / "dist").glob("*.tar.gz")
    with tarfile.open(archive) as opened:
        assert not [name for name in opened.getnames() if re.search(r"\.(o|so|whl)$", name)]
    call(venv / "bin/pip", "install", "--no-cache-dir", archive)
    assert_installed(lab, venv)


def test_pip_builds_the_last_commit_from_a_git_url(lab, venv):
    call(venv / "bin/pip", "install", "--no-cache-dir", f"git+file://{ROOT}")
    assert_installed(lab, venv)
    assert_explains_and_cures(lab, venv)
    (description,) = venv.glob("lib/*/site-packages/cudatrace-*.dist-info/WHEEL")
    assert re.findall("Tag: (.*)", description.read_text()) == [f"py3-none-linux_{MACHINE}"]


def test_pip_shows_which_dependency_is_missing(lab, venv):
    lab.write("include/jansson.h", "#error not installed")
    with pytest.raises(AssertionError, match="without the development files of Jansson"):
        call(venv / "bin/pip", "install", ROOT, CPPFLAGS=f"-I{lab / 'include'}")
