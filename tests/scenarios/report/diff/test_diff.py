"""`diff` on real runs, and on written traces for machines that a test cannot have."""

import gzip
import json

import pytest

from harness.layouts import Environment, released
from harness.standin import fatbin, gpu_library, module_loader, on_standin, ptx, ptx_image
from harness.written_trace import Process, write

CUDNN = "libcudnn.so.8"


def diff(lab, a, b):
    result = lab.cudatrace("diff", "--format", "json", a, b)
    differences = json.loads(result.stdout)["differences"]
    assert result.returncode == bool(differences)
    return {(d["kind"], d["name"]): (d["a"], d["b"]) for d in differences}


def opened(lab, folder, *names, **env):
    command = [lab / "bin/opener", *(names or [CUDNN])]
    return lab.launched(command, env={"LD_LIBRARY_PATH": lab / folder, **env}).trace


@pytest.fixture(autouse=True)
def opener(lab):
    return lab.opener()


def test_pids_homes_and_the_way_of_tracing_are_no_difference(lab, opener):
    for user in ("ann", "bo"):
        released(lab, f"{user}/cudnn", CUDNN, "8.9.7")
    first = opened(lab, "ann/cudnn", HOME=lab / "ann", PATH=f"{lab}/ann/bin:/bin")
    env = {"HOME": lab / "bo", "LD_LIBRARY_PATH": lab / "bo/cudnn"}
    second = lab.preloaded(["sh", "-c", f"/bin/true; {opener} {CUDNN}"], env).trace
    assert diff(lab, first, second) == {}
    assert lab.cudatrace("diff", first, second).stdout.startswith("cudatrace diff: no difference")


def test_another_release_is_shown_with_the_variable_that_chose_it(lab):
    released(lab, "home/old", CUDNN, "8.1.0")
    released(lab, "home/new", CUDNN, "8.9.7")
    a, b = opened(lab, "home/old"), opened(lab, "home/new")
    assert diff(lab, a, b) == {
        ("library", CUDNN): ("8.1.0, in ~/old", "8.9.7, in ~/new"),
        ("variable", "LD_LIBRARY_PATH"): ("~/old", "~/new"),
    }
    text = lab.cudatrace("diff", a, b).stdout
    assert f"  {CUDNN}  A  8.1.0, in ~/old\n" in text


def test_a_repair_shows_as_a_finding_that_is_gone(lab):
    broken = opened(lab, "home/lib")
    released(lab, "home/lib", CUDNN, "8.9.7")
    found = diff(lab, broken, opened(lab, "home/lib"))
    assert found["run", "outcome"] == ("exit 1", "exit 0")
    assert found["finding", "library-missing"][1] is None
    assert found["library", CUDNN] == ("not found", "8.9.7, in ~/lib")


def test_wheels_compare_by_version_and_not_by_environment(lab):
    def run(name, torch, cudnn):
        venv = Environment(lab, name)
        venv.package("torch", torch)
        wheel = venv.wheel("nvidia-cudnn-cu12", cudnn, f"nvidia/cudnn/lib/{CUDNN}")
        return opened(lab, "none", venv.library("torch/_C.so", needs=[wheel], runpath=wheel.parent))

    first = run("a", "2.1.0", "8.9.2.26")
    assert diff(lab, first, run("b", "2.1.0", "8.9.2.26")) == {}
    assert set(diff(lab, first, run("c", "2.2.0", "8.9.7.29"))) == {
        ("framework", "PyTorch"),
        ("library", CUDNN),
    }


def test_other_libraries_count_where_both_runs_asked_for_them(lab):
    for folder in ("home/a", "home/b"):
        lab.library(f"{folder}/libopenblas.so.0")
    lab.library("home/b/libextra.so")
    a = opened(lab, "home/a", "libopenblas.so.0")
    b = opened(lab, "home/b", "libopenblas.so.0", "libextra.so")
    assert [name for kind, name in diff(lab, a, b) if "library" in kind] == ["libopenblas.so.0"]


def test_the_gpu_the_driver_and_the_compiling_are_compared(lab):
    command = [module_loader(lab), gpu_library(lab, "libcode.so", fatbin(ptx_image(ptx(75))))]
    cold = lab.launched(command, env=on_standin(busy_ms=400)).trace
    warm = lab.launched(command, env=on_standin()).trace
    assert diff(lab, cold, warm)["jit", "time"][0].endswith(" in 1 compile")
    other = lab.launched(command, env=on_standin(sm=75, gpu="Tesla T4", api=12040)).trace
    found = diff(lab, warm, other)
    assert found["machine", "GPU"] == ("sm_86 (RTX 3090)", "sm_75 (T4)")
    assert found["machine", "driver's CUDA"] == ("12.9", "12.4")


def machine(lab, seconds=0, facts=None, **fields):
    process = Process(**fields).start_driver()
    if seconds:
        process.compile("/lib/libcublas.so.10", 1, seconds)
    return write(lab, process.exit(), facts=facts or {})


@pytest.mark.parametrize(
    ("a", "b", "differs"), [(4.5, 5.5, False), (0.3, 0.9, False), (3, 60, True)]
)
def test_timing_noise_is_no_difference(lab, a, b, differs):
    found = diff(lab, machine(lab, a), machine(lab, b))
    assert set(found) == ({("jit", "time"), ("finding", "jit-stall")} if differs else set())


def test_processors_are_compared_and_the_unknown_is_said_to_be(lab):
    def host(arch, processor):
        return machine(lab, arch=arch, facts={"system": {"processor": processor}})

    intel = host("x86_64", "Xeon")
    assert diff(lab, intel, host("aarch64", "Grace")) == {
        ("machine", "architecture"): ("x86_64", "aarch64"),
        ("machine", "processor"): ("Xeon", "Grace"),
    }
    result = lab.cudatrace("diff", intel, host("x86_64", None))
    assert result.returncode == 0
    assert "only one trace has it: processor" in result.stdout


def test_values_stay_text_and_bad_traces_are_named(lab):
    plain, wild = machine(lab), machine(lab, env={"XLA_FLAGS": "\033[2J"})
    assert "\\x1b[2J" in lab.cudatrace("diff", plain, wild).stdout
    for arguments, message in [([plain, "absent"], "absent"), ([plain], "needs TRACE TRACE")]:
        result = lab.cudatrace("diff", *arguments)
        assert (result.returncode, message in result.stderr) == (2, True)


def started(lab, *arguments, **env):
    return lab.launched(["true", *arguments], env=env).trace


def test_arguments_are_compared_by_option_in_any_order(lab):
    first = started(lab, "a.py", "--size", "8", "--shift=-1", "--eager", "--lr", "-1", "seed=1")
    second = started(lab, "b.py", "--lr", "-1", "seed=2", "--shift", "-1", "--size=16")
    assert diff(lab, first, second) == {
        ("argument", "operands"): ("a.py", "b.py"),
        ("argument", "--size"): ("8", "16"),
        ("argument", "--eager"): ("given", None),
        ("argument", "seed"): ("1", "2"),
    }


def test_variables_that_tune_a_library_are_compared(lab):
    first = started(lab, OMP_NUM_THREADS=1, VLLM_SERVICE_HOST="10.0.0.1", EDITOR="vi")
    second = started(lab, OMP_NUM_THREADS=4, TORCHINDUCTOR_MAX_AUTOTUNE=1)
    assert diff(lab, first, second) == {
        ("variable", "OMP_NUM_THREADS"): ("1", "4"),
        ("variable", "TORCHINDUCTOR_MAX_AUTOTUNE"): (None, "1"),
    }


def test_a_secret_that_changed_is_never_shown(lab):
    def with_secret(word):
        arguments = ["--api-key", f"-{word}", word, f"--hub=https://kim:{word}@hub", "-c"]
        arguments += [f"serve --token {word}", f"db.password={word}"]
        env = {"HF_TOKEN": f"zz{word}", "HF_ENDPOINT": f"https://zz{word}", "VLLM_X": f"zz{word}"}
        return started(lab, *arguments, **env)

    first, second = with_secret("zebrafish"), with_secret("zebrafinch")
    found = diff(lab, first, second)
    assert found["argument", "--api-key"] == ("***", "***") and ("variable", "HF_ENDPOINT") in found
    assert "zebra" not in str(found) + lab.cudatrace("diff", first, second).stdout
    assert b"zzzebra" not in gzip.decompress(first.read_bytes())
