"""Why a cache that held earlier work missed, and functions that are compiled again and again.
tests/real/test_caches.py has the real compilers."""

import gzip
import json
import os

import pytest

from harness.findings import Diagnosed, words
from harness.starts import inductor_entry
from harness.watched import SITE, python_job

TENSOR = "TensorMetadata(dtype=torch.float32, shape=torch.Size([{}, 4]), stride=(4, 1))"
SECRET = "zebrafish-7Qx"


def missed(lab, entries, old, new, env, compile_with="torch_compile", prelude=""):
    """The finding of a job that adds `new` to a cache which holds each of `old`."""
    for number, content in enumerate(old):
        os.utime(lab.write(entries.format(f"old{number}"), content), (1, 1))
    lab.write("made", new)
    target = str(lab / entries.format("new"))
    script = f"""
        {prelude}
        def work():
            hold()
            time.sleep(0.5)
            os.renames("made", {target!r})
            os.utime({target!r})
        {compile_with}(work)"""
    run = Diagnosed(lab, python_job(lab, script), env)
    return run, words(next(f for f in run.report["findings"] if f["id"] == "jit-stall"))


def inductor_missed(lab, old, new):
    env = {"TORCHINDUCTOR_CACHE_DIR": lab / "cache"}
    return missed(lab, "cache/fxgraph/ab/{}/entry", old, new, env)


def test_the_setting_that_changed_is_named_from_the_nearest_entry(lab):
    setting = "inductor_config[max_autotune]"
    old = [inductor_entry(**{setting: "False"}), inductor_entry(gm="other", **{setting: "True"})]
    _, said = inductor_missed(lab, old, inductor_entry(**{setting: "True"}))
    assert "max_autotune: was False, is True" in said and "graph" not in said


def test_an_input_is_told_by_its_shape(lab):
    old, new = (inductor_entry(**{"example_inputs[0]": TENSOR.format(n)}) for n in (8, 16))
    assert "was float32 [8, 4], is float32 [16, 4]" in inductor_missed(lab, [old], new)[1]


def test_another_release_hides_the_defaults_that_came_with_it(lab):
    new = inductor_entry(torch_version="2", **{"inductor_config[novelty]": "True"})
    _, said = inductor_missed(lab, [inductor_entry()], new)
    assert "PyTorch's release" in said and "novelty" not in said


@pytest.mark.parametrize("old", [[], [b""], [inductor_entry()[:40]], [b"\x8c\xff[" * 999]])
def test_a_first_fill_or_a_damaged_entry_is_no_miss(lab, old):
    assert "changed" not in inductor_missed(lab, old, inductor_entry())[1]


def test_a_release_that_saves_no_ingredients_is_said_not_to(lab):
    assert "do not say what their keys are made of" in inductor_missed(lab, [b"old"], b"new")[1]


def test_vllm_names_its_variables_and_files_and_keeps_no_value(lab):
    def factors(address, pin, size, source):
        return json.dumps(
            {
                "env": {"VLLM_PEER": address, "VLLM_API_KEY": pin},
                "config": {"scheduler": {"max_num_seqs": size}},
                "code": {"files": [{"path": "/srv/model.py", "hash": source}]},
                "config_hash": f"hash{size}",
            }
        )

    lab.write(f"{SITE}/vllm/__init__.py", "from hold import hold; hold()")
    entries = "vllm/torch_compile_cache/{}/rank_0_0/backbone/cache_key_factors.json"
    old, new = factors("10.1.2.3", 481516, 8, "a"), factors(SECRET, 234200, 16, "b")
    env = {"VLLM_CACHE_ROOT": lab / "vllm"}
    run, said = missed(lab, entries, [old], new, env, prelude="import vllm")
    for part in ("VLLM_PEER", "VLLM_API_KEY", "max_num_seqs: was 8, is 16", "/srv/model.py"):
        assert part in said
    assert "config_hash" not in said
    saved = gzip.decompress(run.result.trace.read_bytes()).decode()
    assert [value for value in (SECRET, "10.1.2.3", '"481516"', '"234200"') if value in saved] == []


def test_jax_tells_only_the_function(lab):
    env = {"JAX_COMPILATION_CACHE_DIR": lab / "cache"}
    _, said = missed(lab, "cache/jit_step-{}-cache", ["a"], "b", env, "xla")
    assert "had step, but under another key" in said


DYNAMO = """
from torch._dynamo.convert_frame import compile_inner
from torch._dynamo.output_graph import call_user_compiler
def compile_one(function):
    work = lambda: call_user_compiler(None, kept.append(object()) or kept[-1])
    _compile(lambda: compile_inner(function.__code__, work))
"""
JAX = """
from jax._src.interpreters.pxla import compile
def compile_one(function):
    compile(kept.append(object()) or kept[-1], f"jit({function.__name__})")
"""


def compiling(lab, compiler, functions):
    script = f"kept = []\ndef step(): pass\n{compiler}\nfor each in {functions}: compile_one(each)"
    job = python_job(lab, script)
    for path, text in {
        "torch/_dynamo/convert_frame.py": "def _compile(work): work()\n"
        "def compile_inner(code, work): work()",
        "torch/_dynamo/output_graph.py": "def call_user_compiler(self, gm, s=0.4): time.sleep(s)",
        "jax/_src/interpreters/pxla.py": "def compile(*args): _cached_compilation(*args)\n"
        "def _cached_compilation(computation, name): time.sleep(0.4)",
    }.items():
        lab.write(f"{SITE}/{path}", f"import time\n{text}")
    return [f for f in Diagnosed(lab, job).report["findings"] if f["id"] == "recompiled"]


@pytest.mark.parametrize(("compiler", "cure"), [(DYNAMO, "dynamic=True"), (JAX, "jax.jit once")])
def test_a_function_that_is_compiled_again_and_again_is_named(lab, compiler, cure):
    [finding] = compiling(lab, compiler, "[step] * 10")
    assert "the function step at least" in finding["headline"]
    assert "job.py" in words(finding) and cure in finding["fixes"][0]["summary"]
    assert not any("env" in fix for fix in finding["fixes"]), "a log cures nothing"


@pytest.mark.parametrize("compiler", [DYNAMO, JAX])
def test_many_functions_that_are_compiled_once_raise_nothing(lab, compiler):
    functions = "[exec(f'def f{n}(): pass', globals()) or globals()[f'f{n}'] for n in range(8)]"
    assert compiling(lab, compiler, functions) == []


RESTLESS_DYNAMO = """
import time
from torch._dynamo.convert_frame import compile_inner
from torch._dynamo.output_graph import call_user_compiler
def other(self, value, s): time.sleep(s)
def work(graph, value=object()):
    call_user_compiler(None, graph)
    end = time.monotonic() + 0.3
    while time.monotonic() < end:
        call_user_compiler(None, graph, 1e-5)
        other(None, value, 1e-5)
def compile_one(function):
    kept.append(object())
    _compile(lambda: compile_inner(function.__code__, lambda: work(kept[-1])))
"""


def test_what_takes_the_place_of_a_frame_is_not_counted_as_a_compile(lab):
    [finding] = compiling(lab, RESTLESS_DYNAMO, "[step] * 10")
    assert int(finding["headline"].split("at least ")[1].split()[0]) <= 10
