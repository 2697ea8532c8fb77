"""What `fix` tries, in which order, and what it will not call a cure."""

import io
import tarfile

import pytest

from harness.trials import changes, fix, outcomes, paste


def test_the_nearest_release_that_works_is_read_off_the_wheels(lab, site):
    job = site.broken()
    answer = fix(lab, job)
    assert [t["changes"][0]["after"] for t in answer["trials"]] == ["1.2", "1.5"]
    assert answer["changes"] == [{"name": "core", "before": "1.9", "after": "1.5"}]
    assert answer["fix"]["command"] == f"uv pip install --python {site.python} core==1.5"
    assert answer["failure"]["frames"][-1]["file"].startswith(str(site.prefix))
    assert "will run more than once" in answer["text"]
    assert paste(lab, answer, job) == "works\n"


def test_it_is_bisected_where_the_failure_names_nothing(lab, site):
    for minor in range(1, 10):
        site.index.release("core", f"1.{minor}", minor, f"def check(): assert {minor} < 7")
    site.index.release("model", "1.0", 1, "import core\ncore.check()", requires=["core"])
    site.install("model")
    assert changes(fix(lab, site.job("import model"))) == {"core": "1.6"}


def test_the_order_of_releases_serves_an_index_with_no_dates(lab, site):
    site.index.dated = False
    assert changes(fix(lab, site.broken())) == {"core": "1.5"}


@pytest.mark.parametrize("code", ["import core\ncore.old_name()", "from core import old_name"])
def test_the_users_own_code_may_be_what_is_too_old(lab, site, code):
    assert changes(fix(lab, site.broken(code))) == {"core": "1.5"}


def test_an_import_is_searched_alone(lab, site):
    site.index.dated = False
    answer = fix(lab, site.broken("print(file=open('runs', 'a'))\nimport model"))
    assert "same" in outcomes(answer)
    assert len((lab / "runs").read_text()) == 1 + outcomes(answer).count("cured")


def test_one_fault_leads_to_the_next(lab, site):
    site.index.release("base", "1.0", 1, "value = 1")
    site.index.release("base", "2.0", 9)
    site.index.release("other", "1.0", 2, "from base import value", requires=["base"])
    job = site.broken("import model\nimport other")
    site.install("other")
    answer = fix(lab, job)
    assert outcomes(answer, "cure") == ["further", "cured"]
    assert changes(answer) == {"core": "1.5", "base": "1.0"}


def test_a_package_that_was_moved_too_far_comes_part_of_the_way_back(lab, site):
    for minor in range(1, 10):
        code = "first = 1\n" * (minor < 7) + "second = 2\n" * (minor > 4)
        site.index.release("core", f"1.{minor}", minor, code)
    code = "from core import first\nfrom core import second"
    site.index.release("model", "1.0", 1, code, requires=["core"])
    site.install("model")
    answer = fix(lab, site.job("import model"))
    assert (outcomes(answer, "cure"), changes(answer)) == (["further", "cured"], {"core": "1.6"})


def test_a_change_that_was_not_needed_is_dropped(lab, site):
    for name in ("left", "right", "quiet"):
        site.index.release(name, "1.0", 1, "value = 1")
        site.index.release(name, "2.0", 9, "value = 2")
    code = "import left, right\nassert right.value == 1"
    site.index.release("model", "1.0", 2, code, requires=["left", "right", "quiet"])
    site.install("model")
    answer = fix(lab, site.job("import model"))
    assert len(answer["trials"][0]["changes"]) == 3
    assert changes(answer) == {"right": "1.0"}


def test_an_earlier_failure_is_no_progress(lab, site):
    site.index.release("model", "1.0", 1, "def main(): raise KeyError")
    site.index.release("model", "2.0", 2, "raise OSError")
    site.install("model==1.0")
    answer = fix(lab, site.job("import model\nmodel.main()"), status=1)
    assert (outcomes(answer), answer["fix"]) == (["worse"], None)
    assert "No cure was found in 1 trial" in answer["text"]


def test_what_changed_since_the_last_good_run_goes_back(lab, site):
    site.index.release("core", "1.0", 1, "value = 1")
    site.index.release("core", "2.0", 2, "value = 0")
    site.install("core==1.0")
    job = site.job("import core\n1 / core.value")
    assert lab.launched(job).returncode == 0
    site.install("core==2.0")
    answer = fix(lab, job)
    assert (changes(answer), outcomes(answer)) == ({"core": "1.0"}, ["cured"])


def test_a_requirement_that_is_not_met_comes_first(lab, site):
    site.drift()
    site.index.release("model", "1.1", 17, "from core import old_name", requires=["core==1.4"])
    site.install("--no-deps", "model", "core")
    answer = fix(lab, site.job("import model"))
    assert (changes(answer), outcomes(answer)) == ({"core": "1.4"}, ["cured"])


def test_no_requirement_that_held_is_broken(lab, site):
    site.index.release("strict", "1.0", 3, requires=["core"])
    site.index.release("strict", "2.0", 17, requires=["core>=1.8"])
    job = site.broken()
    site.install("strict")
    answer = fix(lab, job)
    assert changes(answer) == {"core": "1.5", "strict": "1.0"}
    paste(lab, answer, job)
    site.run("uv", "pip", "check", "-p", site.python)


def framework_and_addon(site):
    site.index.release("torch", "2.0", 1)
    site.index.release("torch", "2.1", 5, "novelty = 1")
    site.index.release("addon", "2.0", 6, "from torch import novelty", requires=["torch"])
    site.install("addon", "torch==2.0")
    return site.job("import addon")


def test_the_framework_is_held(lab, site):
    site.index.release("addon", "1.0", 2, "import torch", requires=["torch"])
    answer = fix(lab, framework_and_addon(site))
    assert changes(answer) == {"addon": "1.0"}
    assert not any("torch==2.1" in trial["command"] for trial in answer["trials"])


def test_the_framework_moves_last_and_that_is_said(lab, site):
    site.index.release("addon", "1.0", 2, "from torch import novelty", requires=["torch"])
    answer = fix(lab, framework_and_addon(site))
    assert (changes(answer), outcomes(answer)) == ({"torch": "2.1"}, ["same", "cured"])
    assert "moves the framework torch" in answer["notes"][0]


def test_a_package_from_a_file_is_never_replaced_or_looked_up(lab, site):
    site.drift()
    name = "core-1.9-py3-none-any.whl"
    site.install(lab.write(name, site.index.files[name][0]), "model")
    site.index.requests.clear()
    assert fix(lab, site.job("import model"), status=1)["trials"] == []
    assert not [path for path in site.index.requests if "core" in path]


def test_no_name_is_guessed_from_a_module(lab, site):
    site.index.release("nunchaku", "1.0", 1)
    site.run("uv", "venv", "-q", site.prefix)
    assert fix(lab, site.job("import nunchaku"), status=1)["trials"] == []
    assert site.index.requests == []


def test_no_source_is_built_unasked(lab, site):
    backend = f"open({str(lab / 'built')!r}, 'w')\n".encode()
    project = b"[build-system]\nrequires=[]\nbuild-backend='backend'\nbackend-path=['.']"
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in (("backend.py", backend), ("pyproject.toml", project)):
            member = tarfile.TarInfo(f"helper-1.0/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    site.index.add("helper-1.0.tar.gz", packed.getvalue(), 1)
    site.index.release("model", "1.0", 1, "raise OSError")
    site.index.release("model", "2.0", 2, requires=["helper"])
    site.install("model==1.0")
    job = site.job("import model")
    assert outcomes(fix(lab, job, status=1)) == ["refused"]
    assert not (lab / "built").exists()
    fix(lab, job, "--build", status=1)
    assert (lab / "built").exists()


def test_a_nearer_release_that_would_have_to_be_built_is_named(lab, site):
    job = site.broken()
    site.index.add("core-1.5.1.tar.gz", b"", 11)
    (note,) = fix(lab, job)["notes"]
    assert "core 1.5.1 is nearer" in note and "--build" in note


def test_a_healthy_job_and_a_bug_of_the_users_need_no_index(lab, site):
    job = site.broken("print('fine')")
    site.index.requests.clear()
    answer = fix(lab, job)
    assert (answer["needed"], answer["fix"], answer["trials"]) == (False, None, [])
    assert "your own code" in fix(lab, site.job("1 / 0"), status=1)["text"]
    assert site.index.requests == []


def test_the_limits(lab, site):
    job = site.broken()
    answer = fix(lab, job, "--trials", "1")
    assert changes(answer) == {"core": "1.2"} and "--trials" in answer["notes"][0]
    answer = fix(lab, job, "--download", "0.0001", status=1)
    assert set(outcomes(answer)) == {"refused"} and "--download" in answer["trials"][0]["seen"]
    slow = lab.cudatrace("fix", "--minutes", "0.01", "--timeout", "3", "--", "sleep", "100")
    assert slow.returncode == 2 and "--minutes" in slow.stderr


def test_bad_arguments_are_named(lab):
    for words, complaint in (
        (["--trials", "many", "--", "true"], "--trials takes a number"),
        (["--trials", "0.5", "--", "true"], "--trials takes a whole number"),
        (["--apply"], "takes the command that fails"),
        (["--apply", "--undo"], "exclude each other"),
        (["--undo"], "no --apply to undo"),
        (["--", "./absent"], "cannot run ./absent"),
    ):
        result = lab.cudatrace("fix", *words)
        assert result.returncode == 2 and complaint in result.stderr


def test_a_keyword_of_the_users_that_a_release_has_dropped(lab, site):
    site.index.release("model", "1.0", 1, "def train(steps, evaluate): pass")
    site.index.release("model", "2.0", 2, "def train(steps): pass")
    site.install("model")
    job = site.job("from model import train\ntrain(1, evaluate=True)")
    assert changes(fix(lab, job)) == {"model": "1.0"}


def test_an_installer_that_is_not_there_ends_the_search_at_once(lab, site):
    answer = fix(lab, site.broken("import model"), env={"PATH": "/usr/bin:/bin"}, status=1)
    assert answer["trials"] == [] and "put it on PATH" in answer["text"]
