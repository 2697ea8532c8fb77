"""One libcudatrace.so must load anywhere and bring nothing with it."""

import re
import subprocess

from harness.paths import LIBRARY

HOOKS = {"dlopen", "dlsym", "dlclose", "dlerror", "dladdr", "dladdr1", "prctl"}
HOOKS |= {"write", "writev", "puts", "perror", "_IO_putc", "__overflow"}
HOOKS |= {
    f"{name}{end}"
    for name in ("fwrite", "fputs", "fputc", "putc", "putchar")
    for end in ("", "_unlocked")
}
PRINTERS = {f"{start}printf" for start in ("", "f", "d", "v", "vf", "vd")}
HOOKS |= PRINTERS | {f"__{name}_chk" for name in PRINTERS}
HOOKS |= {"wait", "waitpid", "wait3", "wait4", "waitid", "exit", "_exit", "_Exit", "quick_exit"}
HOOKS |= {"sigaction", "signal", "bsd_signal", "ssignal", "sysv_signal", "__sysv_signal", "sigset"}
PLUMBING = {"cudatrace_loader_lock"}


def readelf(option):
    return subprocess.check_output(["readelf", "--wide", option, LIBRARY], text=True)


def symbols():
    """(binding, section, name) of each dynamic symbol."""
    pattern = r" (GLOBAL|WEAK) +\w+ +(?:\[\w+\] +)?(\w+) (\S+)"
    return re.findall(pattern, readelf("--dyn-syms"))


def test_it_needs_only_libc_and_libdl():
    assert set(re.findall(r"NEEDED.*\[(.*)\]", readelf("--dynamic"))) == {"libc.so.6", "libdl.so.2"}


def test_it_needs_nothing_newer_than_glibc_2_17():
    needed = [
        name for binding, section, name in symbols() if (binding, section) == ("GLOBAL", "UND")
    ]
    versions = {name: tuple(map(int, name.partition("@GLIBC_")[2].split("."))) for name in needed}
    assert "dlvsym" in " ".join(needed)
    assert [name for name, version in versions.items() if version > (2, 17)] == []
    assert "GLIBC_ABI" not in readelf("--version-info")


def test_it_exports_only_its_hooks():
    exported = {name for _, section, name in symbols() if section != "UND"}
    assert exported == HOOKS | PLUMBING


def test_it_asks_little_of_a_thread():
    segments = {row[0]: row for row in map(str.split, readelf("--segments").splitlines()) if row}
    assert int(segments["TLS"][5], 16) <= 64
    assert segments["GNU_STACK"][6] == "RW"
