"""Prints what a trial of `cudatrace fix` costs on vLLM's environment, beside installer and job."""

import json
import tempfile

from harness.breakages import Breakage, build
from harness.lab import Lab

# No release cures it, so each trial is a whole one. `du` counts a linked file only once.
JOB = """import os, subprocess
import cbor2, vllm
sizes = subprocess.check_output(["du", "-sk", "venv", os.environ["CUDATRACE_TRIAL"]], text=True)
open("sizes", "a").write(sizes)
cbor2.no_such_name"""

with tempfile.TemporaryDirectory() as folder:
    lab = Lab(folder)
    job = build(lab, Breakage(("vllm==0.35.0",), JOB, (), ""))
    files = sum(1 for _ in (lab / "venv").rglob("*"))
    result = lab.cudatrace("fix", "--format", "json", "--trials", "3", "--", *job, timeout=3600)
    sizes = [int(line.split()[0]) * 1024 for line in (lab / "sizes").read_text().splitlines()]

trials = json.loads(result.stdout)["trials"]
assert trials, result.stderr
for trial in trials:
    print(
        f"{trial['outcome']:8} {trial['seconds']:5.1f} s, of which {trial['own_seconds']:.1f} s own"
    )
environment, copy = sizes[0], max(sizes[1::2])
print(f"{files} files, {environment / 1e9:.1f} GB")
print(f"the copy takes {copy / 1e6:.0f} MB, or {copy / environment:.1%}; the goals are 5 s and 5%")
