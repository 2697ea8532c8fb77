"""Each kind of environment gets its trials in a copy, by its own installer and settings."""

import shutil
from pathlib import Path

import pytest

from harness.paths import PYTHON
from harness.trials import changes, fix, outcomes, paste, snapshot

PROJECT = '[project]\nname = "job"\nversion = "1"\nrequires-python = ">=3.8"\n'
CURE = {"core": "1.5"}

# Each of these would reach the original through a link.
VANDAL = """import os, subprocess, sys, core
file = core.__file__
open(file, "a").write("\\n# appended")
os.chmod(os.path.join(sys.prefix, "pyvenv.cfg"), 0o600)
os.truncate(f"{sys.prefix}/bin/activate.nu", 0)
subprocess.run(f"echo '# more' >> {sys.prefix}/bin/activate", shell=True, check=True)
os.fchmod(os.open(f"{sys.prefix}/bin/activate.csh", os.O_RDONLY), 0o600)
assert "appended" in open(file).read()
import model"""


def without_guard(lab):
    """Starts a command for which, as on an old kernel, no seccomp filter can be installed."""
    code = r"""
    #include <errno.h>
    #include <linux/filter.h>
    #include <linux/seccomp.h>
    #include <sys/prctl.h>
    #include <sys/syscall.h>
    #include <unistd.h>
    int main(int argc, char **argv)
    {
        struct sock_filter steps[] = {
            BPF_STMT(BPF_LD | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_seccomp, 0, 1),
            BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps}) ||
               execv(argv[1], argv + 1);
    }"""
    return [lab.program("old-kernel", code)]


@pytest.mark.parametrize("copy", ["hard links", "symbolic links", "whole files"])
def test_a_job_that_writes_to_its_environment_changes_only_the_copy(lab, site, copy, request):
    job = site.broken(VANDAL)
    more = {"wrapper": without_guard(lab)} if copy == "whole files" else {}
    if copy == "symbolic links":
        elsewhere = Path("/dev/shm") / f"cudatrace-test-{site.index.server.server_port}"
        request.addfinalizer(lambda: shutil.rmtree(elsewhere, ignore_errors=True))
        more = {"env": {"XDG_STATE_HOME": elsewhere, "TMPDIR": elsewhere}}
    before = snapshot(site.prefix)
    assert changes(fix(lab, job, **more)) == CURE
    assert snapshot(site.prefix) == before


def test_the_original_cannot_be_written_by_its_own_path(lab, site):
    code = f"try: open('{site.prefix}/note', 'w')\nexcept OSError: print('refused')\nimport model"
    job = site.broken(code)
    assert changes(fix(lab, job)) == CURE
    assert not (site.prefix / "note").exists()


@pytest.mark.parametrize("way", ["script", "path", "activating shell script", "absolute path"])
def test_every_way_of_starting_python_leads_to_the_copy(lab, site, way):
    site.broken(script="serve")
    lab.write("activating.sh", f". {site.prefix}/bin/activate\nserve")
    lab.write("absolute.sh", f"{site.python} job.py")
    job, env = {
        "script": ([site.prefix / "bin/serve"], {}),
        "path": (["serve"], {"PATH": f"{site.prefix}/bin:{lab.env['PATH']}"}),
        "activating shell script": (["bash", "activating.sh"], {}),
        "absolute path": (["sh", "absolute.sh"], {}),
    }[way]
    before = snapshot(site.prefix)
    assert changes(fix(lab, job, env=env)) == CURE
    assert snapshot(site.prefix) == before


def test_pip_with_an_index_and_a_password_in_its_own_file(lab, site):
    site.run(PYTHON, "-m", "venv", site.prefix)
    job = site.broken()
    (lab / "tools/uv").unlink()
    site.index.login = "me:p@ss"
    address = f"http://me:p%40ss@{site.index.host}/simple"
    lab.write("home/.config/pip/pip.conf", f"[global]\nindex-url = {address}\n")
    before = snapshot(site.prefix)
    answer = fix(lab, job)
    assert answer["fix"]["command"] == f"{site.python} -m pip install core==1.5"
    assert snapshot(site.prefix) == before and "p%40ss" not in str(answer)


def test_a_proxy_and_a_netrc_file(lab, site):
    job = site.broken()
    site.index.login = "me:secret"
    lab.write("home/.netrc", "machine localhost login me password secret\n").chmod(0o600)
    env = {
        "UV_DEFAULT_INDEX": "http://localhost:1/simple",
        "http_proxy": f"http://{site.index.host}",
    }
    assert changes(fix(lab, job, env=env)) == CURE


def test_offline_it_tries_what_the_installer_has_kept(lab, site):
    site.drift()
    site.install("model", "core==1.5")
    job = site.job("import model")
    assert lab.launched(job).returncode == 0
    site.install("core==1.9")
    site.index.close()
    answer = fix(lab, job)
    assert (changes(answer), answer["offline"]) == (CURE, True)
    assert "only what needs no download" in answer["notes"][0]


def test_a_uv_project_is_cured_in_its_manifest(lab, site):
    site.drift()
    lab.env.pop("UV_DEFAULT_INDEX")
    index = f'[[tool.uv.index]]\nurl = "{site.index.url}"\ndefault = true\n'
    project = lab.write("project/pyproject.toml", PROJECT + index).parent
    lab.write("project/helper.py", "import model")
    lab.write("project/job.py", "import helper")
    site.run("uv", "add", "-q", "--project", project, "model")
    job, before = ["uv", "run", "python", "job.py"], snapshot(project)
    assert "uv add" in fix(lab, job, cwd=project)["fix"]["command"]
    assert snapshot(project) == before

    assert fix(lab, job, "--apply", cwd=project)["applied"]
    assert "core==1.5" in (project / "pyproject.toml").read_text()
    assert lab.run(job, {"PYTHONDONTWRITEBYTECODE": "1"}, cwd=project).returncode == 0
    assert lab.cudatrace("fix", "--undo", cwd=project).returncode == 0
    assert snapshot(project) == before


def test_a_python_that_is_no_environment(lab, site):
    """It is laid out as a container's own is, with pip and the packages in the user's folder."""
    site.drift()
    (pip,) = Path("/usr/share/python-wheels").glob("pip-*.whl")
    user = Path(site.run(PYTHON, "-c", "import site; print(site.getusersitepackages())").strip())
    site.run("uv", "pip", "install", "-q", "--target", user, "model", pip)
    lab.env |= {"PIP_INDEX_URL": site.index.url, "PIP_USER": "1"}
    job = [PYTHON, lab.write("job.py", "import model\nmodel.main()")]
    before = snapshot(user)
    answer = fix(lab, job, "--trials", "1")
    assert outcomes(answer) == ["cured"] and snapshot(user) == before
    assert paste(lab, answer, job) == "works\n"
