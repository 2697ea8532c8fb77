"""From a program on the stand-in driver to the report."""

import subprocess

import pytest

from harness.gpu_calls import close_to, steadied
from harness.paths import COMMAND
from harness.standin import (
    CUDA_HEADERS,
    PTXAS,
    SHARED_RUNTIME,
    cubin_image,
    fatbin,
    gpu_library,
    gpu_program,
    load_results,
    module_loader,
    on_standin,
    ptx,
    ptx_image,
    registering,
)

OLD = fatbin(cubin_image(75), ptx_image(ptx(75)))
NATIVE = fatbin(cubin_image(80), ptx_image(ptx(80)))


def traced(lab, code, **settings):
    library = gpu_library(lab, "libkernels.so", code)
    result = lab.launched([module_loader(lab), library], env=on_standin(**settings))
    return lab.report(result.trace), result


def ids(report):
    return [finding["id"] for finding in report["findings"]]


@pytest.mark.parametrize("loading", ["EAGER", "LAZY"])
@pytest.mark.parametrize(
    ("compiler", "runtime", "witness"),
    [
        ("visible", "private", "compiler"),
        ("hidden", "public", "module-load"),
        ("hidden", "private", "start"),
    ],
)
@steadied
def test_each_witness_alone_gives_the_time_and_library(lab, compiler, runtime, witness, loading):
    old = lab.library("libold.so", registering(lab, OLD), flags=[*CUDA_HEADERS, SHARED_RUNTIME])
    main = "int launch(void), cudaFree(void *); int main(void) { TIMED(cudaFree(0) || launch()); }"
    program = gpu_program(lab, main, needs=[old, SHARED_RUNTIME])
    settings = {"compiler": compiler, "runtime": runtime, "CUDA_MODULE_LOADING": loading}
    env = on_standin(lab.root, SHARED_RUNTIME.parent, busy_ms=300, **settings)
    result = lab.preloaded([program], env)
    [(_, own_clock)] = load_results(result)
    jit = lab.report(result.trace)["jit"]
    assert (jit["seconds"], jit["compiles"]) == (close_to(own_clock), 1)
    assert [row["path"] for row in jit["by_library"]] == [str(old)]
    assert [row["witness"] for row in jit["by_witness"]] == [witness]


@pytest.mark.parametrize("compiler", ["visible", "hidden"])
def test_the_second_run_comes_from_the_cache(lab, compiler):
    cold, _ = traced(lab, OLD, compiler=compiler)
    warm, result = traced(lab, OLD, compiler=compiler)
    assert [group["outcome"] for group in cold["jit"]["modules"]] == ["compiled"]
    assert cold["jit"]["cache"]["bytes_after"] > cold["jit"]["cache"]["bytes_before"] == 0
    assert cold["jit"]["cache"]["fits"] is True
    assert (warm["jit"]["seconds"], warm["jit"]["compiles"], ids(warm)) == (0, 0, [])
    assert "1 probably from the cache" in result.stderr


def test_a_healthy_run_says_so_briefly(lab):
    report, result = traced(lab, NATIVE)
    assert (ids(report), report["jit"]["seconds"], report["jit"]["cache"]) == ([], 0, None)
    assert "modules   1 native, loaded in" in result.stderr


@pytest.mark.parametrize(
    ("code", "settings", "finding"),
    [
        (OLD, {"CUDA_CACHE_DISABLE": 1}, "jit-cache"),
        (OLD, {"CUDA_CACHE_MAXSIZE": 1000}, "jit-cache"),
        (OLD, {"CUDA_CACHE_PATH": "/dev/null/cache"}, "jit-cache"),
        (NATIVE, {"CUDA_FORCE_PTX_JIT": 1}, "forced-jit"),
        (fatbin(cubin_image(80)), {"CUDA_FORCE_PTX_JIT": 1}, "forced-jit"),
        (OLD, {"CUDA_DISABLE_PTX_JIT": 1}, "no-kernel-image"),
    ],
    ids=["off", "small", "unwritable", "forced", "forced-without-ptx", "forbidden"],
)
def test_the_settings_of_a_fix_cure_it(lab, code, settings, finding):
    report, _ = traced(lab, code, **settings)
    assert ids(report) == [finding]
    cured = {**settings, **report["findings"][0]["fixes"][0]["env"]}
    traced(lab, code, **cured)
    report, result = traced(lab, code, **cured)
    assert (result.returncode, ids(report), report["jit"]["compiles"]) == (0, [], 0)


@pytest.mark.parametrize(
    ("code", "settings", "finding", "culprit"),
    [
        (fatbin(cubin_image(75)), {}, "no-kernel-image", "libkernels.so"),
        (fatbin(ptx_image(ptx(75, isa=88))), {"api": 12020}, "ptx-too-new", "libkernels.so"),
        (OLD, {"compiler": "missing"}, "jit-compiler-missing", "libnvidia-ptxjitcompiler.so.1"),
    ],
    ids=["209", "222", "221"],
)
def test_a_refusal_is_one_error(lab, code, settings, finding, culprit):
    [found] = traced(lab, code, **settings)[0]["findings"]
    assert (found["id"], found["severity"], found["basis"]) == (finding, "error", "measured")
    assert [path.rsplit("/")[-1] for path in found["libraries"]] == [culprit]


def test_a_real_ptxas_is_timed_under_its_own_name(lab):
    source = lab.write("kernel.ptx", ptx(75))
    script = f"{PTXAS} --version && {PTXAS} -arch=sm_86 {source} -o kernel.cubin"
    jit = lab.report(lab.launched(["sh", "-c", script]).trace)["jit"]
    [row] = jit["by_library"]
    assert (row["path"], row["compiler"], row["compiles"]) == (str(PTXAS.resolve()), "ptxas", 1)
    assert jit["seconds"] == row["seconds"] > 0 and jit["cache"] is None


def test_finds_a_ptxas_that_is_older_than_the_gpu(lab):
    site = "env/lib/python3.11/site-packages"
    lab.write(f"{site}/jax_cuda12_plugin-0.4.30.dist-info/METADATA", "Name: jax-cuda12-plugin\n")
    lab.write(f"{site}/nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc", "BC")
    lab.link(f"{site}/nvidia/cuda_nvcc/bin/ptxas", PTXAS)
    plugin = gpu_library(lab, f"{site}/jax_plugins/xla_cuda_plugin.so", OLD)
    # The stand-in compiles with CUDA 12.9 too, and so cannot load the module for the newer GPU.
    for sm, expected in [(86, []), (110, ["gpu-call-failed", "toolchain-missing"])]:
        report = lab.report(lab.preloaded([module_loader(lab), plugin], on_standin(sm=sm)).trace)
        assert ids(report) == expected
    assert "of CUDA 12.9; this GPU needs 13.0" in report["findings"][-1]["evidence"][0]


def test_a_stall_is_shown_live_and_survives_a_kill(lab):
    library = gpu_library(lab, "libcudnn.so.7.6.5", OLD)
    command = [COMMAND, "run", "-o", lab / "saved.gz", "--", module_loader(lab), library]
    env = lab.environment(on_standin(idle_ms=60000, CUDATRACE_DIR=lab / "live"))
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as job:
        line = job.stderr.readline()
        [live] = lab.report(lab / "live")["jit"]["unfinished"]
        job.terminate()
        job.communicate()
    assert line.startswith("cudatrace: compiling cuDNN 7.6.5 for sm_86 (RTX 3090): ")
    assert line.endswith(" so far\n"), "so little PTX cannot explain the wait"
    assert live["running"] and live["compiling"] and live["seconds"] > 1.5

    report = lab.report(lab / "saved.gz")
    [killed] = report["jit"]["unfinished"]
    assert (killed["path"], killed["running"]) == (str(library), False)
    assert report["jit"]["seconds"] > 1.5
    assert report["findings"][0]["headline"].startswith("the job ended while compiling")
