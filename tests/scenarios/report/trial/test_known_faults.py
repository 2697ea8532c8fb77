"""Faults that a rule explains, and whose own fix the trials then prove."""

import socket

from harness.package_index import wheel
from harness.paths import PYTHON
from harness.trials import changes, fix, paste

COMPILER = """#include <signal.h>
#include <stdlib.h>
int main(void) { return atoi(getenv("MAX_JOBS")) > 1 && raise(9); }"""
SERVER = "import os, socket\nsocket.socket().bind(('127.0.0.1', int(os.environ['MASTER_PORT'])))"


def test_fewer_compilers_at_once(lab):
    nvcc = lab.program("cuda/bin/nvcc", COMPILER)
    job = [PYTHON, "-c", f"import subprocess; subprocess.run(['{nvcc}', 'a.cu'], check=True)"]
    answer = fix(lab, job, env={"MAX_JOBS": 4})
    assert answer["fix"]["env"] == {"MAX_JOBS": "1"}
    paste(lab, answer, job, {"MAX_JOBS": 4})


def test_another_port(lab):
    job = [PYTHON, lab.write("job.py", SERVER)]
    with socket.create_server(("127.0.0.1", 0)) as holder:
        env = {"MASTER_PORT": holder.getsockname()[1]}
        paste(lab, fix(lab, job, env=env), job, env)


def test_two_releases_in_one_folder(lab, site):
    site.index.release("frames", "1.4", 1)
    site.index.release("frames", "2.2", 9, "novelty = 1")
    site.index.release("gpuframes", "1.0", 10, "from frames import novelty", requires=["frames>=2"])
    site.install("gpuframes")
    [packages] = site.prefix.glob("lib/*/site-packages")
    site.run("uv", "pip", "install", "-q", "--target", "old", "frames==1.4")
    site.run("cp", "-r", "--remove-destination", "old/.", packages)
    job = site.job("import gpuframes")
    answer = fix(lab, job)
    assert "gpuframes" not in changes(answer) and "frames==2.2" in answer["fix"]["command"]
    paste(lab, answer, job)


def overlaid(lab, site, first, second):
    """Two wheels with one compiled file, which the job loads. The second is installed last."""
    for size, name in enumerate((first, second), 1):
        binary = lab.library(f"{name}/core.so", f"char more[{size}0000] = {{1}};").read_bytes()
        files = {"onnxruntime/capi/core.so": binary}
        filename = f"{name.replace('-', '_')}-1.0-py3-none-any.whl"
        site.index.add(filename, wheel(name.replace("-", "_"), "1.0", files), 1)
        site.install(name)
    place = "sysconfig.get_path('purelib') + '/onnxruntime/capi/core.so'"
    return site.job(f"import ctypes, sysconfig\nctypes.CDLL({place})")


def test_a_build_for_the_cpu_over_the_one_for_the_gpu(lab, site):
    job = overlaid(lab, site, "onnxruntime-gpu", "onnxruntime")
    assert changes(fix(lab, job)) == {"onnxruntime": None}


def test_a_warning_that_needs_no_cure_is_still_shown(lab, site):
    answer = fix(lab, overlaid(lab, site, "infer-a", "infer-b"))
    assert answer["trials"] == [] and "warning[wheel-clash]" in answer["text"]
