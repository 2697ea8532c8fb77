import pytest

from harness.findings import Diagnosed, words
from harness.layouts import DRIVER_STARTER, library_path
from harness.paths import PYTHON
from harness.standin import on_standin
from harness.written_trace import DRIVER, Process, write


@pytest.mark.parametrize(
    ("result", "machine", "phrase"),
    [
        (100, {"bus_known": True, "cards": 0, "device": False}, "this machine has no NVIDIA GPU"),
        (100, {"cards": 1, "container": False}, "kernel module is not loaded"),
        (100, {"cards": 1, "container": True, "device": False}, "--gpus all"),
        (999, {"bus_known": False, "container": False}, "The cause is unknown"),
        (999, {"kernel_module": "550.54.14", "uvm_unloaded": True}, "modprobe nvidia_uvm"),
        (999, {"uvm_unloaded": True, "container": True}, "sudo modprobe nvidia_uvm"),
        (999, {"kernel_module": "550.54.14", "uvm_without_device": True}, "/dev/nvidia-uvm"),
        (999, {"kernel_module": "550.54.14", "device": True}, "modprobe -r nvidia_uvm"),
    ],
)
def test_a_driver_that_finds_no_gpu(lab, result, machine, phrase):
    run = Diagnosed(lab, [lab.program("app", DRIVER_STARTER)], on_standin(init=result))
    assert phrase in words(run.on_machine(**machine).only("no-device"))


def test_a_gpu_that_a_variable_hides(lab):
    run = Diagnosed(lab, [lab.program("app", DRIVER_STARTER)], on_standin(CUDA_VISIBLE_DEVICES=""))
    run.on_machine(cards=1, gpus=[{"name": "RTX 3090", "sm": 86}])
    assert run.only("no-device")["fixes"][0]["env"] == {"CUDA_VISIBLE_DEVICES": None}
    run.repaired()


def test_a_note_if_the_gpu_is_hidden_on_purpose(lab):
    app = lab.program("app", DRIVER_STARTER.replace("!= 0", "== 0"))
    run = Diagnosed(lab, [app], on_standin(CUDA_VISIBLE_DEVICES=""))
    assert (run.ids, run.alarms) == (["no-device"], [])


@pytest.mark.parametrize(("results", "ids"), [([500], ["no-device"]), ([500, 0], []), ([0], [])])
def test_a_runtime_that_fails_on_a_started_driver(lab, results, ids):
    job = Process().start_driver()
    for result in results:
        job.call("start", "cudaGetDeviceCount", 1, 0.01, result=result)
    findings = lab.report(write(lab, job.exit(), facts={}))["findings"]
    assert [finding["id"] for finding in findings] == ids
    assert all("error 500" in words(f) and "cause is unknown" in words(f) for f in findings)


@pytest.mark.parametrize("parent_started", [True, False])
def test_a_worker_that_was_forked_after_the_driver_started(lab, parent_started):
    parent = Process().start_driver() if parent_started else Process().load(DRIVER)
    worker = Process(11, 2, ppid=10, forked=True)
    worker.call("init", "cuInit", 0, 0.01, result=3)
    [finding] = lab.report(write(lab, parent.exit(1, at=5), worker.exit(1), facts={}))["findings"]
    assert (finding["id"], "'spawn'" in words(finding)) == ("no-device", parent_started)


@pytest.mark.parametrize("forked", [True, False])
@pytest.mark.parametrize("parent_started", [True, False])
def test_a_worker_that_leaves_the_driver_to_its_parent(lab, forked, parent_started):
    parent = Process().start_driver() if parent_started else Process().load(DRIVER)
    worker = Process(11, 2, ppid=10, forked=forked).load(DRIVER, "/lib/libcudart.so.12")
    facts = {"system": {"bus_known": True, "cards": 0}}
    findings = lab.report(write(lab, parent.exit(at=5), worker.exit(), facts=facts))["findings"]
    assert any("did not start the driver" in words(f) for f in findings) != parent_started


def test_a_program_that_hides_the_gpus_itself(lab):
    code = """import ctypes, os, sys
driver = ctypes.CDLL("libcuda.so.1")
os.environ["CUDA_VISIBLE_DEVICES"] = ""
sys.exit(driver.cuInit(0))"""
    run = Diagnosed(lab, [PYTHON, "-c", code], library_path(driver=True)).on_machine(cards=1)
    finding = run.only("no-device")
    assert finding["headline"] == "CUDA_VISIBLE_DEVICES hides every GPU"
    assert "sets that itself" in finding["fixes"][0]["summary"]
