"""`doctor`, `diff` and jobs of several ranks, on real frameworks and real launchers."""

import json
import os
import shutil
from pathlib import Path

import pytest

from harness.doctor import doctor, faults
from harness.paths import COMMAND, PYTHON, STACKS
from harness.standin import on_standin

OLD_CUDA = STACKS / "cuda-10.1"
LIST_GPUS = "import tensorflow as tf; print(len(tf.config.list_physical_devices('GPU')))"
FAILING = {"libcudart.so.11.0", "libcublas.so.11", "libcublasLt.so.11", "libcusparse.so.11"}
FAILING |= {"libcudnn.so.8"}


def python(stack):
    return STACKS / stack / "bin/python"


def site(stack):
    return next((STACKS / stack).glob("lib/python3*/site-packages"))


def alarms(answer):
    return [f["headline"] for f in answer["findings"] if f["severity"] != "note"]


def test_doctor_predicts_the_stall_of_cuda_10_1_on_sm_86(lab):
    stall = faults(doctor(lab, "--search", OLD_CUDA, "--gpu", "sm_86"))["jit-stall"]
    assert (stall["severity"], stall["basis"]) == ("warning", "predicted")
    assert Path(stall["libraries"][0]).name == "libcudnn.so.7.6.5"
    assert "11.1" in json.dumps(stall["fixes"])
    assert not faults(doctor(lab, "--search", OLD_CUDA, "--gpu", "sm_75"))


@pytest.mark.parametrize("stack", ["torch", "jax", "cupy", "tensorflow", "torch-cu124"])
@pytest.mark.parametrize("sm", [75, 80, 86, 89, 90, 100, 120])
def test_doctor_is_quiet_on_every_gpu_that_a_wheel_was_built_for(lab, stack, sm):
    api = 12040 if stack == "torch-cu124" else 13000
    answer = doctor(lab, "--python", python(stack), env=on_standin(sm=sm, api=api))
    too_new = {"tensorflow": "jit-stall", "torch-cu124": "no-kernel-image"}
    if sm >= 100 and stack in too_new:
        assert faults(answer)[too_new[stack]]["severity"] != "note"
    else:
        assert alarms(answer) == []


def test_doctor_and_diff_on_the_broken_tensorflow(lab):
    command, env = [python("tf-2.6"), "-c", LIST_GPUS], on_standin(OLD_CUDA / "lib")
    broken = lab.launched(command, env=env)
    measured = faults(lab.report(broken.trace))["wrong-version"]
    for answer in (
        doctor(lab, "--python", command[0], env=env),
        doctor(lab, "--python", command[0], "--search", OLD_CUDA, env=on_standin()),
    ):
        foreseen = faults(answer)["wrong-version"]
        assert set(foreseen["libraries"]) == set(measured["libraries"]) == FAILING
        assert foreseen["headline"] == measured["headline"]

    repaired = lab.launched(command, "--fix", "--search", STACKS / "tf-2.6-libs", env=env)
    assert (broken.stdout, repaired.stdout) == ("0\n", "1\n")
    result = lab.cudatrace("diff", "--format", "json", broken.trace, repaired.trace)
    changed = {(d["kind"], d["name"]) for d in json.loads(result.stdout)["differences"]}
    strays = {"libcufft.so.10", "libcurand.so.10", "libcusolver.so.10"}
    assert changed == {("finding", "wrong-version"), *(("library", n) for n in FAILING | strays)}
    assert lab.cudatrace("diff", broken.trace, lab.launched(command, env=env).trace).returncode == 0


@pytest.mark.parametrize("stack", ["torch", "torch-cu124", "tensorflow", "jax", "cupy"])
def test_doctor_is_quiet_on_a_healthy_stack(lab, stack):
    assert not faults(doctor(lab, "--python", python(stack)))
    answer = doctor(lab, "--python", python(stack), env=on_standin(api=13050))
    assert not alarms(answer)
    assert [each["outlook"] for each in answer["stacks"]] == ["ready"]


@pytest.mark.parametrize("stack", ["torch", "torch-cu124"])
def test_doctor_foresees_each_file_that_pytorch_loads(lab, stack):
    [foreseen] = doctor(lab, "--python", python(stack))["stacks"]
    report = lab.report(lab.launched([python(stack), "-c", "import torch"]).trace)
    loaded = {row["path"] for row in report["libraries"] if row["path"]}
    assert len(loaded) > 8
    assert loaded <= {row["path"] for row in foreseen["libraries"]}


def test_doctor_sees_an_old_nvjitlink_shadow_the_wheel(lab):
    old = site("nvjitlink-12.1") / "nvidia/nvjitlink/lib"
    found = faults(doctor(lab, "--python", python("torch-cu124"), env=on_standin(old)))
    assert found["shadowed"]["severity"] == "error"
    assert [Path(file).parent for file in found["shadowed"]["libraries"]] == [old]


def test_doctor_is_right_about_onnxruntime(lab):
    capi = site("onnxruntime") / "onnxruntime/capi"
    script = f"""import ctypes, onnxruntime, sys
if sys.argv[1:]: onnxruntime.preload_dlls()
ctypes.CDLL('{capi}/libonnxruntime_providers_shared.so', ctypes.RTLD_GLOBAL)
ctypes.CDLL('{capi}/libonnxruntime_providers_cuda.so')"""
    command, env = [python("onnxruntime"), "-c", script], on_standin(api=13050)
    [finding] = doctor(lab, "--python", command[0], env=env)["findings"]
    assert (finding["id"], finding["severity"]) == ("off-path", "note")
    assert "cannot open shared object" in lab.run(command, env).stderr

    by_path, by_call = finding["fixes"]
    assert "cannot open" not in lab.run(command, {**env, **by_path["env"]}).stderr
    assert not alarms(doctor(lab, "--python", command[0], env={**env, **by_path["env"]}))
    assert "preload_dlls" in by_call["summary"]
    assert "cannot open" not in lab.run([*command, "preload"], env).stderr


# Brings up the loopback interface, the only one in the job's own network namespace.
OFFLINE = """import fcntl, os, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack('16sh22x', b'lo', 0x41))
os.execvp(sys.argv[1], sys.argv[1:])"""

WORKER = """import os, torch, torch.distributed as group
if 'MASTER_ADDR' in os.environ:
    group.init_process_group('gloo')
    total = torch.ones(1)
    group.all_reduce(total)
    assert total.item() == 4
    group.destroy_process_group()  # without it, a thread of Gloo's can abort a Python that ends
if os.environ.get('RANK') == '0':
    list(torch.utils.data.DataLoader(range(4), num_workers=2))
"""

LAUNCHERS = {
    "torchrun": [STACKS / "torch/bin/torchrun", "--nproc-per-node=4", "--no-python"]
    + ["--master-addr=127.0.0.1"],
    "mpirun": ["mpirun", "-n", "4", "--oversubscribe", "--allow-run-as-root"],
}


def job_report(lab, launcher, inside, worker):
    """Runs four ranks, with cudatrace `inside` the launcher or around it."""
    if not shutil.which(LAUNCHERS[launcher][0]):
        pytest.skip(f"needs {launcher} (Debian: openmpi-bin)")
    offline = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    traced = [COMMAND, "run", "-o", lab.folder("traces") / "%h-%r.gz", "--"]
    command = [*LAUNCHERS[launcher], *traced] if inside else [*traced, *LAUNCHERS[launcher]]
    result = lab.run(
        [*offline, PYTHON, "-c", OFFLINE, *command, *worker],
        {"GLOO_SOCKET_IFNAME": "lo"},
        timeout=900,
    )
    assert result.returncode == 0, result.stderr
    assert len(list((lab / "traces").iterdir())) == (4 if inside else 1)
    return lab.report(lab / "traces")


@pytest.mark.parametrize("inside", [True, False], ids=["inside", "around"])
@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_the_rank_with_an_altered_path_is_named(lab, launcher, inside):
    other = site("tensorflow") / "nvidia/nvjitlink/lib"
    script = (
        f'[ "${{RANK-$OMPI_COMM_WORLD_RANK}}" = 2 ] && export LD_LIBRARY_PATH={other}; exec "$@"'
    )
    worker = ["sh", "-c", script, "sh", python("torch-cu124"), "-c", WORKER]
    report = job_report(lab, launcher, inside, worker)
    headline = faults(report)["odd-rank"]["headline"]
    assert headline.startswith(f"rank 2 on {os.uname().nodename} has nvJitLink 12.9")
    assert headline.endswith("; the other 3 have 12.4.127")
    assert [group["ranks"] for group in report["ranks"]["groups"]] == [[0, 1, 3], [2]]


def test_a_healthy_job_is_one_group(lab):
    report = job_report(lab, "torchrun", False, [python("torch"), "-c", WORKER])
    assert not faults(report)
    assert [group["ranks"] for group in report["ranks"]["groups"]] == [[0, 1, 2, 3]]


@pytest.mark.parametrize("stack", ["torch", "jax", "cupy", "tensorflow", "onnxruntime", "warp"])
def test_doctor_imports_a_healthy_stack_without_an_alarm(lab, stack):
    answer = doctor(lab, "--python", python(stack), "--import", "--driver", "580", "--gpu", "H100")
    imports = [package["imports"] for package in answer["packages"]]
    assert alarms(answer) == [] and True in imports and False not in imports
