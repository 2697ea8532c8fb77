"""Every scenario runs traced and untraced, from a caller on each rung, and must print the same."""

import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from harness.lab import Lab
from harness.paths import ROOT
from harness.probe import MACHINE, MAIN, PROGRAMS, RUNGS, calls, link_probe

CANNOT_OPEN = "cannot open shared object file"


class Scenario(NamedTuple):
    """`steps` are the probe's words. `shows` in the output proves that the set-up took effect."""

    steps: str
    shows: str
    caller: str = "runpath"
    program: str = "plain"
    library_path: str | None = None


SEARCHES = {
    "runpath": Scenario("open=libown.so", "../own/libown.so"),
    "rpath": Scenario("open=libown.so", "../own/libown.so", caller="rpath"),
    "inherited-rpath": Scenario("open=libtop.so", "/top/libtop.so", "bare", "rpath"),
    "rpath-of-loader": Scenario("open=libown.so", "../own/libown.so", caller="middle"),
    "runpath-hides-rpath": Scenario("open=libtop.so error", CANNOT_OPEN, program="rpath"),
    "runpath-is-not-inherited": Scenario("open=libparent.so error", "libown.so: cannot open"),
    "rpath-of-dlopen-caller": Scenario("open=libparent.so error", "opened", caller="rpath"),
    "rpath-beats-library-path": Scenario(
        "open=libown.so", "../own/libown.so", caller="rpath", library_path="other"
    ),
    "library-path-beats-runpath": Scenario(
        "open=libown.so", "other/libown.so", library_path="other"
    ),
    "origin-in-name": Scenario("open=$ORIGIN/../own/libown.so", "../own/libown.so"),
    "origin-in-braces": Scenario("open=${ORIGIN}/../other/libown.so", "../other/libown.so"),
    "hwcaps": Scenario("open=libtuned.so", "libtuned.so (errno"),
    "wrong-class-is-skipped": Scenario("open=libown.so", "../own/libown.so", library_path="32"),
    "empty-file-stops": Scenario("open=libown.so error", "file too short", library_path="empty"),
    "loaded-soname": Scenario("open=./other/libown.so open=libown.so", "other/libown.so"),
    "no-default-folders": Scenario("open=libutil.so.1 error", "opened", caller="nodefaultlib"),
    "caller-in-a-gap": Scenario("open=libown.so", "../own/libown.so", "placed", "gap"),
    "relative-path": Scenario("cd=own open=./libown.so", "opened ./libown.so"),
    "late-library-path": Scenario(
        "set=LD_LIBRARY_PATH=top open=libtop.so error", CANNOT_OPEN, caller="bare"
    ),
    "program-itself": Scenario("self symbol=printf open= close", "opened  (errno"),
    "unload-and-reload": Scenario(
        "times=6 open=libown.so close noload=libown.so end", "closed 0\nopened nothing"
    ),
    "constructor-opens": Scenario("open=libnesting.so error", "inner loaded"),
    "deepbind": Scenario("deepbind=libnesting.so error", "inner loaded"),
    "other-namespace": Scenario("open=libisolating.so", "inner loaded"),
    "small-stack": Scenario("thread open=libnesting.so open=libabsent.so error end", "inner load"),
    "cancelled-thread": Scenario("cancelled libabsent.so end open=libown.so", "thread "),
    "after-fork": Scenario("open=libm.so.6 fork open=libown.so end", "../own/libown.so"),
    "descriptor-numbers": Scenario("open=libown.so descriptor descriptor", "descriptor 4"),
}

SYMBOLS = {
    "next-from-local": Scenario("next=shared next=cuShared", "cuShared in {root}/after/"),
    "default-from-local": Scenario("default=shared default=cuShared", "cuShared in {root}/after/"),
    "next-hook-target": Scenario("next=cuInit default=cuInit", "cuInit in {root}/after/"),
    "next-skips-caller": Scenario("next=probe_frameless error", "probe_frameless in nothing"),
    "global-scope": Scenario(
        "open=libown.so default=own global=libown.so default=own", "own in {root}"
    ),
    "absent-gpu-function": Scenario(
        "default=cuModuleLoad error next=cuLaunchKernel error self symbol=cudaFree error",
        "undefined symbol: cuModuleLoad",
    ),
    "weak-gpu-function": Scenario("open=libweak.so", "weak references: 0"),
}

ERRORS = {
    "once": Scenario("open=libabsent.so error error", f"{CANNOT_OPEN}: No such file"),
    "repeated": Scenario("times=3 open=libabsent.so error end", CANNOT_OPEN),
    "per-thread": Scenario("open=libabsent.so thread error end error", "none (errno 33)\nthread"),
    "unread-in-thread": Scenario("thread open=libabsent.so end error", "error: none"),
    "cleared-by-dlopen": Scenario("open=libabsent.so open=libown.so error", "error: none"),
    "cleared-by-dlsym": Scenario("open=libabsent.so default=printf error", "error"),
    "replaced-by-dlsym": Scenario("open=libabsent.so default=absent error", "symbol: absent"),
    "kept-by-fork": Scenario("open=libabsent.so fork error end error", CANNOT_OPEN),
    "noload-miss": Scenario("noload=libown.so error", "opened nothing"),
    "undefined-symbol": Scenario("open=libundefined.so error", "undefined symbol: nowhere"),
    "bad-flags": Scenario("noflags=libown.so error", "invalid mode"),
    "folder": Scenario("open=./own error", "Is a directory"),
    "long-name": Scenario(f"open={'x' * 5000} error", "x" * 5000),
    "odd-bytes": Scenario('open=lib\udce9%s"\\.so error', 'lib\udce9%s"\\.so: cannot'),
    "closed-twice": Scenario("open=libkept.so close close error", "closed 0"),
}

SCENARIOS = SEARCHES | SYMBOLS | ERRORS

CONSTRUCTOR = "#include <dlfcn.h>\n#include <stdio.h>\n__attribute__((constructor)) void run(void)"
LIBRARIES = {
    "own/libown.so": "void own(void) {}",
    "other/libown.so": "",
    "top/libtop.so": "",
    "own/inner/libinner.so": "",
    "own/libundefined.so": "void nowhere(void); void use(void) { nowhere(); }",
    "own/libweak.so": "extern char cuInit __attribute__((weak)), cudaFree __attribute__((weak));\n"
    + CONSTRUCTOR
    + '{ printf("weak references: %d\\n", !!&cuInit + !!&cudaFree); }',
}
NESTING = (
    CONSTRUCTOR + '{ puts(dlopen("libinner.so", 2) ? "inner loaded" : dlerror()); fflush(0); }'
)
ISOLATING = CONSTRUCTOR + '{ dlmopen(LM_ID_NEWLM, "$ORIGIN/libnesting.so", RTLD_NOW); }'


@pytest.fixture(scope="module")
def stage(tmp_path_factory, probe_object):
    lab = Lab(tmp_path_factory.mktemp("stage"))
    for path, code in LIBRARIES.items():
        lab.library(path, code)
    own = lab / "own/libown.so"
    lab.library("own/libparent.so", needs=[own])
    lab.library("own/libkept.so", flags=["-Wl,-z,nodelete"])
    lab.library("own/libnesting.so", NESTING, runpath="$ORIGIN/inner")
    lab.library("own/libisolating.so", ISOLATING)
    tuned = lab.library("own/libtuned.so")
    for folder in ("glibc-hwcaps/x86-64-v2", "tls", MACHINE):
        shutil.copy(tuned, lab.folder(f"own/{folder}"))
    lab.write("32/libown.so", own.read_bytes()[:4] + b"\1" + own.read_bytes()[5:])
    lab.write("empty/libown.so", b"")
    lab.program("bin/plain", MAIN, flags=[probe_object])
    lab.program("bin/rpath", MAIN, flags=[probe_object], rpath="$ORIGIN/../top")
    far = '__attribute__((section(".far"))) int far = 1;'
    gap = ["-no-pie", "-Wl,--section-start=.far=0x30000000"]
    lab.program("bin/gap", far + MAIN, flags=[probe_object, *gap])

    after = lab.library("after/libafter.so", "void shared() {} void cuShared() {} void cuInit() {}")
    for rung in RUNGS:
        linkings = {
            "runpath": {"runpath": f"$ORIGIN/../own:{after.parent}", "needs": [after]},
            "rpath": {"rpath": "$ORIGIN/../own"},
            "bare": {},
            "placed": {"runpath": "$ORIGIN/../own", "flags": ["-Wl,-Ttext-segment=0x20000000"]},
            "nodefaultlib": {"flags": ["-Wl,-z,nodefaultlib"]},
        }
        for name, linking in linkings.items():
            link_probe(lab, probe_object, f"{rung}/lib{name}.so", rung, **linking)
        bare = lab / f"{rung}/libbare.so"
        lab.library(f"{rung}/libmiddle.so", needs=[bare], rpath="$ORIGIN:$ORIGIN/../own")
    return lab


def run(stage, scenario, rung, how, env=None):
    caller = stage / f"{rung}/lib{scenario.caller}.so"
    command = [stage / "bin" / scenario.program, f"in={caller}", *scenario.steps.split()]
    library_path = scenario.library_path and stage / scenario.library_path
    return how(command, {"LD_LIBRARY_PATH": library_path, **(env or {})})


def seen(result):
    return result.returncode, result.stdout, result.stderr


@pytest.mark.parametrize("rung", RUNGS)
@pytest.mark.parametrize("name", SCENARIOS)
def test_traced_is_as_untraced(stage, name, rung):
    scenario = SCENARIOS[name]
    untraced = run(stage, scenario, rung, stage.run)
    assert untraced.returncode == 0, untraced.stderr
    assert scenario.shows.format(root=stage.root) in untraced.stdout

    traced = run(stage, scenario, rung, stage.preloaded)
    assert seen(traced) == seen(untraced)
    from_caller = [call for call in calls(traced.trace) if Path(call["by"]).parent == stage / rung]
    searches = [call for call in from_caller if "/" not in call.get("name", "/")]
    assert {call["rung"] for call in searches} <= {rung}
    assert bool(searches) or "open=lib" not in scenario.steps


def test_the_suite_catches_a_plain_wrapper(stage):
    source = (PROGRAMS / "plain_wrapper.c").read_text()
    preload = {"LD_PRELOAD": stage.library("libwrapper.so", source, flags=[f"-I{ROOT}"])}
    caught = {
        name
        for name, scenario in SCENARIOS.items()
        if seen(run(stage, scenario, RUNGS[0], stage.run, preload))
        != seen(run(stage, scenario, RUNGS[0], stage.run))
    }
    assert caught >= {"runpath", "rpath", "origin-in-name", "next-from-local", "once"}
    assert "relative-path" not in caught
