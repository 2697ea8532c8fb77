"""The verdict on each compiler's cache. tests/real/test_caches.py has the real compilers."""

import shutil
import tempfile
from pathlib import Path

import pytest

from harness.findings import Diagnosed, commands
from harness.lab import unprivileged
from harness.paths import BUILD
from harness.watched import SITE, python_job

FILL = """
def fill(variable):
    hold()
    os.makedirs(os.environ[variable], exist_ok=True)
    open(os.environ[variable] + "/entry", "w").close()
"""
TRITON = FILL + "triton(lambda: fill('TRITON_CACHE_DIR'))"


@pytest.fixture
def lasting():
    """The lab is in /tmp, which does not last."""
    folder = Path(tempfile.mkdtemp(dir=BUILD))
    yield folder
    shutil.rmtree(folder)


def judged(lab, script, env):
    run = Diagnosed(lab, python_job(lab, script), env)
    caches = {cache["compiler"]: cache for cache in run.report["jit"]["caches"]}
    return run, caches, next((f for f in run.report["findings"] if f["id"] == "jit-cache"), None)


def skip_unless_kept(cache):
    if not cache["kept"]:
        pytest.skip("the build folder is itself temporary, or in a container's own layer")


def test_a_sound_cache_raises_nothing(lab, lasting):
    _, caches, finding = judged(lab, TRITON, {"TRITON_CACHE_DIR": lasting})
    skip_unless_kept(caches["triton"])
    wanted = {"path": str(lasting), "on": True, "writable": True, "stalls_again": False}
    assert caches["triton"].items() >= wanted.items() and finding is None


def test_the_variable_counts_as_it_is_while_the_job_runs(lab):
    script = f"os.environ['TRITON_CACHE_DIR'] = {str(lab / 'late')!r}\n{TRITON}"
    _, caches, _ = judged(lab, script, {"TRITON_CACHE_DIR": lab / "early"})
    assert caches["triton"]["path"] == str(lab / "late")


def test_one_paste_cures_the_caches_of_all_that_compiled_and_no_other(lab):
    env = {"TRITON_ALWAYS_COMPILE": 1, "TRITON_CACHE_DIR": lab / "cache"}
    _, caches, finding = judged(lab, f"{TRITON}; xla(hold)", env)
    assert [(c["on"], c["stalls_again"]) for c in caches.values()] == [(False, True)] * 2
    cure = finding["fixes"][0]["env"]
    assert cure["TRITON_ALWAYS_COMPILE"] is None and cure["JAX_COMPILATION_CACHE_DIR"]
    assert {name.split("_")[0] for name in cure} == {"TRITON", "JAX"}
    _, caches, _ = judged(lab, f"{TRITON}; xla(hold)", {**env, **cure})
    assert [cache["on"] for cache in caches.values()] == [True, True]


def test_the_default_of_torch_compile_is_not_kept(lab, lasting):
    script = "torch_compile(hold)"
    _, caches, finding = judged(lab, script, {"USER": "kim", "HOME": lasting})
    assert caches["torch.compile"]["path"] == str(lab / "torchinductor_kim")
    assert (caches["torch.compile"]["kept"], finding["severity"]) == (False, "note")
    assert "TORCHINDUCTOR_CACHE_DIR" in str(finding["fixes"])


def test_a_cache_that_cannot_be_written_is_an_error_where_it_ends_the_job(lab):
    lab.folder("sealed").chmod(0o555)
    job, env = unprivileged(python_job(lab, TRITON)), {"TRITON_CACHE_DIR": lab / "sealed/cache"}
    run = Diagnosed(lab, job, env)
    assert "PermissionError" in run.result.stderr
    assert (run.ids[0], run.report["findings"][0]["severity"]) == ("jit-cache", "error")
    assert run.paste(commands(run.report["findings"][0])[0]).stderr.count("PermissionError") == 0


def test_a_warm_run_is_quiet(lab):
    run, caches, _ = judged(lab, "cached_triton(hold)", {"TRITON_CACHE_DIR": lab / "cache"})
    assert "triton" in caches and run.ids == []


def test_a_program_that_sets_its_cache_up_itself_is_not_told_that_it_has_none(lab):
    _, caches, finding = judged(lab, "setting = 'jax_compilation_cache_dir'; xla(hold)", {})
    assert (caches["xla"]["on"], finding) == (None, None)


def test_the_bare_library_gives_the_caches_and_says_what_it_missed(lab):
    library = lab.library(f"{SITE}/jaxlib/libjax_common.so")
    job = python_job(lab, f"import ctypes; ctypes.CDLL({str(library)!r})")
    report = lab.report(lab.preloaded(job).trace)
    assert [(c["compiler"], c["on"]) for c in report["jit"]["caches"]] == [("xla", False)]
    assert report["profile"] is None and "'cudatrace run' would see" in report["caveats"][0]


def test_a_cure_says_what_it_should_save_in_every_format(lab):
    run, _, finding = judged(lab, "xla(hold)", {})
    saved = finding["fixes"][0]["estimated_seconds_saved"]
    assert 0.5 <= saved <= run.report["jit"]["seconds"] + 0.05
    for form in ("text", "markdown", "html"):
        shown = lab.cudatrace("report", "--format", form, run.result.trace).stdout
        assert "of a start like this one (an estimate)" in shown


@pytest.mark.parametrize(
    "prose",
    ["# jax_compilation_cache_dir", "x = '#'  # set_cache_dir(x)", '"""\nset_cache_dir(x)\n"""'],
)
def test_a_comment_sets_no_cache_up(lab, prose):
    _, caches, _ = judged(lab, f"{prose}\nxla(hold)", {})
    assert caches["xla"]["fault"] == "absent"


def test_a_cache_that_is_kept_is_not_to_be_kept(lab, lasting):
    run, caches, _ = judged(lab, TRITON, {"TRITON_CACHE_DIR": lasting})
    skip_unless_kept(caches["triton"])
    [fix] = run.report["findings"][0]["fixes"]
    assert fix["summary"].startswith("Nothing is needed")


def test_a_move_takes_along_what_survives_it_and_says_what_does_not(lab, lasting):
    env = {"TORCHINDUCTOR_CACHE_DIR": lab / "old cache", "TRITON_CACHE_DIR": lab / "triton"}
    script = f"{TRITON}; torch_compile(lambda: fill('TORCHINDUCTOR_CACHE_DIR'))"
    _, _, finding = judged(lab, script, {**env, "HOME": lasting})
    fix = finding["fixes"][0]
    if "env" not in fix:
        pytest.skip("no folder lasts here, so there is nowhere to move to")
    assert "entries of Triton do not survive a move" in fix["summary"]
    assert lab.run(["bash", "-c", fix["command"]]).returncode == 0
    assert Path(fix["env"]["TORCHINDUCTOR_CACHE_DIR"], "entry").exists()
    assert not Path(fix["env"]["TRITON_CACHE_DIR"], "entry").exists()
