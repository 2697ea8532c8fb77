"""Builds at run time, with the machine's real compiler and linker. Only nvcc is made up."""

import gzip
import shutil

import pytest

from harness.doctor import doctor, faults
from harness.findings import Diagnosed, commands, summaries, words
from harness.lab import events
from harness.layouts import Environment, driver, library_path

# As Triton does: builds in a folder that is deleted at once, and loads the result.
BUILDER = """
import ctypes, subprocess, sys, tempfile
with tempfile.TemporaryDirectory() as folder:
    with open(f"{folder}/main.c", "w") as source:
        source.write(sys.argv[1] + "\\nint start(void) { return 0; }\\n")
    command = f"{sys.argv[2]} {folder}/main.c -I{folder} -o {folder}/main.so"
    subprocess.run(command if "--shell" in sys.argv else command.split(), check=True,
                   shell="--shell" in sys.argv)
    ctypes.CDLL(f"{folder}/main.so")
print("built")
"""

# As FlashInfer does.
CUDA_BUILDER = """
import ctypes, os, subprocess
home = os.environ.get("CUDA_HOME")
if not home:
    found = subprocess.run(["which", "nvcc"], capture_output=True, text=True, check=True).stdout
    home = os.path.dirname(os.path.dirname(found))
subprocess.run(f"{home}/bin/nvcc -c kernel.cu", shell=True, check=True)
link = f"gcc -shared -x c /dev/null -L{home}/lib64 -lcudart -lcuda -o kernel.so"
subprocess.run(link.split(), check=True)
print("built")
"""

SHARED = "gcc -shared -fPIC"
TRITON = "/site/triton/backends/nvidia/lib"


def building(lab, venv, source, command, *options):
    return [venv.python, lab.write("train.py", BUILDER), source, command, *options]


def assert_cured(run, finding):
    pasted = run.paste(commands(finding)[0])
    assert (pasted.returncode, pasted.stdout) == (0, "built\n"), pasted.stderr


def nvcc(lab, root, release="13.0", status=0):
    text = f"Cuda compilation tools, release {release}, V{release}.88"
    return lab.program(
        root / "bin/nvcc", f'const char *text = "{text}"; int main(void) {{ return {status}; }}'
    )


def cuda_environment(lab, cuda="13.0", manager="pip"):
    venv = Environment(lab, manager=manager)
    lab.write(venv.site / "torch/version.py", f"cuda = '{cuda}'\n")
    venv.package("torch", "2.9.0", [venv.library("torch/_C.so")])
    venv.wheel("nvidia-cuda-runtime", "13.0.96", "nvidia/cu13/lib/libcudart.so.13")
    return venv


def path_without(lab, *programs):
    """A PATH with what a build uses, but for those."""
    for name in {"sh", "which", "gcc", "g++", "as", "ld", "bash"} - set(programs):
        lab.link(f"tools/{name}", shutil.which(name))
    return {"PATH": lab / "tools"}


def test_a_library_that_has_no_name_for_the_linker(lab):
    folder = driver(lab, "driver", "550.54.14")
    command = building(lab, Environment(lab), "", f"{SHARED} -lcuda -L{folder} -L{TRITON}")
    run = Diagnosed(lab, command, library_path(folder))
    assert "cannot find -lcuda" in run.result.stderr
    finding = run.only("toolchain-missing")
    assert finding["headline"].startswith("Triton needs libcuda.so for the linker")
    assert finding["libraries"] == ["libcuda.so"]
    assert f"{folder}/libcuda.so.1 " in commands(finding)[0] and "sudo" not in commands(finding)[0]
    assert_cured(run, finding)


def test_what_a_build_lacked_survives_redaction(lab):
    folder = driver(lab, "driver", "550.54.14")
    command = building(lab, Environment(lab), "", f"{SHARED} -DSECRET=hunter2 -lcuda -L{folder}")
    trace = Diagnosed(lab, command).result.trace
    lab.cudatrace("report", trace, "--redact", "--save", lab / "shared.gz")
    assert b"hunter2" not in gzip.decompress((lab / "shared.gz").read_bytes())
    finding = lab.report(lab / "shared.gz")["findings"][0]
    assert (finding["id"], finding["libraries"]) == ("toolchain-missing", ["libcuda.so"])


def test_a_library_that_is_nowhere(lab):
    run = Diagnosed(lab, building(lab, Environment(lab), "", f"{SHARED} -lm -lnowhere"))
    finding = run.only("toolchain-missing")
    assert (finding["libraries"], commands(finding)) == (["libnowhere.so"], [])


def test_pythons_header(lab):
    include = lab.folder("base/include/python3.12")
    source = "#include <stdio.h>\n#include <Python.h>"
    run = Diagnosed(lab, building(lab, Environment(lab), source, f"{SHARED} -I{include}"))
    run.with_facts(lambda facts: facts["system"].update(distribution=["ubuntu"]))
    finding = run.only("toolchain-missing")
    assert finding["libraries"] == ["Python.h"]
    assert commands(finding)[0].endswith("apt-get install -y python3.12-dev")


def test_a_header_that_another_includes_and_a_wheel_has(lab):
    venv = Environment(lab)
    lab.write("own/a.h", "#ifndef A_H\n#define A_H\n#include <cusparse.h>\n#endif\n")
    lab.write(venv.site / "nvidia/cusparse/include/cusparse.h", '#include "cuda_fp16.h"\n')
    lab.write(venv.site / "nvidia/cuda_runtime/include/cuda_fp16.h", "")
    run = Diagnosed(lab, building(lab, venv, '#include "a.h"', f"{SHARED} -I{lab / 'own'}"))
    finding = run.only("toolchain-missing")
    assert finding["libraries"] == ["cusparse.h", "cuda_fp16.h"]
    assert_cured(run, finding)
    run.repaired()


def test_a_header_that_no_table_knows(lab):
    run = Diagnosed(lab, building(lab, Environment(lab), "#include <nowhere/x.h>", SHARED))
    assert run.only("toolchain-missing")["libraries"] == ["nowhere/x.h"]


@pytest.mark.parametrize(
    "source",
    [
        "#include <stdio.h>",
        "#ifdef _WIN32\n#include <windows.h>\n#endif",
        "#ifndef SOME\n#include <stdio.h>\n#else\n#include <cuda.h>\n#endif",
        "/*\n#include <nowhere.h>\n*/\n// #include <Python.h>",
    ],
)
def test_a_mistake_in_the_source_is_not_blamed_on_the_machine(lab, source):
    run = Diagnosed(lab, building(lab, Environment(lab), f"{source}\nnot C", f"{SHARED} -lm"))
    assert run.result.returncode == 1 and run.ids == [], run.text


def test_a_compiler_that_a_shell_could_not_start(lab):
    command = building(lab, Environment(lab), "", SHARED, "--shell")
    run = Diagnosed(lab, command, path_without(lab, "gcc"))
    finding = run.only("toolchain-missing")
    assert "the C compiler gcc" in finding["headline"]
    assert_cured(run, finding)


@pytest.mark.parametrize(
    ("line", "program"),
    [
        ("  /no/cuda/bin/nvcc -c a.cu", "/no/cuda/bin/nvcc"),
        ('"/no/my cuda/bin/nvcc" -c a.cu', "/no/my cuda/bin/nvcc"),
        ("/no/bin/ccache /no/bin/nvcc -c a.cu", "/no/bin/nvcc"),
        ("cd /tmp && A=1 env B=2 g++-99 -c a.cc", "g++-99"),
        (": && nvcc a.o && :", "nvcc"),
        ("cd /tmp && bin/nvcc -c a.cu", None),
        ("PATH=/cuda/bin nvcc -c a.cu", None),
        ("$CUDA/bin/nvcc -c a.cu", None),
        ("echo nvcc", None),
        ("cd", None),
        ("'", None),
        ("", None),
    ],
)
def test_the_program_that_a_shell_is_to_start(lab, line, program):
    trace = lab.preloaded(["sh", "-c", line], path_without(lab)).trace
    assert [e["program"] for e in events(trace, "build")] == [program] * bool(program)


def test_a_package_that_finds_no_compiler_without_starting_anything(lab):
    venv = Environment(lab)
    library = venv.wheel("triton", "3.8.0", "triton/_C/libtriton.so")
    refusal = "raise RuntimeError('Failed to find C compiler. Please specify via CC')"
    code = f"import ctypes, shutil\nctypes.CDLL('{library}')\nif not shutil.which('gcc'): {refusal}"
    run = Diagnosed(lab, [venv.python, "-c", code], path_without(lab, "gcc"))
    assert "Triton needs the C compiler" in run.only("toolchain-missing")["headline"]
    assert Diagnosed(lab, [venv.python, "-c", f"{code}\nexit(1)"]).ids == []


@pytest.mark.parametrize("home", [None, "/nowhere/cuda"])
def test_an_nvcc_that_a_wheel_has_and_all_that_the_linker_would_miss_next(lab, home):
    venv = cuda_environment(lab)
    nvcc(lab, venv.site / "nvidia/cu13")
    env = {"CUDA_HOME": home, **library_path(driver(lab, "driver", "580.65.06"))}
    run = Diagnosed(lab, [venv.python, lab.write("train.py", CUDA_BUILDER)], env)
    finding = run.only("toolchain-missing")
    assert finding["libraries"] == ["nvcc", "libcudart.so", "libcuda.so"]
    assert f"export CUDA_HOME={venv.site}/nvidia/cu13" in commands(finding)[0]
    assert_cured(run, finding)


@pytest.mark.parametrize(
    ("cuda", "manager", "cure"),
    [
        ("13.0", "pip", "'cuda-toolkit[nvcc,cccl]==13.0.*'"),
        ("12.4", "conda", "cuda-nvcc"),
        ("12.4", "pip", "Install NVIDIA's CUDA toolkit 12.4"),
    ],
)
def test_an_nvcc_of_another_cuda_is_not_offered(lab, cuda, manager, cure):
    venv = cuda_environment(lab, cuda, manager)
    nvcc(lab, venv.site / "nvidia/cu11", "11.8")
    run = Diagnosed(lab, [venv.python, lab.write("train.py", CUDA_BUILDER)])
    finding = run.only("toolchain-missing")
    assert cure in [*commands(finding), *summaries(finding)][0] and "cu11" not in words(finding)


def test_an_nvcc_without_a_host_compiler(lab):
    command = [nvcc(lab, lab / "cuda", status=1), "-c", "kernel.cu"]
    finding = Diagnosed(lab, command, path_without(lab, "g++")).only("toolchain-missing")
    assert finding["libraries"] == ["g++"]


@pytest.mark.parametrize(("sm", "ids"), [("120", ["toolchain-missing"]), ("90a", [])])
def test_an_nvcc_that_is_older_than_the_gpu(lab, sm, ids):
    old = nvcc(lab, lab / "cuda", "12.4", status=1)
    run = Diagnosed(lab, [old, f"-gencode=arch=compute_{sm},code=sm_{sm}", "-c", "kernel.cu"])
    assert run.ids == ids and ("CUDA 12.8 or newer" in run.text) == bool(ids)


@pytest.mark.parametrize("ending", ["pass", "import _ssl; exit(1)"])
@pytest.mark.parametrize(
    "probe", ["gcc -x c /dev/null -laio", "gcc -x c /dev/null -lcufile", "which nvcc", "nvcc -V"]
)
def test_a_probe_in_a_job_that_went_on_is_no_alarm(lab, probe, ending):
    code = f"import subprocess\nassert subprocess.run({probe!r}, shell=True).returncode\n{ending}"
    run = Diagnosed(lab, [Environment(lab).python, "-c", code])
    assert b'"ev":"build"' in gzip.decompress(run.result.trace.read_bytes())
    assert run.alarms == [], run.text


def test_a_build_that_works_leaves_no_record(lab):
    result = lab.preloaded(["sh", "-c", "gcc -c -x c /dev/null -o empty.o"])
    assert result.returncode == 0 and not list(result.trace.glob("*.jsonl"))


def test_a_compiler_that_fails_says_and_returns_the_same(lab):
    command = ["gcc", "-c", lab.write("a.c", '#include "nowhere.h"\n#if X\n#include <b.h>\n#endif')]
    plain, traced = lab.run(command), lab.preloaded(command, {"CUDATRACE_LOG": None})
    assert (traced.returncode, traced.stderr) == (plain.returncode, plain.stderr)
    [event] = events(traced.trace, "build")
    assert (event["includes"], event["may_include"]) == (["nowhere.h"], ["b.h"])


def test_the_doctor_warns_once_for_all_packages_that_need_nvcc(lab):
    venv = cuda_environment(lab)
    nvcc(lab, venv.site / "nvidia/cu13")
    for name in ("flashinfer-python", "deep-gemm", "triton"):
        venv.package(name, "3.8.0")
    answer = doctor(lab, "--python", venv.python, env=library_path(driver=True))
    [finding] = [f for f in answer["findings"] if f["id"] == "toolchain-missing"]
    assert finding["severity"] == "warning" and "FlashInfer and DeepGEMM" in finding["headline"]
    again = f'{commands(finding)[0]}\nexec "$@"'
    checked = lab.cudatrace(
        "doctor", "--python", venv.python, env=library_path(driver=True),
        wrapper=["bash", "-c", again, "bash"],
    )  # fmt: skip
    assert "nvcc" not in checked.stdout, checked.stdout


def test_the_doctor_is_content_with_prebuilt_kernels(lab):
    venv = cuda_environment(lab)
    venv.package("flashinfer-python", "0.7.6")
    venv.package("flashinfer-jit-cache", "0.7.6")
    assert "toolchain-missing" not in faults(doctor(lab, "--python", venv.python))
