"""The cases, and how each is run: once traced, and at the same time once untraced."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from compare import Outcome, cupti_seconds, read_events
from programs import HERE, PREBUILT, installed

CASE_SECONDS = 100

# The jobs whose driver compiles nothing to time, and the compiler that each is to show.
JOBS = {
    "torch": None,
    "triton": "triton",
    "compile": "torch.compile",
    "jax": "xla",
    "cupy": "cupy",
    "graph": None,
    "fork": None,
}
# The jobs that fail on purpose, and the finding that is to explain each.
PROVOKED = {"no_memory": "gpu-memory", "wrong_ordinal": "gpu-unavailable", "one_gpu": "rank-setup"}
CACHES = [
    *("CUDA_CACHE_PATH", "TRITON_CACHE_DIR", "PYTORCH_KERNEL_CACHE_PATH"),
    *("TORCHINDUCTOR_CACHE_DIR", "CUPY_CACHE_DIR"),
]
SETTINGS = {
    "CUBLAS_WORKSPACE_CONFIG": ":4096:8",
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",
    "PYTHONDONTWRITEBYTECODE": "1",
}


@dataclass(frozen=True)
class Case:
    route: str
    loading: str
    state: str  # "warm" reuses the caches that "cold" filled

    def __str__(self) -> str:
        return f"{self.route}-{self.loading}-{self.state}"

    def command(self, programs: Path) -> list[str | Path]:
        if self.route in JOBS | PROVOKED:
            return [sys.executable, HERE / f"jobs/with_{self.route}.py"]
        code = programs / ("cubin" if self.state == "native" else "ptx")
        commands: dict[str, list[str | Path]] = {
            "static": [code / "static"],
            "shared": [code / "shared"],
            "rdc": [programs / "rdc/static"],
            "extension": [
                sys.executable,
                HERE / "jobs/with_extension.py",
                code / "libextension.so",
            ],
        }
        driver: list[str | Path] = [PREBUILT / "driver_case", self.route, code / "kernel.fatbin"]
        return commands.get(self.route, driver)


def chain(route: str, loading: str = "lazy", states: str = "cold warm native") -> list[Case]:
    return [Case(route, loading, state) for state in states.split()]


# The cases of a chain share their caches, and so run in turn. What matters most comes first: that
# PyTorch computes the same, then the claims, then the other frameworks, then eager loading.
CHAINS = [
    chain("torch", states="cold"),
    chain("static"),
    chain("module"),
    chain("unhooked", "eager", "cold"),
    *(chain(route, states="cold") for route in PROVOKED),
    chain("extension"),
    *(chain(route, states="cold warm") for route in ("triton", "compile", "cupy")),
    *(chain(route, states="cold") for route in ("jax", "graph", "fork", "rdc")),
    chain("shared"),
    chain("library"),
    *(chain(route, "eager") for route in ("static", "library", "module", "extension")),
]


def execute(command: list[str | Path], env: dict[str, object], log: Path) -> str | None:
    """What the command printed, or None if it failed. No process of it is left."""
    merged = {**os.environ, **SETTINGS, **{name: str(value) for name, value in env.items()}}
    printed = log.with_suffix(".out")
    with log.open("w") as errors, printed.open("w") as output:
        try:
            job = subprocess.Popen(
                command, env=merged, stdout=output, stderr=errors, start_new_session=True
            )
            job.wait(CASE_SECONDS)
        except subprocess.TimeoutExpired as error:
            print(error, file=errors)
            os.killpg(job.pid, signal.SIGKILL)
            job.wait()
        except OSError as error:
            print(error, file=errors)
            return None
    return printed.read_text(errors="replace") if job.returncode == 0 else None


def report_of(command: Path, folder: Path) -> Any:
    """Saves the trace as a fixture, and gives its report, or None."""
    words: list[str | Path] = [command, "report", folder / "trace", "--save", folder / "trace.gz"]
    execute(words, {}, folder / "report.log")
    execute([command, "report", "--format=json", folder / "trace.gz"], {}, folder / "json.log")
    text = (folder / "json.out").read_text()
    return json.loads(text) if text else None


def run(case: Case, output: Path, cupti: Path | None) -> Outcome:
    folder = output / str(case)
    folder.mkdir()
    records, command = folder / "cupti-records", installed(output / "programs")
    timed = case.route not in JOBS | PROVOKED

    def under(side: str, prefix: list[str | Path], env: dict[str, object]) -> str | None:
        for cache in CACHES:
            place = env[cache] = output / "caches" / f"{case.route}-{case.loading}-{side}" / cache
            place.mkdir(parents=True, exist_ok=True)
        env["CUDA_MODULE_LOADING"] = case.loading.upper()
        return execute([*prefix, *case.command(output / "programs")], env, folder / f"{side}.log")

    oracle: dict[str, object] = {
        "CUDA_INJECTION64_PATH": PREBUILT / "libcupti_jit.so",
        "CHECK_CUPTI": cupti or "libcupti.so",
        "CHECK_RECORDS": records,
    }
    with ThreadPoolExecutor() as pool:
        untraced = pool.submit(under, "untraced", [], oracle if timed else {})
        traced = under("traced", [command, "run", "--"], {"CUDATRACE_DIR": folder / "trace"})
    report = report_of(command, folder)
    return Outcome(
        route=case.route,
        state=case.state,
        traced_output=traced,
        untraced_output=untraced.result(),
        events=read_events(folder / "trace"),
        reported=report and report["jit"]["seconds"],
        cupti=cupti_seconds(records.read_text()) if records.exists() else None,
        timed=timed,
        compiler=JOBS.get(case.route) if case.state == "cold" else None,
        report=report,
        provokes=PROVOKED.get(case.route),
    )
