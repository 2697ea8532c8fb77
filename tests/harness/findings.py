"""Runs a job under `cudatrace run`, and gives its findings and their fixes to a test."""

import gzip
import json

import pytest

from harness.isolation import NO_ISOLATION, unshared
from harness.layouts import machine_has_cuda

needs_bare_machine = pytest.mark.skipif(machine_has_cuda(), reason=NO_ISOLATION)


class Diagnosed:
    def __init__(self, lab, command, env=None, *options, wrapper=()):
        self.lab, self.command, self.env = lab, command, env or {}
        self.result = lab.launched(command, *options, env=env, wrapper=wrapper)
        self.report = lab.report(self.result.trace)

    @property
    def text(self):
        return self.lab.cudatrace("report", self.result.trace).stdout

    @property
    def alarms(self):
        return [f["id"] for f in self.report["findings"] if f["severity"] != "note"]

    @property
    def ids(self):
        """Without the note on a slow disk, which any first import after a boot may earn."""
        found = [(finding["id"], finding["severity"]) for finding in self.report["findings"]]
        return [name for name, severity in found if (name, severity) != ("slow-read", "note")]

    def only(self, name, severity="error"):
        """The one finding that is more than a note."""
        assert self.alarms == [name], self.text
        assert self.report["findings"][0]["severity"] == severity, self.text
        return self.report["findings"][0]

    def on_machine(self, **system):
        """Reports again as if the saved facts had said this of the machine."""
        return self.with_facts(lambda facts: facts["system"].update(system))

    def with_facts(self, change):
        """Reports again, once `change` has been at the saved facts."""
        return self.with_events(lambda event: event["ev"] == "facts" and change(event["facts"]))

    def with_events(self, change):
        """Reports again, once `change` has been at each line of the saved trace."""
        lines = gzip.decompress(self.result.trace.read_bytes()).splitlines()
        events = [json.loads(line) for line in lines]
        for event in events:
            change(event)
        text = "".join(f"{json.dumps(event)}\n" for event in events)
        self.result.trace.write_bytes(gzip.compress(text.encode()))
        self.report = self.lab.report(self.result.trace)
        return self

    def repaired(self):
        """Applies each fix that has settings, also by pasting its command. Returns the last run."""
        fixes = [fix for fix in self.report["findings"][0]["fixes"] if "env" in fix]
        assert fixes, self.text
        for fix in fixes:
            again = Diagnosed(self.lab, self.command, {**self.env, **fix["env"]})
            assert again.result.returncode == 0, again.result.stderr
            assert again.alarms == [], again.text
            pasted = self.paste(fix["command"])
            assert (pasted.returncode, pasted.stdout) == (0, again.result.stdout), pasted.stderr
        return again

    def paste(self, command):
        """Runs a fix in a shell, and then the job unless the fix starts that itself."""
        script = (
            f'{command}\nexec "$@"'
            if command.startswith(("export", "unset", "ln", "mkdir"))
            else command
        )
        path = {"PATH": f"{self.lab.command_folder}:{self.lab.env['PATH']}"}
        return self.lab.run(["bash", "-c", script, "bash", *self.command], {**self.env, **path})


def words(finding):
    return " ".join(
        [finding["headline"], *finding["evidence"], *commands(finding), *summaries(finding)]
    )


def commands(finding):
    return [fix["command"] for fix in finding["fixes"] if "command" in fix]


def summaries(finding):
    return [fix["summary"] for fix in finding["fixes"]]


def mounted(*mounts):
    """A command prefix that binds each (source, target) in a private mount namespace."""
    unshare = unshared("--map-root-user", "--mount")
    script = "".join(f"mount --bind '{source}' '{target}' && " for source, target in mounts)
    return [*unshare, "sh", "-c", script + 'exec "$@"', "sh"]


def on_tmpfs(folder, options, then=""):
    """A command prefix that mounts a tmpfs in a private mount namespace. `then` is shell code that
    ends with a semicolon, or with variables for the command."""
    script = f"mount -t tmpfs -o {options} none '{folder}' || exit; {then} exec \"$@\""
    return [*unshared("--map-root-user", "--mount"), "sh", "-c", script, "sh"]
