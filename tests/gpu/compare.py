"""Judges the runs: cudatrace's times against CUPTI's, and what only a GPU can tell."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Event = dict[str, Any]

# The two figures come from different runs.
TOLERANCE, SLACK_SECONDS = 0.15, 0.05
STALL_SECONDS = 5  # from which compiling is worth a warning


def union_seconds(spans: Iterable[tuple[int, int]]) -> float:
    total = reached = 0
    for start, end in sorted(spans):
        total += max(0, end - max(start, reached))
        reached = max(reached, end)
    return total / 1e9


def cupti_seconds(records: str) -> float | None:
    """None if CUPTI did not record to the end, when no records would not mean no compiles."""
    lines = [line.split() for line in records.splitlines()]
    if ["complete"] not in lines:
        return None
    return union_seconds((int(line[0]), int(line[1])) for line in lines if len(line) == 2)


def read_events(trace: Path) -> list[Event]:
    """Every line, with `id` made unique and `t` counted from 1970."""
    events = []
    for file in sorted(trace.glob("*.jsonl")):
        lines = [json.loads(line) for line in file.read_text().split("\n")[:-1]]
        for event in lines:
            time = lines[0].get("start", 0) * 1000 + event.get("t", 0)
            events.append({**event, "id": (file.name, event.get("id")), "t": time})
    return events


@dataclass(frozen=True)
class Outcome:
    route: str
    state: str
    traced_output: str | None  # None: the program failed
    untraced_output: str | None
    events: Sequence[Event]
    reported: float | None
    cupti: float | None
    timed: bool = True  # against CUPTI
    compiler: str | None = None  # that the report is to name
    report: Any = None
    provokes: str | None = None  # the finding that is to explain its failure

    @property
    def compiles(self) -> list[Event]:
        """The driver also calls its compiler as it starts, and compiles nothing then."""
        return [call for call in self.calls("driver_compiler") if not call.get("before_context")]

    def calls(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event["ev"] == "call" and event["kind"] in kinds]

    def seconds(self, *kinds: str) -> float:
        starts = {call["id"]: call["t"] for call in self.calls(*kinds)}
        ends = (e for e in self.events if e["ev"] == "call_end" and e["id"] in starts)
        return union_seconds((starts[end["id"]], end["t"]) for end in ends)

    @property
    def driver_jit(self) -> float | None:
        """The report's figure without the other compilers, which CUPTI does not see."""
        if self.report:
            rows = self.report["jit"]["by_compiler"]
            return float(sum(row["seconds"] for row in rows if row["compiler"] == "driver"))
        return None if self.reported is None else max(0, self.reported - self.seconds("compiler"))


def report_fault(outcome: Outcome) -> str | None:
    """The job is healthy, and at worst slow to start."""
    compiled = outcome.timed or outcome.report["jit"]["seconds"] >= STALL_SECONDS
    for finding in outcome.report["findings"]:
        due = compiled and finding["id"] in ("jit-stall", "jit-cache")
        due |= finding["id"] == "no-bytecode"  # the check itself keeps Python from writing any
        if finding["severity"] != "note" and (not due or finding["basis"] == "predicted"):
            return f"false alarm: {finding['id']}"
    if outcome.driver_jit and not outcome.timed:
        return "charged driver JIT"
    named = [row["compiler"] for row in outcome.report["jit"]["by_compiler"]]
    return f"{outcome.compiler} not named" if outcome.compiler not in (None, *named) else None


def provoked_fault(outcome: Outcome) -> str | None:
    if outcome.untraced_output is not None:
        return "the error was not provoked"
    if outcome.traced_output is not None:
        return "behaves differently under cudatrace"
    if not outcome.report:
        return "no report"
    errors = [each["id"] for each in outcome.report["findings"] if each["severity"] == "error"]
    if errors != [outcome.provokes]:
        return f"explained as {', '.join(errors) or 'nothing'}, not {outcome.provokes}"
    return None


def fault(outcome: Outcome) -> str | None:
    if outcome.provokes:
        return provoked_fault(outcome)
    ours, theirs = outcome.driver_jit, outcome.cupti
    if outcome.untraced_output is None:
        return "fails without cudatrace"
    if outcome.traced_output != outcome.untraced_output:
        return "behaves differently under cudatrace"
    if ours is None:
        return "no report"
    if outcome.route == "triton":
        ran_ptxas = any(call["compiler"] == "ptxas" for call in outcome.calls("compiler"))
        if ran_ptxas != (outcome.state == "cold"):
            return "ptxas seen" if ran_ptxas else "ptxas not seen"
    if outcome.report and report_fault(outcome):
        return report_fault(outcome)
    if not outcome.timed:
        return None
    if theirs is None:
        return "no record from CUPTI"
    if outcome.state == "cold" and not theirs:
        return "nothing was compiled"
    return "times differ" if abs(ours - theirs) > theirs * TOLERANCE + SLACK_SECONDS else None


def every(answers: Iterable[object]) -> bool | None:
    """None where no run bears on the question."""
    collected = list(answers)
    return all(collected) if collected else None


def answers(outcomes: Sequence[Outcome], same_addresses: bool) -> dict[str, bool | None]:
    usable = [o for o in outcomes if o.untraced_output is not None]
    runtimes = [o for o in usable if o.route not in ("library", "module", "unhooked")]
    ran = [o for o in usable if o.traced_output is not None and o.timed]
    compiles = [o.compiles for o in ran if o.state == "cold"]
    return {
        "Real runtimes start under the wrappers": every(
            o.traced_output == o.untraced_output for o in runtimes
        ),
        "cuGetProcAddress gives exported addresses after cuInit": same_addresses,
        "The runtimes' module loads pass through the wrappers": every(
            o.calls("module") for o in ran if o in runtimes
        ),
        "The driver's look-up of its compiler is seen": every(compiles),
        "A cache hit does not call the compiler": every(
            not o.compiles for o in ran if o.state == "warm" and any(compiles)
        ),
        "Stacks unwind through libcuda": every(
            call.get("owner", "").endswith("/driver_case")
            for o in ran
            for call in o.compiles
            if o.route == "unhooked"
        ),
    }
