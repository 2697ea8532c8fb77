"""A scratch folder in which a test builds small real libraries and runs programs on them."""

import json
import os
import re
import subprocess
from pathlib import Path

from harness import logs
from harness.isolation import unshared
from harness.paths import COMMAND, LIBRARY

# Opens each argument, prints what happened, and fails if any of them did.
OPENER = r"""
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    int failed = 0;
    for (int i = 1; i < argc; i++) {
        void *handle = dlopen(argv[i], RTLD_NOW);
        const char *(*whoami)(void) = handle ? dlsym(handle, "whoami") : NULL;
        puts(!handle ? dlerror() : whoami ? whoami() : "loaded");
        failed |= !handle;
    }
    return failed;
}
"""


def unprivileged(command):
    """Root reads every file, and NVIDIA's libcuda makes device nodes when root starts it."""
    if os.geteuid() != 0:
        return list(command)
    return [*unshared("--user"), *command]


class Lab:
    command_folder = COMMAND.parent

    def __init__(self, root):
        self.root = Path(root)
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(self.folder("home")), "LANG": "C.UTF-8"}
        self.env["TMPDIR"] = str(self.root)  # keeps the user's own runs out of reach
        self.runs = 0
        self.unchecked = {}  # the runs whose output has not been compared with their trace

    def __truediv__(self, path):
        return self.root / path

    def folder(self, path):
        (self / path).mkdir(parents=True, exist_ok=True)
        return self / path

    def write(self, path, content):
        self.folder(Path(path).parent)
        (self / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        return self / path

    def link(self, path, target):
        self.folder(Path(path).parent)
        (self / path).symlink_to(target)
        return self / path

    def program(self, path, code, *, needs=(), runpath=None, rpath=None, flags=()):
        """Compiles C. `needs` are library files, each of which becomes a DT_NEEDED entry."""
        self.folder(Path(path).parent)
        command = ["gcc", "-D_GNU_SOURCE", "-pthread", "-o", self / path, "-x", "c", "-"]
        command += ["-x", "none", "-Wl,--no-as-needed,--allow-shlib-undefined", *needs, *flags]
        if runpath:
            command.append(f"-Wl,--enable-new-dtags,-rpath,{runpath}")
        if rpath:
            command.append(f"-Wl,--disable-new-dtags,-rpath,{rpath}")
        built = subprocess.run([*command, "-ldl"], input=code.encode(), capture_output=True)
        assert built.returncode == 0, built.stderr.decode(errors="replace")
        return self / path

    def library(self, path, code="", *, soname=None, flags=(), **linking):
        """Compiles a library whose whoami() returns `path`. Its soname is its file name."""
        label = re.sub(r"[^\w./+-]", "?", str(path), flags=re.ASCII)
        code = f'{code}\nconst char *whoami(void) {{ return "{label}"; }}\n'
        flags = ["-shared", "-fPIC", "-Xlinker", f"-soname={soname or Path(path).name}", *flags]
        return self.program(path, code, flags=flags, **linking)

    def opener(self, path="bin/opener", **linking):
        return self.program(path, OPENER, **linking)

    def environment(self, changes):
        """The lab's clean environment with `changes`; a value of None unsets."""
        merged = {**self.env, **(changes or {})}
        return {name: str(value) for name, value in merged.items() if value is not None}

    def run(self, command, env=None, **options):
        options = {"cwd": self.root, "timeout": 300, **options}
        return subprocess.run(
            [str(word) for word in command],
            env=self.environment(env),
            capture_output=True,
            errors="surrogateescape",
            **options,
        )

    def new_trace(self, suffix=""):
        self.runs += 1
        return self / f"trace-{self.runs}{suffix}"

    def preloaded(self, command, env=None, **options):
        """Runs with the bare library. The result's `trace` is the trace folder."""
        trace = self.new_trace()
        settings = {"LD_PRELOAD": LIBRARY, "CUDATRACE_DIR": trace, "CUDATRACE_LOG": "off"}
        result = self.run(command, {**settings, **(env or {})}, **options)
        result.trace = trace
        self.unchecked[trace] = result
        return result

    def cudatrace(self, *arguments, env=None, wrapper=(), **options):
        result = self.run([*wrapper, COMMAND, *arguments], env, **options)
        assert not re.search(r"(Address|Leak)Sanitizer|runtime error:", result.stderr), (
            result.stderr
        )
        return result

    def launched(self, command, *run_options, env=None, **options):
        """Runs under `cudatrace run`. The result's `trace` is the saved trace."""
        trace = self.new_trace(".gz")
        result = self.cudatrace(
            "run", "-o", trace, *run_options, "--", *command, env=env, **options
        )
        result.trace = trace
        self.unchecked[trace] = result
        return result

    def report(self, trace, *arguments, env=None):
        result = self.cudatrace("report", "--format", "json", trace, *arguments, env=env)
        assert result.returncode in (0, 1), result.stderr
        report = json.loads(result.stdout)
        if trace in self.unchecked and not arguments:
            logs.check_against_trace(self, self.unchecked.pop(trace), report)
        return report


def events(trace, kind=None):
    """The raw events in a trace folder, of one kind or of all."""
    files = sorted(Path(trace).glob("*.jsonl"))
    parsed = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    return [event for event in parsed if kind in (None, event["ev"])]
