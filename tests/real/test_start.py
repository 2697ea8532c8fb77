"""Whole starts of real stacks, against the time that each workload measures itself."""

import collections
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from harness.findings import Diagnosed
from harness.hosts import silent_host
from harness.paths import ROOT, STACKS
from harness.slow_disk import slow_disk
from harness.workloads import SETTINGS, WORKLOADS

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
STARTS = WORKLOADS / "starts.py"


@pytest.fixture(scope="module")
def hub():
    """The Hub's cache, with a model of 90 MB that is downloaded once."""
    folder = STACKS.parent / "models"
    script = f"""
import huggingface_hub
files = ["config.json", "model.safetensors"]
huggingface_hub.snapshot_download({MODEL!r}, cache_dir={str(folder)!r}, allow_patterns=files)
"""
    if not list(folder.glob("models--*MiniLM*/snapshots/*/model.safetensors")):
        fetched = subprocess.run([STACKS / "vllm/bin/python", "-Bc", script], timeout=600)
        if fetched.returncode:
            pytest.skip(f"{MODEL} could not be downloaded")
    return folder


def started(lab, stack, *arguments, **env):
    command = [STACKS / stack / "bin/python", *arguments]
    return Diagnosed(lab, command, {**SETTINGS, "PATH": os.defpath, **env})


def wall(run):
    return sum(row["seconds"] for row in run.report["profile"])


def check_phases(run, *activities):
    assert run.result.returncode == 0, run.result.stderr
    rows = run.report["profile"]
    named = sum(row["seconds"] for row in rows if row["what"]) / wall(run)
    print(f"{named:.1%} of {wall(run):.1f} s is named")
    assert named >= 0.95
    own = json.loads(run.result.stdout.splitlines()[-1])
    # The workload cannot time the rendezvous of its launcher.
    timed = [row for row in rows if row["what"] != "rendezvous"]
    for activity in activities:
        seconds = sum(row["seconds"] for row in timed if row["activity"] == activity)
        print(f"{activity}: {seconds:.2f} s of {own[activity]:.2f} s")
        assert seconds == pytest.approx(own[activity], rel=0.1), run.text


def fix_of(run, name):
    [finding] = [finding for finding in run.report["findings"] if finding["id"] == name]
    print(finding["headline"])
    return finding["fixes"][0]


def check_halved(run, fix):
    """The paste itself may copy files, so the start that counts is the one after it."""
    pasted = run.lab.run(["bash", "-c", f"{fix['command']}\nenv -0"], run.env)
    env = dict(line.split("=", 1) for line in pasted.stdout.split("\0") if line)
    again = Diagnosed(run.lab, run.command, env)
    print(f"{wall(run):.1f} s became {wall(again):.1f} s")
    assert again.result.returncode == 0 and not {"slow-host", "slow-read"} & {*again.ids}, (
        again.text
    )
    assert wall(again) < wall(run) / 2


def test_transformers_on_a_throttled_disk(lab, hub):
    with slow_disk(hub, lab.folder("volume"), 2.5e6) as volume:
        run = started(lab, "vllm", STARTS, "transformers", HF_HUB_CACHE=volume, HF_HUB_OFFLINE=1)
        check_phases(run, "import", "read")
        assert re.search(r"reading .* at 2\.\d MB/s", run.text) and "model.safetensors" in run.text
        check_halved(run, fix_of(run, "slow-read"))


def test_a_cached_file_behind_a_silent_hub(lab, hub):
    with silent_host() as port:
        endpoint = f"http://127.0.0.1:{port}"
        run = started(lab, "vllm", STARTS, "hub", HF_HUB_CACHE=hub, HF_ENDPOINT=endpoint)
        check_phases(run, "network")
        check_halved(run, fix_of(run, "slow-host"))


def test_transformers_waits_for_a_silent_hub_until_it_is_killed(lab, hub):
    with silent_host() as port:
        endpoint = f"http://127.0.0.1:{port}"
        run = started(
            lab, "vllm", STARTS, "transformers", 35, HF_HUB_CACHE=hub, HF_ENDPOINT=endpoint
        )
        assert f"cudatrace: waiting for 127.0.0.1:{port}" in run.result.stderr
        check_halved(run, fix_of(run, "slow-host"))


def test_vllms_import_by_package(lab):
    run = started(lab, "vllm", "-X", "importtime", STARTS, "vllm")
    check_phases(run, "import")
    own = collections.Counter()
    for time, package in re.findall(r"import time: +(\d+) \| +\d+ \| +(\w+)", run.result.stderr):
        own[package] += int(time) / 1e6
    rows = {r["what"]: r["seconds"] for r in run.report["profile"] if r["activity"] == "import"}
    print(
        {
            package: (round(rows.get(package, 0), 2), round(s, 2))
            for package, s in own.most_common(8)
        }
    )
    # A package of under a second has too few samples for a tenth, and gets five of them instead.
    for package, seconds in own.most_common(4):
        assert rows[package] == pytest.approx(seconds, rel=0.1, abs=0.1), package


def test_jax(lab):
    check_phases(started(lab, "jax", STARTS, "jax"), "compile", "other")


def test_torchrun_on_gloo_with_a_late_rank(lab):
    launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1"]
    run = started(lab, "torch", *launcher, "--nproc-per-node=2", STARTS, "gloo")
    check_phases(run, "peers")
    longest = max(
        (r for r in run.report["profile"] if r["activity"] == "peers"), key=lambda r: r["seconds"]
    )
    assert (longest["what"], longest["waited_for"]) == ("starts.py: prepare_data", "rank 1")


@pytest.mark.parametrize(
    "release", ["3.9", "3.10", "3.11", "3.12", "3.13", "3.14", "3.14t", "3.15"]
)
def test_each_python_shows_a_workers_state_a_host_and_a_module(lab, release):
    lab.write("drowsy/__init__.py", "import time; time.sleep(2)")
    script = """
import sys, threading, time, urllib.request, drowsy
def nap(): time.sleep(2)
def ask():
    try: urllib.request.urlopen(f"http://localhost:{sys.argv[1]}/", timeout=2)
    except OSError: pass
for work in nap, ask:
    worker = threading.Thread(target=work); worker.start(); worker.join()
"""
    with silent_host() as port:
        run = started(lab, f"python-{release}", lab.write("job.py", script), port)
    states = {row["what"]: row["state"] for row in run.report["profile"] if row["seconds"] > 1.5}
    wanted = {"drowsy": "sleeping", "job.py: nap": "sleeping", f"localhost:{port}": "socket"}
    assert wanted.items() <= states.items(), run.text


def test_the_functions_that_name_the_phases_are_in_the_installed_sources():
    table = (ROOT / "report/knowledge/phases.c").read_text()
    for name, pattern in re.findall(r'#define (\w+) (".*")', table):
        table = table.replace(f"{name},", f"{pattern},")
    rows = re.findall(r'\{\{ENTRY_\w+,\s*"\*/([^"]+)",\s*([^}]+)\}', table)
    [site] = STACKS.glob("vllm/lib/python3*/site-packages")
    [jax] = STACKS.glob("jax/lib/python3*/site-packages")
    roots = [site, jax, Path(os.__file__).parent]
    assert len(rows) > 30
    for pattern, functions in rows:
        files = [
            file
            for root in roots
            for file in root.glob(pattern.replace("/*", "/**/*"))
            if file.suffix == ".py"
        ]
        defined = set(re.findall(r"def (\w+)", "".join(file.read_text() for file in files)))
        # A row also has the names of other releases, and no stack holds SGLang.
        assert "sglang" in pattern or defined & set(re.findall(r"\w+", functions)), pattern
