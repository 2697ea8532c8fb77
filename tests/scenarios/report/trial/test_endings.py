"""Jobs that never end by themselves, and jobs that end well without their GPU."""

from harness.hangs import ranks_job
from harness.layouts import library_path
from harness.paths import STANDIN
from harness.trials import changes, fix, is_running, outcomes, paste

SERVER = """import model, os, socket
listener = socket.create_server(("127.0.0.1", 0))
open("pid", "w").write(str(os.getpid()))
try:
    listener.accept()
finally:
    open("closed", "w")"""
START = "import ctypes\nstarted = ctypes.CDLL('libcuda.so.1').cuInit(0) == 0\n"


def test_a_server_is_stopped_cleanly_well_past_the_failure(lab, site):
    answer = fix(lab, site.broken(SERVER), "--timeout", "6", "--trials", "1")
    assert "was listening on a port" in answer["seen"] and "stopped" in answer["seen"]
    assert (lab / "closed").exists() and not is_running((lab / "pid").read_text())


def test_a_long_training_counts_while_it_works(lab, site):
    job = site.broken("import model, time\nwhile True: print('step'); time.sleep(0.05)")
    assert "still at work" in fix(lab, job, "--timeout", "6", "--trials", "1")["seen"]


def test_a_hang_is_a_failure_to_cure(lab, site):
    site.index.release("model", "1.0", 1, "def main(): pass")
    site.index.release("model", "2.0", 2, "import time\ndef main(): time.sleep(999)")
    site.install("model")
    answer = fix(lab, site.job("import model\nmodel.main()"), "--timeout", "6")
    assert "it hung in model" in answer["text"] and changes(answer) == {"model": "1.0"}


def test_a_release_that_hangs_is_no_cure(lab, site):
    site.index.release("model", "1.0", 1, "raise OSError")
    site.index.release("model", "2.0", 2, "import time\ntime.sleep(999)")
    site.install("model==1.0")
    assert outcomes(fix(lab, site.job("import model"), "--timeout", "6", status=1)) == ["worse"]


def test_a_cure_must_keep_the_gpu(lab, site):
    site.index.release("model", "1.0", 1, f"{START}raise OSError")
    site.index.release("model", "2.0", 2)
    site.install("model==1.0")
    answer = fix(lab, site.job("import model"), env=library_path(driver=True), status=1)
    assert [(t["outcome"], t["seen"]) for t in answer["trials"]] == [
        ("worse", "it no longer used the GPU")
    ]


def test_a_setting_cures_a_job_that_went_on_without_its_gpu(lab, site):
    code = "int cuInit(int flags) { return 34; }"
    stubs = lab.library("cuda/stubs/libcuda.so.1", code).parent
    site.run("uv", "venv", "-q", site.prefix)
    job, env = site.job(f"{START}print(started)"), library_path(stubs, driver=True)
    answer = fix(lab, job, "--apply", env=env)
    assert answer["fix"]["env"] == {"LD_LIBRARY_PATH": str(STANDIN)}
    assert "without its GPU" in answer["text"] and "had the GPU" in answer["seen"]
    assert not answer["applied"] and paste(lab, answer, job, env) == "True\n"


def test_a_cure_that_takes_root_is_shown_and_not_run(lab, site):
    for tool in ("sudo", "apt", "apt-get"):
        lab.write(f"tools/{tool}", f"#!/bin/sh\ntouch {lab / 'ran'}").chmod(0o755)
    needed = lab.library("elsewhere/libmpich.so.12")
    program = lab.program("app", "int main(void) { return 0; }", needs=[needed])
    needed.unlink()
    text = fix(lab, [program], status=1)["text"]
    assert "untried" in text and "apt" in text and not (lab / "ran").exists()


def test_the_setting_that_tests_a_link_is_tried(lab):
    job = ranks_job(lab, "init_process_group(); all_reduce()")
    answer = fix(lab, job, "--timeout", "12", env={"BROKEN": 1})
    assert answer["fix"]["env"] == {"NCCL_P2P_DISABLE": "1"}


def test_a_failure_that_tee_hides_is_cured(lab, site):
    script = ["bash", "-c", '"$@" 2>&1 | tee log', "bash"]
    answer = fix(lab, [*script, *site.broken("import model")])
    assert changes(answer) and outcomes(answer)[0] == "cured"
