"""An environment variable whose value a package cannot use."""

import gzip

import pytest

from harness.findings import Diagnosed, commands, summaries, words
from harness.modules import Site

CHOOSE = """
import os
def check(name):
    if name not in ("fast", "safe"):
        raise ValueError(f"Unsupported engine: {name}")
"""
READS = f"{CHOOSE}\ncheck(os.environ.get('ENGINE_CHOICE', 'fast'))"


@pytest.fixture
def site(lab):
    return Site(lab)


# The package's code, and the variable that breaks it.
FAULTS = {
    "read at the line": (READS, "ENGINE_CHOICE", "turbo"),
    "read elsewhere in the file": (
        f"{CHOOSE}\nNAME = os.getenv('ENGINE_CHOICE', 'fast')" + "\n" * 20 + "check(NAME)",
        "ENGINE_CHOICE",
        "turbo",
    ),
    "named for the package": (
        f"{CHOOSE}\ncheck(os.getenv('addon_engine'.upper(), 'fast'))",
        "ADDON_ENGINE",
        "turbo",
    ),
    "one of several options": (
        f"{CHOOSE}\nfor name in os.getenv('ENGINES', 'fast').split(','): check(name)",
        "ENGINES",
        "fast,turbo",
    ),
    "no number": ("import os\nint(os.getenv('WAIT_SECONDS', '1'))", "WAIT_SECONDS", "60s"),
    "empty": ("import os\nint(os.getenv('WAIT_SECONDS', '1'))", "WAIT_SECONDS", ""),
    "no key": ("import os\n{'a': 1}[os.getenv('LOG_LEVEL', 'a')]", "LOG_LEVEL", "info"),
    "refused by Python": (
        "import logging, os\nlogging.getLogger().setLevel(os.getenv('LOG_LEVEL', 'INFO'))",
        "LOG_LEVEL",
        "loud",
    ),
    "named by the message": (
        "import os\nname = 'LOG' + '_LEVEL'\n"
        "if name in os.environ: raise RuntimeError(f'The value of {name} must be ON or OFF.')",
        "LOG_LEVEL",
        "1",
    ),
    "reworded": (
        f"{CHOOSE}\ntry: check(os.getenv('ENGINE_CHOICE', 'fast'))\n"
        "except ValueError as error: raise RuntimeError('could not start') from error",
        "ENGINE_CHOICE",
        "turbo",
    ),
    "a path that Python does not name": (
        "import os, ssl\nfile = os.getenv('CA_FILE')\nssl.create_default_context(cafile=file)",
        "CA_FILE",
        "/no/such/bundle.pem",
    ),
    "no docstrings": ("def f():\n  'a'\nf.__doc__ += 'b'", "PYTHONOPTIMIZE", "2"),
    "warnings as errors": ("import warnings\nwarnings.warn('old')", "PYTHONWARNINGS", "error"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_variable_is_named_and_unsetting_it_cures(site, fault):
    code, name, value = FAULTS[fault]
    site.install("addon", "1.0", code)
    run = site.run("import addon", env={name: value})
    finding = run.only("bad-setting")
    assert name in finding["headline"] and "addon 1.0" in finding["headline"]
    assert (finding["basis"], commands(finding)) == ("inferred", [f"unset {name}"])
    assert run.paste(commands(finding)[0]).returncode == 0


# The package's code, the job, and a variable that is not at fault.
BYSTANDERS = {
    "nobody reads it": (f"{CHOOSE}\ncheck('turbo')", "import addon", "RUN_NAME", "turbo"),
    "the user passed the word": (
        CHOOSE,
        "import addon\naddon.check('turbo')",
        "ADDON_NAME",
        "turbo",
    ),
    "the user read it": (
        CHOOSE,
        "import addon, os\naddon.check(os.environ['ADDON_NAME'])",
        "ADDON_NAME",
        "turbo",
    ),
    "the user's own line": ("", "import os\nint(os.environ['EPOCHS'])", "EPOCHS", "many"),
    "a usual word": (f"{CHOOSE}\ncheck('auto')", "import addon", "ADDON_COLOUR", "auto"),
    "a part of a word": (f"{CHOOSE}\ncheck('turbo.v2')", "import addon", "ADDON_NAME", "turbo"),
    "nothing is turned down": (
        "raise RuntimeError('lost the link to: turbo')",
        "import addon",
        "ADDON_NAME",
        "turbo",
    ),
    "a hint": (
        "raise RuntimeError('Invalid graph. Set ADDON_VERBOSE=1 to see more')",
        "import addon",
        "ADDON_VERBOSE",
        "1",
    ),
    "a launcher's": (
        "raise ValueError('WORLD_SIZE must be even')",
        "import addon",
        "WORLD_SIZE",
        "3",
    ),
    "no name for a shell": (f"{CHOOSE}\ncheck('turbo')", "import addon", "ADDON_A;id", "turbo"),
    "a path that is there": (
        "import os, ssl\nos.getenv('CA_FOLDER')\nssl.create_default_context(cafile='/no/such')",
        "import addon",
        "CA_FOLDER",
        "/",
    ),
}


@pytest.mark.parametrize("case", BYSTANDERS)
def test_a_variable_is_not_blamed_by_chance(site, case):
    code, job, name, value = BYSTANDERS[case]
    site.install("addon", "1.0", code)
    run = site.run(job, env={name: value})
    assert run.result.returncode == 1 and "bad-setting" not in run.ids, run.text


def test_a_job_that_got_over_it_is_quiet(site):
    site.install("addon", "1.0", f"{CHOOSE}\ndef go(): check(os.environ['ENGINE_CHOICE'])")
    job = "import addon, traceback\ntry: addon.go()\nexcept ValueError: traceback.print_exc()"
    assert site.run(job, env={"ENGINE_CHOICE": "turbo"}).alarms == []


@pytest.mark.parametrize(
    ("command", "script", "place"),
    [
        (["sh", "run.sh"], "# ENGINE_CHOICE=a\nexport ENGINE_CHOICE='turbo'\n{}", "run.sh, line 2"),
        (["bash", "-e", "run.sh"], 'ENGINE_CHOICE="turbo" exec {}', "run.sh, line 1"),
        (["sh", "run.sh"], "export ENGINE_CHOICE=turbo\r\n{}\n", "run.sh, line 1"),
        (["sh", "-c", "ENGINE_CHOICE=turbo {}"], "", "own command"),
        (["env", "ENGINE_CHOICE=turbo", "sh", "run.sh"], "{}", "own command"),
    ],
)
def test_what_the_job_sets_itself_is_not_unset_in_the_shell(site, command, script, place):
    site.install("addon", "1.0", READS)
    job = f"{site.python} -B -c 'import addon'"
    site.lab.write("run.sh", script.format(job))
    finding = Diagnosed(site.lab, [word.format(job) for word in command]).only("bad-setting")
    assert commands(finding) == [] and place in summaries(finding)[0]


@pytest.mark.parametrize(
    "line",
    ['os.environ["ENGINE_CHOICE"] = "turbo"', "os.environ.setdefault('ENGINE_CHOICE','turbo')"],
)
def test_the_line_of_python_that_sets_it_is_named(site, line):
    site.install("addon", "1.0", READS)
    finding = site.run(f"import os\n{line}\nimport addon").only("bad-setting")
    assert commands(finding) == [] and "train.py, line 2" in summaries(finding)[0]


def test_a_default_in_the_jobs_scripts_is_not_taken_for_the_source(site):
    site.install("addon", "1.0", READS)
    site.lab.write(
        "job.py", "import os\nos.environ.setdefault('ENGINE_CHOICE', 'safe')\nimport addon"
    )
    site.lab.write(
        "run.sh", f'export ENGINE_CHOICE="${{ENGINE_CHOICE:-fast}}"\n{site.python} job.py'
    )
    run = Diagnosed(site.lab, ["sh", "run.sh"], {"ENGINE_CHOICE": "turbo"})
    assert run.paste(commands(run.only("bad-setting"))[0]).returncode == 0


def test_a_proxy_is_unset_under_all_its_names_and_keeps_its_password(site):
    site.install(
        "client",
        "1.0",
        "import urllib.request\nfor url in urllib.request.getproxies().values():\n"
        "  if url.startswith('socks:'): raise ValueError(f'Unknown scheme for proxy {url!r}')",
    )
    url = "socks://ada:hunter2hunter2@127.0.0.1:1080"
    run = site.run("import client", env={"ALL_PROXY": url, "all_proxy": url})
    [command] = commands(run.only("bad-setting"))
    assert run.paste(command).returncode == 0
    assert b"hunter2" not in gzip.decompress(run.result.trace.read_bytes())


def test_a_value_that_the_job_did_not_print_is_not_saved(site):
    site.install("addon", "1.0", FAULTS["named by the message"][0])
    run = site.run("import addon", env={"LOG_LEVEL": "marguerite"})
    assert "LOG_LEVEL" in words(run.only("bad-setting"))
    assert b"marguerite" not in gzip.decompress(run.result.trace.read_bytes())


def test_redaction_hides_a_path_and_keeps_the_finding(site):
    code, name, _ = FAULTS["a path that Python does not name"]
    site.install("addon", "1.0", code)
    run = site.run("import addon", env={name: "/srv/marguerite/bundle.pem"})
    shared = site.lab.cudatrace("report", "--redact", run.result.trace).stdout
    assert "marguerite" in run.text and "marguerite" not in shared
    assert f"unset {name}" in shared
