"""Prints what tracing costs, beside LD_DEBUG and strace. docs/benchmarks.md has the method."""

import operator
import os
import shutil
import statistics
import subprocess
import sys
import tempfile

from harness import standin
from harness.lab import Lab
from harness.paths import CACHE, LIBRARY, PYTHON, ROOT, STACKS

WAYS = ["untraced", "cudatrace", "LD_DEBUG", "strace"]


class Bench:
    def __init__(self, folder):
        self.lab = Lab(folder)
        source = (ROOT / "tests/bench/loops.c").read_text()
        self.loops = self.lab.program("loops", source, flags=["-O2", *standin.CUDA_HEADERS])
        self.plugin = self.lab.library("lib/libplugin.so")
        self.empty = self.lab.library("libempty.so", flags=["-l:libdl.so.2"])
        traced = self.lab.preloaded([self.loops, "reload", 1, self.plugin])
        assert traced.trace.exists(), f"{LIBRARY} traces nothing: {traced.stderr}"

    def prepare(self, way, command, env=None):
        """The command and the environment that run `command` in this way."""
        log = self.lab / "log"
        settings = {
            "cudatrace": {"LD_PRELOAD": LIBRARY},
            "empty": {"LD_PRELOAD": self.empty},
            "LD_DEBUG": {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": log},
        }.get(way, {})
        if way == "strace":
            strace = [shutil.which("strace"), "-f", "--seccomp-bpf", "-e", "trace=openat"]
            command = [*strace, "-o", log, *command]
        return [str(word) for word in command], self.lab.environment({**(env or {}), **settings})

    def printed(self, way, command, env=None):
        """The figure that the command prints."""
        command, env = self.prepare(way, command, env)
        return float(subprocess.run(command, env=env, capture_output=True, check=True).stdout)

    def cpu_time(self, way, command, env=None):
        """Of the whole process and its children, in nanoseconds."""
        command, env = self.prepare(way, command, env)
        quiet = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_WRONLY, 0) for number in (1, 2)]
        _, status, usage = os.wait4(os.posix_spawn(command[0], command, env, file_actions=quiet), 0)
        assert status == 0, command
        return (usage.ru_utime + usage.ru_stime) * 1e9

    def instructions(self, way, command, env=None, leave_out=None):
        counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no"]
        counter.append(f"--cachegrind-out-file={self.lab / 'counts'}")
        command, env = self.prepare(way, [*counter, *command], env)
        subprocess.run(command, env=env, capture_output=True, check=True)
        total, function = 0, ""
        for line in (self.lab / "counts").read_text().splitlines():
            if line.startswith("fn="):
                function = line.removeprefix("fn=")
            elif line[:1].isdigit() and function != leave_out:
                total += int(line.split()[1])
        return total


def in_turns(measure, turns, ways, command, env=None):
    """A list of figures for each way. The order rotates, so that no way always follows another."""
    ways = [way for way in ways if way != "strace" or shutil.which("strace")]
    figures = {way: [] for way in ways}
    for turn in range(turns):
        for way in ways[turn % len(ways) :] + ways[: turn % len(ways)]:
            figures[way].append(measure(way, command, env))
    return figures


def show(work, base, cells, goal):
    print(f"{work:36}{base:>12}{''.join(f'{cell:>11}' for cell in cells):33}  {goal}", flush=True)


def duration(nanoseconds):
    for unit, size in (("s", 1e9), ("ms", 1e6), ("us", 1e3)):
        if nanoseconds >= size:
            return f"{nanoseconds / size:.1f} {unit}"
    return f"{nanoseconds:.1f} ns"


def show_pairs(work, figures, goal, compare=operator.truediv, spell="{:.3f}".format):
    base, *others = figures.values()
    cells = [spell(statistics.median(map(compare, way, base))) for way in others]
    usual = statistics.median(base)
    show(work, f"{usual / 1e9:.2f} G" if "instr" in work else duration(usual), cells, goal)


def row_dlopen(bench):
    command = [bench.loops, "reload", 2000, "libplugin.so"]
    env = {"LD_LIBRARY_PATH": bench.plugin.parent}
    figures = in_turns(bench.cpu_time, 15, WAYS, command, env)
    show_pairs("2,000 of dlopen and dlclose", figures, "1.05")


def row_dlsym(bench):
    command = [bench.loops, "look-up", 1_000_000, bench.plugin]
    show_pairs("1,000,000 of dlsym", in_turns(bench.cpu_time, 31, WAYS, command), "1.10")


def row_true(bench):
    command = [shutil.which("true")]
    figures = in_turns(bench.cpu_time, 1001, [*WAYS, "empty"], command)
    floor = {"untraced": figures["untraced"], "empty": figures.pop("empty")}
    show_pairs("true", figures, "1.15")
    show_pairs("true, an empty library in our place", floor, "")


def row_launch(bench):
    lab, env = bench.lab, standin.on_standin(standin.SHARED_RUNTIME.parent)
    source = standin.registering(lab, standin.fatbin(standin.cubin_image(86)))
    flags = ["-O2", *standin.CUDA_HEADERS]
    launcher = lab.library("liblauncher.so", source, needs=[standin.SHARED_RUNTIME], flags=flags)
    cubin = lab.write("kernel.cubin", standin.cubin(86))
    rows = {
        "a later launch, stand-in driver": ("launch", [cubin], 10),
        "a later launch, stand-in runtime": ("call-launcher", [launcher], 10),
        "a later cuKernelGetFunction": ("find-kernel", [cubin], 10),
        "a later cuLibraryGetKernel": ("find-kernel", [cubin, "cuLibraryGetKernel"], 100),
    }
    for name, (work, words, goal) in rows.items():
        command = [bench.loops, work, 50_000_000 // goal, *words]
        figures = in_turns(bench.printed, 15, WAYS[:2], command, env)
        show_pairs(name, figures, f"+{goal} ns", operator.sub, "{:+.1f} ns".format)


def row_growth(bench):
    copies = [shutil.copy(bench.plugin, bench.lab / f"lib/lib{n}.so") for n in range(1050)]

    def per_load(way, loaded, _):
        commands = ([bench.loops, "pile-up", 1, *copies[:count]] for count in (loaded, loaded + 50))
        # The loader compares every loaded name, at a cost that turns on where malloc put each.
        before, after = (bench.instructions(way, each, leave_out="strcmp") for each in commands)
        return (after - before) / 50

    for loaded in (100, 1000):
        [base], [traced] = in_turns(per_load, 1, WAYS[:2], loaded).values()
        show(
            f"a load after {loaded:,}, instructions",
            f"{base:,.0f}",
            [f"{traced - base:+,.0f}"],
            "flat",
        )


def row_print(bench):
    loop = (
        "for step in range({}): print('epoch 3, step', step, 'of the training loop: loss is 0.25')"
    )
    sinks = {"a pipe": '"$@" | LD_PRELOAD= cat >/dev/null', "a file": '"$@" >"$0"'}
    for sink, script in sinks.items():
        for name, options, lines in ("buffered", [], 300_000), ("-u", ["-u"], 30_000):
            command = [shutil.which("sh"), "-c", script, bench.lab / "printed", PYTHON, *options]
            command += ["-c", loop.format(lines)]
            figures = in_turns(bench.cpu_time, 31, WAYS[:2], command)
            show_pairs(f"print to {sink}, {name}", figures, "1.05")


def show_import(bench, module):
    python = STACKS / module / "bin/python"
    if not python.exists() or not shutil.which("valgrind"):
        show(f"import {module}", "", [], "needs valgrind and the stacks of `make test-real`")
        return
    command = [python, "-c", f"import {module}"]
    env = {"PYTHONPYCACHEPREFIX": CACHE / "bytecode", "PYTHONHASHSEED": 0}
    env |= {"OMP_NUM_THREADS": 1, "OPENBLAS_NUM_THREADS": 1}  # idle threads spin
    bench.cpu_time("untraced", command, env)
    show_pairs(f"import {module}", in_turns(bench.cpu_time, 5, WAYS, command, env), "")
    figures = in_turns(bench.instructions, 1, WAYS[:2], command, env)
    show_pairs(f"import {module}, instructions", figures, "1.02")


ROWS = {
    "dlopen": row_dlopen,
    "dlsym": row_dlsym,
    "true": row_true,
    "launch": row_launch,
    "growth": row_growth,
    "print": row_print,
    "torch": lambda bench: show_import(bench, "torch"),
    "tensorflow": lambda bench: show_import(bench, "tensorflow"),
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(ROWS):
        sys.exit(f"no row is called {unknown.pop()}; there are: {' '.join(ROWS)}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(scratch)
        show("work", WAYS[0], WAYS[1:], "goal")
        for name in sys.argv[1:] or ROWS:
            ROWS[name](bench)
