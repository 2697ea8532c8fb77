"""Prints how long `doctor` takes on vLLM's environment, beside `ldd -r` over the same files, and
how its time and memory grow with the number of broken packages."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from importlib.metadata import distributions
from pathlib import Path

from harness.paths import COMMAND, PYTHON, STACKS

TURNS = 11
SIZES = (300, 1000, 3000)
STACK = STACKS / "vllm"


def doctor(environment):
    return [COMMAND, "doctor", "--python", environment, "--format", "json"]


def cost(command):
    """Wall seconds, CPU seconds and megabytes at the peak, with those of its children."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    usage = os.wait4(child.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def median_costs(*commands):
    """The commands take turns, so that a busy moment slows them alike."""
    turns = [[cost(command) for command in commands] for _ in range(TURNS)]
    return [
        [statistics.median(figures) for figures in zip(*costs, strict=True)]
        for costs in zip(*turns, strict=True)
    ]


def packages_of(environment):
    return json.loads(subprocess.run(doctor(environment), capture_output=True).stdout)["packages"]


def compiled_files():
    sites = [str(site) for site in STACK.glob("lib/python3*/site-packages")]
    listed = (Path(file.locate()) for each in distributions(path=sites) for file in each.files)
    return [path for path in listed if path.suffix == ".so" or ".so." in path.name]


def against_ldd():
    packages, files = packages_of(STACK), compiled_files()
    ours, ldd = median_costs(doctor(STACK), ["ldd", "-r", *files])
    checked = f"{sum(package['files'] for package in packages)} files of {len(packages)} packages"
    print(f"cudatrace doctor {ours[0]:6.2f} s, {ours[1]:6.2f} s of CPU  {checked}")
    print(f"ldd -r           {ldd[0]:6.2f} s, {ldd[1]:6.2f} s of CPU  {len(files)} files")
    print(f"{ldd[0] / ours[0]:.1f} times as fast, {ldd[1] / ours[1]:.1f} by CPU; the goal is 20")


def broken_module(folder):
    """The bytes of a module that needs libgone0000.so, which is nowhere."""
    compile_c = ["gcc", "-shared", "-fPIC", "-xc", "/dev/null", "-xnone", "-Wl,--no-as-needed"]
    subprocess.run([*compile_c, "-o", "libgone0000.so"], cwd=folder, check=True)
    subprocess.run([*compile_c, "-L.", "-lgone0000", "-o", "module.so"], cwd=folder, check=True)
    return (folder / "module.so").read_bytes()


def broken_environment(folder, module, size):
    """Each package lacks a library of its own, a source file, and the release that it requires."""
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", folder], check=True)
    [site] = folder.glob("lib/python3*/site-packages")
    for i in range(size):
        (site / f"p{i}").mkdir()
        (site / f"p{i}/_c.abi3.so").write_bytes(module.replace(b"gone0000", b"gone%04d" % i))
        info = site / f"p{i}-1.0.dist-info"
        info.mkdir()
        requires = f"Requires-Dist: torch\nRequires-Dist: p{(i + 1) % size}>=2\n"
        (info / "METADATA").write_text(f"Name: p{i}\nVersion: 1.0\n{requires}")
        (info / "RECORD").write_text(f"p{i}/_c.abi3.so,,\np{i}/__init__.py,,\n")
        (info / "INSTALLER").write_text("pip\n")
    return folder


def growth(folder):
    module = broken_module(folder)
    for size in SIZES:
        environment = broken_environment(folder / str(size), module, size)
        failing = sum(package["state"] == "fails" for package in packages_of(environment))
        [(wall, cpu, peak)] = median_costs(doctor(environment))
        print(f"{failing:5} broken packages {wall:6.2f} s, {cpu:6.2f} s of CPU, {peak:4.0f} MB")


against_ldd()
with tempfile.TemporaryDirectory() as scratch:
    growth(Path(scratch))
