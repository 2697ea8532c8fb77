"""Failures from public threads: the cause is named or listed, or none is given."""

import tomllib

import pytest

from harness.logs import FORMS, why
from harness.paths import FIXTURES

THREADS = tomllib.loads((FIXTURES / "logs/public.toml").read_text())


@pytest.mark.parametrize("name", THREADS)
def test_the_cause_is_found_and_no_other_is_claimed(lab, name):
    thread = THREADS[name]
    for form in FORMS["clean"], FORMS["stamps"], FORMS["quoted"]:
        report = why(lab, form(thread["log"]))
        assert report["failure"] and not report["failure"]["own_code"]
        assert len(report["findings"]) == ("named" in thread)
        for finding in report["findings"]:
            causes = [line for line in finding["evidence"] if line.startswith("maybe")]
            assert len(causes) <= 3
            assert thread["named"] in " ".join([finding["headline"], *causes])
