"""Every output that a trace gives, for tests that seek something in them."""

import gzip

FORMATS = ["text", "json", "markdown", "html", "perfetto"]


def outputs(lab, trace, *options, env=None, formats=FORMATS):
    """Every format of the report, and the saved trace."""
    saved = lab.new_trace(".gz")
    texts = {}
    for name in formats:
        arguments = ["report", trace, "-v", "--format", name, "--save", saved, *options]
        result = lab.cudatrace(*arguments, env=env)
        assert result.returncode in (0, 1), result.stderr
        texts[name] = result.stdout
    texts["saved"] = gzip.decompress(saved.read_bytes()).decode(errors="replace")
    return texts, saved


def leaks(texts, *secrets):
    return {(name, s) for name, text in texts.items() for s in secrets if s.lower() in text.lower()}


def verdicts(report):
    return [(f["id"], f["severity"], f["basis"], len(f["fixes"])) for f in report["findings"]]
