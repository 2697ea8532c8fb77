"""What counts as compiling, and how it adds up, on traces with exact times."""

import pytest
from pytest import approx

from harness.written_trace import Process, code, write

A, B = "/lib/liba.so", "/lib/libb.so"


def jit(lab, *processes, facts=None):
    return lab.report(write(lab, *processes, facts=facts))["jit"]


def by(jit, table, key):
    return {row[key]: approx(row["seconds"]) for row in jit[table]}


def outcomes(jit):
    return {group["outcome"]: group["count"] for group in jit["modules"]}


def test_nested_calls_count_once(lab):
    job = Process().start_driver()
    start = job.call("start", "cudnnCreate", 1, 10, owner=A)
    job.compile(A, 3, 6, parent=job.module(A, 2, 8, parent=start))
    build = job.call("compiler", "clBuildProgram", 20, 3, compiler="OpenCL", lib="/lib/cl.so")
    job.compile(B, 21, 1, parent=build)
    found = jit(lab, job)
    assert (found["seconds"], found["compiles"], found["basis"]) == (approx(9), 2, "measured")
    assert by(found, "by_compiler", "compiler") == {"driver": 6, "OpenCL": 3}
    assert by(found, "by_library", "path") == {A: 6, "/lib/cl.so": 3}


def test_threads_and_ranks_in_parallel_count_once(lab):
    first, second = Process(10), Process(11, start=1)
    first.compile(A, 0, 4)
    first.compile(B, 2, 4)
    second.compile(A, 0, 4)
    second.compile(A, 9, 1)
    found = jit(lab, first, second)
    assert (found["seconds"], found["compiles"]) == (approx(7), 4)
    assert by(found, "by_library", "path") == {A: 6, B: 4}


def test_folded_compiles_add_up_and_overlap_between_ranks(lab):
    ranks = [Process(10), Process(11)]
    for rank in ranks:
        rank.repeat(rank.compile(A, 0, 0.01), 999, seconds=20, wall=9.99)
        rank.compile(B, 3, 2)
    found = jit(lab, *ranks)
    assert (found["seconds"], found["compiles"]) == (approx(12), 2002)
    assert by(found, "by_library", "path") == {A: 10, B: 2}


def test_the_ptxas_that_nvcc_runs_is_part_of_nvcc(lab):
    nvcc = Process(11, ppid=10, exe="/bin/nvcc")
    shell, inner = Process(12, 1, ppid=11), Process(13, 2, ppid=12, exe="/bin/ptxas")
    alone = Process(14, 10, ppid=10, exe="/bin/ptxas")
    nvcc.call("compiler", "nvcc", 0, 5, compiler="nvcc", lib="/bin/nvcc")
    for ptxas in (inner, alone):
        ptxas.call("compiler", "ptxas", 0, 2, compiler="ptxas", lib="/bin/ptxas")
    found = jit(lab, Process(10), nvcc, shell, inner, alone)
    assert by(found, "by_compiler", "compiler") == {"nvcc": 5, "ptxas": 2}


def test_only_a_busy_load_of_ptx_is_a_compile(lab):
    job = Process(env={"CUDA_MODULE_LOADING": "EAGER"}).start_driver()
    job.module(A, 1, 3)
    job.module(B, 5, 3, fit="native")
    job.module(B, 9, 0.004)
    job.module(B, 10, 7, cpu=0.001)
    found = jit(lab, job)
    assert by(found, "by_library", "path") == {A: 3}
    assert by(found, "by_witness", "witness") == {"module-load": 3}
    assert found["basis"] == "inferred"
    assert outcomes(found) == {"compiled": 1, "native": 1, "cached": 1, "unknown": 1}
    assert found["longest_wait"]["seconds"] == approx(7)


def test_a_lazily_loaded_module_is_one_module(lab):
    job = Process().start_driver()
    job.module(A, 1, 0.0001, fn="cuLibraryLoadData", module=7)
    job.compile(A, 2, 1, parent=job.module(A, 2, 1, fn="cuLibraryGetModule", module=7))
    job.module(A, 4, 0.0001, fn="cuLaunchKernel", module=7)
    job.module(A, 5, 0.0001, fn="cuModuleGetFunction", module=7, result=500)
    job.module(A, 6, 0.0001, fn="cuLibraryLoadData", module=8)
    found = jit(lab, job)
    assert outcomes(found) == {"compiled": 1, "deferred": 1}
    assert [group["ptx_bytes"] for group in found["modules"]] == [10**5, 10**5]


def test_starts_inside_starts_are_charged_apart(lab):
    job = Process().load(A, B).start_driver()
    outer = job.call("start", "cudnnCreate", 0, 20, owner=A)
    job.call("init", "cuInit", 1, 3, parent=outer)
    job.call("start", "cublasCreate_v2", 5, 6, owner=B, parent=outer)
    found = jit(lab, job, facts={"jit": {"code": [code(A, ptx_bytes=10**7)]}})
    assert found["seconds"] == approx(17)
    assert by(found, "by_library", "path") == {A: 11, B: 6}


@pytest.mark.parametrize(
    ("verdict", "seconds", "cpu", "cache", "expected"),
    [
        ("jit", 0.5, 0.5, (0, 900), 0.5),
        ("jit", 0.5, 0.5, (900, 900), 0),
        ("jit", 9, 0.01, (0, 0), 0),
        ("native", 9, 9, (0, 0), 0),
    ],
)
def test_a_slow_start_needs_a_reason_to_compile(lab, verdict, seconds, cpu, cache, expected):
    job = Process().load(A).start_driver().cache(*cache)
    job.call("start", "cudaFree", 1, seconds, cpu=cpu, owner=A)
    facts = {"jit": {"code": [code(A, verdict, ptx_bytes=10**6)]}}
    assert jit(lab, job, facts=facts)["seconds"] == approx(expected)


CUFILE = "/lib/libcufile.so.0"
NATIVE, OUTDATED = code(A, "native"), code(B, ptx_bytes=10**7)
SELDOM, STRAY = code(CUFILE, ptx_bytes=10**6), code(B, ptx_bytes=10**6, native_modules=99)


@pytest.mark.parametrize(
    ("kind", "loading", "libraries", "cache", "compiled"),
    [
        ("context", "LAZY", [NATIVE, SELDOM], (0, 0), False),
        ("context", "LAZY", [NATIVE, OUTDATED], (0, 900), False),
        ("context", "LAZY", [], (0, 900), False),
        ("context", "EAGER", [NATIVE, SELDOM], (0, 0), False),
        ("context", "EAGER", [NATIVE, STRAY], (900, 900), False),
        ("context", "EAGER", [], (0, 0), False),
        ("context", "EAGER", [NATIVE, SELDOM], (0, 900), True),
        ("context", "EAGER", [NATIVE, OUTDATED], (0, 0), True),
        ("start", "LAZY", [NATIVE, SELDOM], (0, 900), False),
        ("start", "LAZY", [NATIVE, OUTDATED], (0, 900), False),
        ("start", "LAZY", [SELDOM, STRAY], (0, 900), False),
        ("start", "LAZY", [code(A, ptx_bytes=10**7)], (0, 900), True),
        ("start", "LAZY", [], (900, 900), False),
        ("start", "LAZY", [], (0, 900), True),
    ],
)
def test_a_busy_start_is_a_compile_only_with_evidence(
    lab, kind, loading, libraries, cache, compiled
):
    job = Process(env={"CUDA_MODULE_LOADING": loading}).load(A, B, CUFILE)
    name = {"context": "cuDevicePrimaryCtxRetain", "start": "cudaFree"}[kind]
    job.start_driver().cache(*cache).call(kind, name, 1, 3, owner=A)
    assert jit(lab, job, facts={"jit": {"code": libraries}})["seconds"] == approx(3 * compiled)


def test_a_runtime_that_loads_in_the_open_compiles_nothing_in_secret(lab):
    job = Process().load(A, B).start_driver()
    job.module(A, 1, 0.001, fit="native", fn="cuLibraryLoadData")
    job.call("start", "cudnnCreate", 2, 3, owner=B)
    assert jit(lab, job, facts={"jit": {"code": [NATIVE, OUTDATED]}})["seconds"] == 0


def test_absurd_figures_and_links_do_no_harm(lab):
    job = Process().start_driver()
    for _ in range(3):
        call = job.module(A, 9e9, 1e8, ptx_bytes=2**63 - 1, parent=job.ids + 1)
        job.repeat(call, 2**62, 9e9)
    assert 0 <= jit(lab, job)["seconds"] < 1e11


@pytest.mark.parametrize(
    ("seconds", "before_context", "compiles"),
    [(0.0005, False, 0), (0.01, False, 1), (0.5, True, 0), (None, True, 0), (3, True, 1)],
)
def test_the_compilers_entry_outside_any_load(lab, seconds, before_context, compiles):
    job = Process().start_driver()
    job.compile(A, 1, seconds, before_context=before_context)
    assert jit(lab, job)["compiles"] == compiles


def test_the_compilers_entry_before_the_driver_starts_is_no_compile(lab):
    job = Process()
    job.compile(A, 0, 0.3)
    assert jit(lab, job.start_driver())["compiles"] == 0
