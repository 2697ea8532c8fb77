"""tests/gpu/run with no GPU: it skips, and its comparison tells right from wrong."""

import dataclasses
import importlib

import pytest

from harness.paths import BUILD, PYTHON, ROOT, STANDIN, WHEELS
from harness.standin import fatbin, on_standin, ptx, ptx_image

CHECK = ROOT / "tests/gpu"


@pytest.fixture
def compare(monkeypatch):
    monkeypatch.syspath_prepend(CHECK)
    return importlib.import_module("compare")


def call(number, kind, start, end, **fields):
    begin = {"ev": "call", "id": number, "kind": kind, "t": int(start * 1e9), **fields}
    return [begin, {"ev": "call_end", "id": number, "t": int(end * 1e9)}]


def test_with_no_gpu_it_says_so_and_skips(lab):
    env = on_standin(init=100, TEST_BUILD=BUILD, CUDA_HOME=lab.root, PATH=lab.root)
    result = lab.run([PYTHON, "-B", CHECK / "run"], env)
    assert result.returncode == 0
    assert result.stdout.startswith("Skipped: there is no usable GPU (cuInit failed: 100).")


def test_the_kernel_compiles(lab):
    script = """if True:
        import ctypes, sys
        nvrtc, program = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
        source = open(sys.argv[2], "rb").read()
        nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, None, 0, None, None)
        sys.exit(nvrtc.nvrtcCompileProgram(program, 0, None))"""
    nvrtc = WHEELS / "cuda_nvrtc/lib/libnvrtc.so.12"
    assert lab.run([PYTHON, "-c", script, nvrtc, CHECK / "kernel.cu"]).returncode == 0


def test_cupti_records_count_only_when_complete(compare):
    assert compare.cupti_seconds("0 2000000000\n1000000000 3000000000\ncomplete\n") == 3
    assert compare.cupti_seconds("complete\n") == 0
    assert compare.cupti_seconds("0 2000000000\n") is None


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({}, None),
        ({"reported": 3.0, "events": call(1, "compiler", 0, 1, compiler="NVRTC")}, None),
        ({"reported": 3.0}, "times differ"),
        ({"reported": 0.0}, "times differ"),
        ({"state": "warm", "cupti": 0.0}, "times differ"),
        ({"reported": 0.0, "cupti": 0.0}, "nothing was compiled"),
        ({"cupti": None}, "no record from CUPTI"),
        ({"reported": None}, "no report"),
        ({"traced_output": None}, "behaves differently under cudatrace"),
        ({"untraced_output": None}, "fails without cudatrace"),
        ({"route": "triton"}, "ptxas not seen"),
    ],
)
def test_each_fault_is_named(compare, change, fault):
    sound = compare.Outcome("static", "cold", "ok", "ok", [], reported=2.1, cupti=2.0)
    assert compare.fault(dataclasses.replace(sound, **change)) == fault


def report(*findings, **seconds):
    rows = [{"compiler": name, "seconds": spent} for name, spent in seconds.items()]
    keys = ("id", "severity", "basis")
    return {
        "findings": [dict(zip(keys, each.split(), strict=True)) for each in findings],
        "jit": {"seconds": sum(seconds.values()), "by_compiler": rows},
    }


@pytest.mark.parametrize(
    ("said", "fault"),
    [
        (report("jit-stall note measured", NVRTC=2), None),
        (report("jit-stall warning measured", NVRTC=6), None),
        (report("no-bytecode warning measured"), None),
        (report(driver=0.3), "charged driver JIT"),
        (report("jit-stall warning inferred", driver=6), "charged driver JIT"),
        (report("jit-stall warning predicted", NVRTC=6), "false alarm: jit-stall"),
        (report("jit-cache warning measured", NVRTC=0.2), "false alarm: jit-cache"),
        (report("mixed-install warning inferred"), "false alarm: mixed-install"),
    ],
)
def test_a_healthy_framework_must_get_a_quiet_report(compare, said, fault):
    outcome = compare.Outcome("torch", "cold", "ok", "ok", [], 0, None, timed=False, report=said)
    assert compare.fault(outcome) == fault


@pytest.mark.parametrize(
    ("route", "message", "fault"),
    [
        ("no_memory", "CUDA out of memory. Tried to allocate 48.00 GiB.", None),
        ("wrong_ordinal", "CUDA error: invalid device ordinal", None),
        ("one_gpu", "Duplicate GPU detected : rank 0 and rank 1 both on CUDA device 1000", None),
        ("no_memory", "new words", "explained as nothing, not gpu-memory"),
        ("no_memory", None, "the error was not provoked"),
    ],
)
def test_a_provoked_error_must_be_explained(lab, route, message, fault):
    """With no GPU here, a job that only raises the message takes the real one's place."""
    assert (CHECK / f"jobs/with_{route}.py").exists()
    lab.write("site-packages/torch.py", f"raise RuntimeError({message!r})" if message else "")
    lab.write(f"jobs/with_{route}.py", "import torch")
    script = f"""if True:
        import pathlib, sys
        sys.path.insert(0, {str(CHECK)!r})
        import cases, compare
        cases.HERE = pathlib.Path.cwd()
        print(compare.fault(cases.run(cases.Case({route!r}, "lazy", "cold"), cases.HERE, None)))"""
    env = on_standin(TEST_BUILD=BUILD, PYTHONPATH=lab / "site-packages")
    result = lab.run([PYTHON, "-B", "-c", script], env)
    assert result.stdout == f"{fault}\n", result.stderr


def test_a_question_with_no_evidence_is_not_answered(compare):
    cold = compare.Outcome("static", "cold", "ok", "ok", call(1, "module", 0, 2), 2.0, 2.0)
    warm = dataclasses.replace(cold, state="warm")
    crashed = dataclasses.replace(cold, route="torch", traced_output=None)
    found = compare.answers([cold, warm, crashed], same_addresses=True)
    assert list(found.values()) == [False, True, True, False, None, None]


def test_the_driver_cases_run_on_the_stand_in(lab):
    """The stand-in has no CUPTI, and the check must say so rather than pass."""
    lab.write("out/programs/ptx/kernel.fatbin", fatbin(ptx_image(ptx())))
    script = f"""if True:
        import pathlib, sys
        sys.path.insert(0, {str(CHECK)!r})
        import cases, compare
        chosen = [("library", "lazy", "cold"), ("library", "lazy", "warm"),
                  ("module", "eager", "cold"), ("unhooked", "eager", "cold")]
        output = pathlib.Path.cwd() / "out"
        outcomes = [cases.run(cases.Case(*case), output, None) for case in chosen]
        print(*set(map(compare.fault, outcomes)))
        print(*compare.answers(outcomes, True).values())"""
    result = lab.run(
        [PYTHON, "-B", "-c", script], {"LD_LIBRARY_PATH": STANDIN, "TEST_BUILD": BUILD}
    )
    assert result.stdout == "no record from CUPTI\nNone True None True True True\n", result.stderr
    assert (lab / "out/library-lazy-cold/trace.gz").exists()
