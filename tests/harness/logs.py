"""A job's output in the forms that real logs give it, and what `cudatrace why` makes of those."""

import gzip
import json
import re

BAR = "\rLoading:  50%|█████     | 1/2 [00:01<00:01,  1.00it/s]"


def prefixed(prefix):
    return lambda text: "".join(prefix + line for line in text.splitlines(keepends=True))


def coloured(text):
    return re.sub(r"(?<![\w\[])[A-Za-z]*(Error|error|File)\b", "\x1b[1;31m\\g<0>\x1b[0m", text)


def quoted(text):
    return f"It fails on my machine:\n\n{prefixed('> ')(f'```{chr(10)}{text}```')}\n\nAny idea?\n"


FORMS = {
    "clean": str,
    "torchrun": prefixed("[rank3]: "),
    "srun": prefixed(" 7: "),
    "vllm": prefixed("(EngineCore_DP0 pid=81) ERROR 01-02 03:04:05 [core.py:7] "),
    "compose": prefixed("trainer-1  | "),
    "stamps": prefixed("2026-01-02T03:04:05.678901234Z "),
    "colours": coloured,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "progress": lambda text: BAR * 3 + text,
    "quoted": quoted,
    "gzip": lambda text: gzip.compress(text.encode(errors="surrogateescape")),
}


def why(lab, *logs, options=(), env=None):
    """The JSON report on these texts, each of which is one file of the job."""
    files = []
    for number, log in enumerate(logs):
        content = log if isinstance(log, bytes) else log.encode(errors="surrogateescape")
        files.append(lab.write(f"logs/{number}.out", content))
    result = lab.cudatrace("why", "--format", "json", *options, *files, env=env)
    assert result.returncode in (0, 1), result.stderr
    return json.loads(result.stdout)


def essence(failure):
    """Nothing marks the end of a message in a log, and a signal's words are the reporter's."""
    if failure is None:
        return None
    words = "" if failure["kind"] == "signal" else failure["message"].partition("\n")[0]
    return failure["kind"], failure["type"], re.sub(r"\d+", "0", words)


def assert_output_tells(lab, failure, *streams):
    """In every form, the output of a job leads to the root failure of its trace."""
    streams = [text.rstrip("\n") + "\n" for text in streams if text.strip()]
    for name, form in FORMS.items():
        found = why(lab, *map(form, streams))["failure"]
        assert essence(found) == essence(failure), f"as {name}:\n{''.join(streams)}"


def check_against_trace(lab, result, report):
    """Holds for any run whose root failure is in its output and reads as an error. That leaves out
    a silent exit, a signal (which only a shell would report), words that a parent swallowed, and a
    last line that only the exit status marks."""
    failure = report["failure"]
    if not failure or failure["kind"] not in ("exception", "message") or failure["unmarked"]:
        return
    # Where the trace did not hear a command that failed, the output tells more than it does.
    if failure["type"] == "subprocess.CalledProcessError":
        return
    # The library changes no output, but the report of `cudatrace run` follows the job's own.
    streams = [re.split(r"(?m)^cudatrace: ", text)[0] for text in (result.stdout, result.stderr)]
    if failure["message"].partition("\n")[0] in "".join(streams):
        assert_output_tells(lab, failure, *streams)
