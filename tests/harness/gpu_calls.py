"""Reads the GPU calls of a raw trace, and compares their times with a program's own clock."""

import contextlib
import functools
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness.lab import Lab

ABSENT = dict.fromkeys(["parent", "compiler", "owner", "owner_by", "images", "fit", "sm", "module"])
NOT_ENDED = {"result": None, "seconds": None, "count": 1, "folded": 0, "wall": 0}


def calls(trace, **wanted):
    """The calls whose fields equal `wanted`, each with its end, repeats and parent filled in."""
    found = []
    for file in sorted(Path(trace).glob("*.jsonl")):
        by_id = {}
        for event in map(json.loads, file.read_bytes().splitlines()):
            call = by_id.get(event.get("id"))
            if event["ev"] == "call":
                call = by_id[event["id"]] = SimpleNamespace(**{**ABSENT, **NOT_ENDED, **event})
                call.parent = by_id[call.parent] if call.parent else None
            elif event["ev"] == "call_end":
                call.seconds, call.cpu = (event["t"] - call.t) / 1e9, event["cpu"] / 1e9
                call.result, call.gpu_free = event.get("result"), event.get("gpu_free")
            elif event["ev"] == "repeat" and call:
                call.count = 1 + event["count"]
                call.folded, call.wall = event["ns"] / 1e9, event["wall"] / 1e9
        found += by_id.values()
    return [call for call in found if all(getattr(call, k) == v for k, v in wanted.items())]


def seconds(chosen):
    return sum(call.seconds + call.folded for call in chosen)


def outermost(trace, **wanted):
    return calls(trace, parent=None, **wanted)


class ClocksDisagree(AssertionError):
    pass


class Reading:
    """Equals a time within 5%. Any other time raises, so that `steadied` can tell this failure
    from every other."""

    def __init__(self, own_clock):
        self.expected = pytest.approx(own_clock, rel=0.05)

    def __eq__(self, measured):
        if measured and measured != self.expected:
            raise ClocksDisagree(f"the trace has {measured} s, the program {self.expected} s")
        return measured == self.expected

    def __repr__(self):
        return repr(self.expected)


def close_to(own_clock):
    return Reading(own_clock)


def steadied(test):
    """For a test that compares two clocks with close_to. A busy machine can pause the program
    between their readings, so a disagreement gets three tries; a wrong measurement fails them all.
    Any other failure, a missing time included, counts at once."""

    @functools.wraps(test)
    def tries(lab, **parameters):
        for attempt in ("first", "second"):
            with contextlib.suppress(ClocksDisagree):
                return test(Lab(lab.folder(attempt)), **parameters)
        return test(lab, **parameters)

    return tries
