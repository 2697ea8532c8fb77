"""Scores `cudatrace fix` on broken environments of real packages, and pastes each cure again.

Usage: cures.py [NAME...], with names from unseen.py, or from harness/breakages.py
"""

import json
import statistics
import sys
import tempfile
import time

from unseen import UNSEEN

from harness.breakages import BREAKAGES, Breakage, build
from harness.lab import Lab


def score(name):
    """The numbers of trials to the first cure and in all, or None if there is no cure."""
    breakage = BREAKAGES.get(name) or Breakage(*UNSEEN[name], (), "")
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(folder)
        job = build(lab, breakage)
        start = time.monotonic()
        result = lab.cudatrace("fix", "--format", "json", "--", *job, timeout=3600)
        seconds = time.monotonic() - start
        print(result.stderr, file=sys.stderr)
        answer = json.loads(result.stdout or "{}")
        if not answer.get("fix"):
            print(f"{name:14} {'NOT CURED' if answer.get('needed', True) else 'NOT BROKEN'}")
            return None
        pasted = lab.run(["bash", "-c", f'{answer["fix"]["command"]} && "$@"', "-", *job])
    outcomes = [trial["outcome"] for trial in answer["trials"]]
    changes = " ".join(f"{change['name']}=={change['after']}" for change in answer["changes"])
    verdict = "PASTE FAILED" if pasted.returncode else "cured"
    first = outcomes.index("cured") + 1
    print(f"{name:14} {verdict} by trial {first} of {len(outcomes)}, {seconds:3.0f} s: {changes}")
    return None if pasted.returncode else (first, len(outcomes))


def main():
    names = sys.argv[1:] or list(UNSEEN)
    cured = list(filter(None, map(score, names)))
    print(f"{len(cured)} of {len(names)} cured")
    if cured:
        first, whole = (statistics.median(column) for column in zip(*cured, strict=True))
        print(f"median trials: {first} to the first cure, {whole} with dropping and narrowing")


if __name__ == "__main__":
    main()
