"""Each fault of a cache, and a stale lock, on the real compiler."""

import os
import signal
import subprocess
import time

import pytest

from harness.findings import commands, words
from harness.lab import unprivileged
from harness.paths import CACHE, COMMAND, STACKS
from harness.starts import importing_job
from harness.workloads import SETTINGS, WORKLOADS, toolkit

COMPILERS = {
    "triton": ("torch", "with_triton.py", "TRITON_CACHE_DIR"),
    "torch.compile": ("torch", "with_torch_compile.py", "TORCHINDUCTOR_CACHE_DIR"),
    "xla": ("jax", "with_xla.py", "JAX_COMPILATION_CACHE_DIR"),
    "cupy": ("cupy", "with_cupy.py", "CUPY_CACHE_DIR"),
    "warp": ("warp", "with_warp.py", "WARP_CACHE_PATH"),
    "cpp_extension": ("vllm", "with_cpp_extension.py", "TORCH_EXTENSIONS_DIR"),
    "flashinfer": ("vllm", "with_flashinfer.py", "FLASHINFER_WORKSPACE_BASE"),
}


class Job:
    def __init__(self, lab, compiler, wrap=list):
        stack, script, self.variable = COMPILERS[compiler]
        programs = STACKS / stack / "bin"
        self.lab, self.compiler = lab, compiler
        self.command = wrap([programs / "python", WORKLOADS / script])
        self.env = {**SETTINGS, "PATH": f"{programs}:/usr/bin:/bin", "CUDA_HOME": toolkit(lab)}

    def run(self, env):
        self.result = self.lab.launched(self.command, env={**self.env, **env}, timeout=1800)
        report = self.lab.report(self.result.trace)
        [self.cache] = [c for c in report["jit"]["caches"] if c["compiler"] == self.compiler]
        self.findings = {f["id"]: f for f in report["findings"] if f["id"].startswith("jit")}
        return self

    def cure(self, env):
        cure = self.findings["jit-cache"]["fixes"][0]["env"]
        assert self.run({**env, **cure}).result.returncode == 0, self.result.stderr
        assert self.cache["on"] and self.cache["writable"]
        return {**env, **cure}


@pytest.mark.parametrize(
    ("compiler", "env"),
    [
        ("xla", {}),
        ("triton", {"TRITON_ALWAYS_COMPILE": 1}),
        ("torch.compile", {"TORCHINDUCTOR_FORCE_DISABLE_CACHES": 1}),
        ("cupy", {"CUPY_CACHE_IN_MEMORY": 1}),
    ],
)
def test_a_cache_that_is_absent_or_off_is_cured_and_the_warm_run_is_quiet(lab, compiler, env):
    job = Job(lab, compiler).run(env)
    assert (job.cache["on"], job.cache["stalls_again"]) == (False, True)
    cured = job.cure(env)
    assert job.run(cured).findings == {}


def test_the_default_of_torch_compile_is_not_kept(lab):
    job = Job(lab, "torch.compile").run({})
    assert job.cache["path"].startswith(f"{lab.root}/torchinductor_") and not job.cache["kept"]
    assert "TORCHINDUCTOR_CACHE_DIR" in str(job.findings["jit-cache"]["fixes"])


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_cache_that_cannot_be_written(lab, compiler):
    job = Job(lab, compiler, unprivileged)
    lab.folder("sealed").chmod(0o555)
    env = {job.variable: lab / "sealed/cache"}
    assert job.run(env).cache["writable"] is False
    ended = job.result.returncode != 0
    assert ended == (compiler != "xla") == (job.findings["jit-cache"]["severity"] == "error")
    job.cure(env)


BUILD = """from torch.utils.cpp_extension import load
load("slow", ["slow.cpp"], is_python_module=False)"""


def test_the_lock_of_a_killed_build(lab):
    lab.write("slow.cpp", '#include <regex>\nint f() { return std::regex("a").flags(); }')
    programs = STACKS / "torch-cu124/bin"
    job, env = [programs / "python", "-c", BUILD], {"PATH": f"{programs}:/usr/bin:/bin"}
    options = {"env": lab.environment(env), "cwd": lab.root}
    with subprocess.Popen(job, start_new_session=True, **options) as first:
        while not list(lab.root.glob("home/.cache/torch_extensions/*/slow/build.ninja")):
            assert first.poll() is None
            time.sleep(0.01)
        os.killpg(first.pid, signal.SIGKILL)

    traced = [COMMAND, "run", "-o", "hang.gz", "--", *job]
    with subprocess.Popen(traced, stderr=subprocess.PIPE, text=True, **options) as second:
        assert "slow/lock, held by nobody" in next(x for x in second.stderr if "stuck-lock" in x)
        second.terminate()
        second.stderr.read()
    finding = lab.report(lab / "hang.gz")["findings"][0]
    assert (finding["id"], finding["severity"]) == ("stuck-lock", "error")
    cured = lab.run(["bash", "-c", f'{commands(finding)[0]} && exec "$@"', "-", *job], env)
    assert cured.returncode == 0, cured.stderr


def finding_of(lab, stack, script, name, env):
    command = [STACKS / stack / "bin/python", lab.write("job.py", script)]
    result = lab.launched(command, env={"JAX_PLATFORMS": "cpu", **env}, timeout=1800)
    assert result.returncode == 0, result.stderr
    return next((f for f in lab.report(result.trace)["findings"] if f["id"] == name), None)


TORCH_JOB = """import torch
@torch.compile(dynamic=False)
def forward(x): return (x.sin() + 1).relu()
for size in range(4, {end}): forward(torch.ones(size))"""

JAX_JOB = """import jax, numpy
@jax.jit
def step(x):
    for _ in range(40): x = jax.numpy.tanh(x @ x.T @ x)
    return x
for size in range(4, 64): step(numpy.ones((size, 8)))"""


def test_inductor_repeats_a_function_misses_on_a_setting_and_survives_a_move(lab):
    env = {"PYTHONPYCACHEPREFIX": CACHE / "bytecode", "TORCHINDUCTOR_CACHE_DIR": lab / "cache"}
    repeated = finding_of(lab, "torch", TORCH_JOB.format(end=10), "recompiled", env)
    assert "the function forward at least 6 times" in repeated["headline"]

    changed = {**env, "TORCHINDUCTOR_MAX_AUTOTUNE_POINTWISE": 1}
    missed = finding_of(lab, "torch", TORCH_JOB.format(end=7), "jit-stall", changed)
    assert "max_autotune_pointwise: was False, is True" in words(missed)

    (lab / "cache").rename(lab / "moved")
    hits = "\nassert torch._dynamo.utils.counters['inductor']['fxgraph_cache_hit'] == 1"
    moved = {**env, "TORCHINDUCTOR_CACHE_DIR": lab / "moved"}
    assert finding_of(lab, "torch", TORCH_JOB.format(end=5) + hits, "recompiled", moved) is None


def test_jax_repeats_a_function(lab):
    env = {"PYTHONPYCACHEPREFIX": CACHE / "bytecode"}
    assert "the function step" in finding_of(lab, "jax", JAX_JOB, "recompiled", env)["headline"]


def test_pytorch_without_bytecode(lab):
    script, env = "import torch._dynamo", {"PYTHONPYCACHEPREFIX": lab / "bytecode"}
    finding = finding_of(lab, "torch", script, "no-bytecode", {**env, **SETTINGS})
    assert "every start" in finding["headline"]
    finding_of(lab, "torch", script, "no-bytecode", env)
    assert finding_of(lab, "torch", script, "no-bytecode", {**env, **SETTINGS}) is None


@pytest.mark.parametrize("release", [f"3.{minor}" for minor in (*range(9, 16), "13t", "14t")])
def test_each_python_shows_the_file_that_it_compiles(lab, release):
    job = importing_job(lab, 2.5, "-B", python=STACKS / f"python-{release}/bin/python")
    [finding] = lab.report(lab.launched(job).trace)["findings"]
    assert finding["id"] == "no-bytecode" and "site-packages" in words(finding)
