"""Which of a log's errors is its root, and when a log has none."""

import pytest

from harness.logs import prefixed, why

STEPS = "".join(f"step {step}: loss 0.5\n" for step in range(1000))
LAUNCHER = "E0102 03:04:05.678 9 torch/distributed/elastic/multiprocessing/api.py:869] "


def traceback(error, function="<module>"):
    frame = f'  File "/srv/job.py", line 7, in {function}\n    go()\n'
    return f"Traceback (most recent call last):\n{frame}{error}\n"


def rank(number, text):
    return prefixed(f"[rank{number}]: ")(text)


def torchrun(code, number, summary=""):
    return (
        f"{LAUNCHER}failed (exitcode: {code}) local_rank: {number} (pid: 41) of binary: python\n"
        + traceback(
            f"torch.distributed.elastic.multiprocessing.errors.ChildFailedError:\n{summary}"
        )
    )


PEER = traceback("RuntimeError: [gloo/transport/tcp/pair.cc:534] Connection closed by peer")
BUG = traceback("KeyError: 'label'")
CAUGHT = "ERROR:root:no cache\n" + traceback("OSError: no cache", "fetch")
KILLED = "  traceback : Signal 9 (SIGKILL) received by PID 41\n"
ENGINE = traceback("RuntimeError: Engine core initialization failed. See root cause above.")
WORKER = prefixed("(EngineCore pid=8) ERROR 01-02 03:04:05 [core.py:7] ")
OOM_KILL = "slurmstepd: error: Detected 1 oom_kill event in StepId=1.batch.\n"

ROOTS = {
    "among peers": ([rank(0, PEER) + rank(5, BUG) + rank(1, PEER) + torchrun(1, 0)], "label", 5),
    "in another file": ([STEPS + rank(0, PEER), rank(5, BUG)], "label", 5),
    "long before the others": ([rank(5, BUG) + STEPS + rank(0, PEER)], "label", 5),
    "after one that was caught": ([CAUGHT + "retrying\n" + BUG], "label", None),
    "of the last attempt": ([traceback("OSError: x") + STEPS + BUG], "label", None),
    "before buffered output": ([BUG + STEPS[:3000]], "label", None),
    "before a failed cleanup": ([BUG + "Exception ignored in: f\n" + PEER], "label", None),
    "a killed rank": ([rank(0, PEER) + torchrun(-9, 2, KILLED)], "exitcode: -9", 2),
    "a crashed rank": ([torchrun(-11, 3)], "exitcode: -11", 3),
    "of a logging worker": (
        [WORKER(traceback("KeyError: 'label'", "run")) + ENGINE],
        "label",
        None,
    ),
    "the system's reason": ([f"job: line 3: 41 Killed  python\n{OOM_KILL}"], "oom_kill", None),
    "only a wrapper": ([STEPS + ENGINE], "Engine core", None),
}


@pytest.mark.parametrize("name", ROOTS)
def test_the_root(lab, name):
    logs, words, number = ROOTS[name]
    failure = why(lab, *logs)["failure"]
    assert words in failure["message"].splitlines()[0] and failure["rank"] == number
    with open(failure["log"]["file"]) as log:
        assert words in log.readlines()[failure["log"]["line"] - 1]


@pytest.mark.parametrize(
    "text",
    [
        STEPS,
        CAUGHT + STEPS[:800],
        BUG + STEPS,
        "Exception in thread Thread-1:\n" + traceback("OSError: x", "_bootstrap_inner"),
        "E0000 00:00:1700000000.1 9 cuda_dnn.cc:8310] Unable to register cuDNN factory: twice\n",
        "n1:41:41 [0] NCCL INFO NET/Plugin : No plugin found (libnccl-net.so)\n",
    ],
    ids=["healthy", "caught", "outlived", "thread", "tensorflow", "nccl"],
)
def test_a_log_without_a_failure(lab, text):
    report = why(lab, text)
    assert (report["failure"], report["findings"]) == (None, [])


def test_an_outlived_error_is_still_pointed_at(lab):
    assert "line 4 of" in why(lab, BUG + STEPS)["caveats"][0]


def test_nccls_own_line_explains_the_ranks_exception(lab):
    warning = (
        "n1:41:77 [0] misc/shmutils.cc:72 NCCL WARN Error: failed to extend /dev/shm/nccl-a to 9\n"
    )
    error = rank(0, traceback("torch.distributed.DistBackendError: unhandled system error"))
    findings = why(lab, warning + error)["findings"]
    assert len(findings) == 1 and "/dev/shm" in findings[0]["headline"]


def test_a_root_in_the_middle_of_a_flood_of_errors(lab):
    flood = "".join(rank(number % 64, PEER) for number in range(60000))
    report = why(lab, flood + rank(5, BUG) + flood)
    assert (report["failure"]["type"], report["failure"]["rank"]) == ("KeyError", 5)
    assert report["failure"]["log"]["line"] == flood.count("\n") + 4
    assert "too many errors" in " ".join(report["caveats"])


def test_the_first_of_the_compilers_that_ran_side_by_side(lab):
    log = "".join(f"[1/2] nvcc {name}.cu\nFAILED: [code=137] {name}.o\nKilled\n" for name in "ab")
    failure = why(lab, log + "ninja: build stopped: subcommand failed.\n")["failure"]
    assert failure["message"] == "FAILED: [code=137] a.o"


@pytest.mark.parametrize(("between", "shown"), [("", True), (STEPS[:400] + "\n", False)])
def test_an_error_that_a_library_printed_just_before_the_exception(lab, between, shown):
    refusal = "[12/31/2026-10:00:00] [TRT] [E] 1: Serialization failed. Magic tag does not match\n"
    log = refusal + between + traceback("AttributeError: 'NoneType' object has no attribute 'run'")
    text = lab.cudatrace("why", lab.write("job.log", log)).stdout
    assert ("Magic tag does not match" in text, "in your own code" in text) == (shown, not shown)


def test_a_loader_that_prints_its_reason_and_then_raises(lab):
    reason = "llama_model_load: error loading model: unknown model architecture: 'qwen9'\n"
    report = why(lab, reason + traceback("ValueError: Failed to load model from file: a.gguf"))
    assert [finding["id"] for finding in report["findings"]] == ["model-unsupported"]


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("The above exception was the direct cause of the following exception:", "certificate"),
        (
            "During handling of the above exception, another exception occurred:",
            "not be downloaded",
        ),
    ],
)
def test_a_known_message_gives_way_to_its_declared_cause(lab, link, words):
    inner = traceback("ssl.SSLError: [SSL: CERTIFICATE_VERIFY_FAILED] self-signed", "send")
    outer = traceback("OSError: We couldn't connect to 'the hub' to load this file")
    [finding] = why(lab, f"{inner}\n{link}\n\n{outer}")["findings"]
    assert words in finding["headline"]
