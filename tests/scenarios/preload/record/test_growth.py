"""A long job fills neither the disk nor the memory."""

import re
import statistics

from harness.lab import events
from harness.probe import calls

MANY_NAMES = r"""
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    char name[64];
    for (int i = atoi(argv[1]); i--;) {
        snprintf(name, sizeof name, "/absent/lib%d.so", i);
        dlopen(name, RTLD_NOW);
        printf("step %d of the job, which prints as it goes\n", i);
    }
    FILE *memory = fopen("/proc/self/smaps_rollup", "r");
    for (int byte; (byte = getc(memory)) != EOF;)
        putchar(byte);
}
"""


def test_repeats_are_counted_exactly_in_few_lines(lab, probe):
    top = lab.library("lib/libtop.so", needs=[lab.library("lib/liblow.so")], rpath="$ORIGIN")
    result = lab.preloaded([probe, "times=2000", f"open={top}", "close", "open=/absent", "end"])
    for name in (str(top), "/absent"):
        assert sum(call["count"] for call in calls(result.trace) if call["name"] == name) == 2000
    assert len(events(result.trace)) < 200
    assert all(event["ns"] > 0 for event in events(result.trace, "repeat"))


def test_a_new_result_is_not_folded(lab, probe, plugin):
    steps = ["times=9", "open=./late.so", "end", f"shell=cp {plugin} late.so", "open=./late.so"]
    *failures, success = calls(lab.preloaded([probe, *steps]).trace)
    assert sum(call["count"] for call in failures if call["outcome"] == "failed") == 9
    assert (success["outcome"], success["count"]) == ("loaded", 1)


def test_after_a_kill_a_count_lags_by_an_eighth_at_most(lab, probe):
    found = calls(lab.preloaded([probe, "times=1000", "open=/absent", "end", "kill"]).trace)
    assert 875 <= sum(call["count"] for call in found) <= 1000


def test_at_the_cap_the_trace_says_that_it_stops(lab):
    program = lab.program("bin/many", MANY_NAMES)
    result = lab.preloaded([program, 10000], {"CUDATRACE_MAX_MB": 1, "CUDATRACE_LOG": None})
    [file] = result.trace.iterdir()
    assert 2**20 - 1000 < file.stat().st_size <= 2**20
    last = events(result.trace)[-1]
    assert last["ev"] == "dropped" and "cap" in last["reason"]
    assert result.returncode == 0 and result.stderr.count("\n") == 1


def test_the_library_adds_under_a_megabyte(lab):
    command = [lab.program("bin/many", MANY_NAMES), 20000]

    def resident(run):
        """How many pages the kernel maps around a fault turns on where the files lie."""
        outputs = (run(command).stdout for _ in range(7))
        return statistics.median(int(re.search(r"^Rss: +(\d+) kB", o, re.M)[1]) for o in outputs)

    assert resident(lab.preloaded) - resident(lab.run) < 1000
