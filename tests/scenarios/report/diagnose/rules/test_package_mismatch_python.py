"""One Python package against another, as an exception shows it."""

import json
import sys

import pytest

from harness.cures import alarms
from harness.extensions import guilty
from harness.findings import commands, words
from harness.layouts import conda_record
from harness.modules import Site

TRIAL = "cudatrace fix --apply --"

CRASH = "void crash(void) { *(volatile int *)0 = 1; }"

BASE = """
import abc, functools
class Model:
    def __init__(self, size): self.size = size
    def fit(self, data): return data.to_rows()
class Table: pass
class Cache(abc.ABC):
    @abc.abstractmethod
    def reorder(self): pass
def checked(function):
    @functools.wraps(function)
    def inner(*args, **kwargs): return function(*args, **kwargs)
    return inner
@checked
def download(name, token=None): pass
def load(name, **options): return Model(**options)
def register(name):
    if name == "known": raise ValueError(f"{name!r} is already used")
"""


@pytest.fixture
def site(lab):
    site = Site(lab)
    site.install("base", "2.0", BASE, python="3.10")
    site.install("bystander", "1.0", "", ["base<1", "absent"])
    return site


def mismatch(run):
    assert run.result.returncode != 0
    finding = run.only("package-mismatch")
    assert "bystander" not in [*guilty(finding), *finding["headline"].split()]
    return finding


USES = {
    "import": ("from base import Gone", "uses base.Gone, which base 2.0 does not have"),
    "submodule": ("import base.gone.deeper", "uses base.gone, which"),
    "module attribute": ("import base\ndef go(): base.gone()", "uses base.gone, which"),
    "class attribute": ("import base\nbase.Model.gone", "uses Model.gone, which"),
    "object attribute": ("import base\ndef go(): base.Table().gone()", "uses Table.gone, which"),
    "inherited attribute": (
        "from base import Model\nclass Mine(Model):\n def run(self): self.gone\n"
        "def go(): Mine(1).run()",
        "uses Mine.gone, which base 2.0",
    ),
    "keyword": ("import base\ndef go(): base.Model(1,\n old=2)", "passes old= to Model.__init__()"),
    "keyword through a wrapper": (
        "from base import download\ndef go(): download('a', auth=1)",
        "passes auth= to download(), which in base 2.0",
    ),
    "count of arguments": ("import base\ndef go(): base.Model(1, 2)", "with other arguments"),
    "abstract method": (
        "from base import Cache\nclass Mine(Cache): pass\ndef go(): Mine()",
        "lacks the method reorder, which base 2.0 demands",
    ),
    "refusal at import": ("import base\nbase.register('known')", "does not work with base 2.0"),
    "rejected literal": ("import base\ndef go(): base.register('known')", "does not work with"),
    "reworded": (
        "try: from base import Gone\nexcept ImportError as e: raise RuntimeError('Failed') from e",
        "uses base.Gone",
    ),
}


@pytest.mark.parametrize("use", USES)
def test_a_package_that_uses_what_another_lacks_is_a_mismatch_of_the_two(site, use):
    code, said = USES[use]
    site.install("addon", "1.0", code, ["base"], python="3.8")
    finding = mismatch(site.run("import addon\naddon.go()"))
    assert said in finding["headline"] and "addon 1.0" in finding["headline"]
    assert guilty(finding) == ["base", "addon"]
    assert "base is probably too new" in words(finding)
    assert commands(finding)[0].startswith(TRIAL)


OWN_FAULTS = {
    "a wrong name": "from base import Modle",
    "a wrong attribute": "import base\nbase.Model(1).fitt()",
    "a wrong keyword": "import base\nbase.Model(1, colour=2)",
    "a wrong keyword that is passed on": "import addon\naddon.load('a', colour=2)",
    "a wrong keyword in a dictionary": "import addon\no = {'colour': 2}\naddon.load('a', **o)",
    "a wrong count": "import base\nbase.download()",
    "a wrong object": "import addon, base\naddon.fit(base.Table())",
    "None for an object": "import addon\naddon.fit(None)",
    "a name in a setting": "import addon\naddon.pick('Modle')",
    "a module in a setting": "import addon\naddon.plug('base.modle')",
    "a rejected value": "import addon\naddon.register('known')",
    "an abstract class": "import base\nclass Mine(base.Cache): pass\nMine()",
    "arithmetic": "import addon, bystander\n1 / 0",
}

ADDON = """
import importlib, base
class Frame:
    def to_rows(self): pass
def load(name, **options): return base.load(name, **options)
def fit(data): return data.to_rows()
def pick(name): return getattr(base, name)
def plug(name): return importlib.import_module(name)
def register(name): base.register(name)
"""


@pytest.mark.parametrize("fault", OWN_FAULTS)
def test_a_fault_in_the_users_own_code_gets_no_finding(site, fault):
    site.install("addon", "1.0", ADDON, ["base"])
    run = site.run(OWN_FAULTS[fault])
    assert run.result.returncode == 1
    assert run.ids == [], run.text


@pytest.mark.parametrize("fault", ["a wrong name", "a wrong keyword"])
def test_a_name_of_the_users_that_a_package_lacks_may_be_of_another_release(site, fault):
    text = " ".join(site.run(OWN_FAULTS[fault]).text.split())
    assert "failed in your own code" in text and "that base 2.0 does not have" in text


def test_a_name_that_a_package_says_it_dropped_is_no_slip(site):
    message = "module 'arrays' has no attribute 'float'. It was a deprecated alias."
    site.install("arrays", "2.0", f"def __getattr__(name): raise AttributeError({message!r})")
    finding = mismatch(site.run("import arrays\narrays.float"))
    assert finding["headline"].endswith("uses arrays.float, which arrays 2.0 no longer has")
    assert "arrays is too new" in words(finding) and "has changed" not in words(finding)


def test_an_unmet_requirement_is_the_cure_and_keeps_the_pins_that_hold(site):
    site.install("addon", "1.0", "from base import New", ["base>=3"])
    site.install("other", "1.0", "", ["base<4"])
    finding = mismatch(site.run("import addon"))
    assert finding["headline"] == "addon 1.0 needs base>=3, but 2.0 is installed"
    assert commands(finding)[0].endswith("pip install 'base>=3,<4'")


def test_a_package_that_a_third_one_holds_stays(site):
    site.install("addon", "1.0", "from base import New", ["base>=3"])
    site.install("other", "1.0", "", ["base==2.0"])
    finding = mismatch(site.run("import addon"))
    assert guilty(finding)[0] == "addon"
    assert "other 1.0 holds base at ==2.0" in words(finding)
    assert [command[: len(TRIAL)] for command in commands(finding)] == [TRIAL]


def test_an_extra_that_nobody_asked_for_is_no_requirement(site):
    site.install("hub", "2.0", "", ['addon>=5; extra == "demo"'], python="3.10")
    site.install("addon", "1.0", "from hub import Folder", ["hub"], python="3.8")
    finding = mismatch(site.run("import addon"))
    assert finding["headline"] == "addon 1.0 uses hub.Folder, which hub 2.0 does not have"
    assert guilty(finding) == ["hub", "addon"]


def test_the_framework_stays(site):
    site.install("jax", "0.9", "", python="3.11")
    site.install("addon", "1.0", "from jax import maps", ["jax"], python="3.9")
    finding = mismatch(site.run("import addon"))
    assert guilty(finding) == ["addon", "jax"]
    assert "addon is probably too old" in words(finding)


def test_a_package_that_allows_a_framework_older_than_it_needs(site):
    site.install(
        "torch",
        "2.5.1",
        {"torch/__init__.py": "from . import compiler", "torch/compiler.py": ""},
        python="3.8",
    )
    code = "import torch\ndef go(): torch.compiler.set_stance()"
    site.install("unsloth-zoo", "2025.3", code, ["torch>=2.4"], python="3.9")
    finding = mismatch(site.run("import unsloth_zoo\nunsloth_zoo.go()"))
    assert "uses torch.compiler.set_stance, which torch 2.5.1 does not" in finding["headline"]
    assert guilty(finding) == ["unsloth-zoo", "torch"]


def test_with_nothing_else_to_go_by_the_later_one_is_odd(lab):
    site = Site(lab)
    site.install("base", "2.0", "", days_ago=9)
    site.install("addon", "1.0", "from base import New")
    finding = mismatch(site.run("import addon"))
    assert guilty(finding) == ["addon", "base"]
    assert "The last installation brought addon." in finding["evidence"]


@pytest.mark.parametrize(
    "message, cure",
    [
        ("base>=2.1,<3 is required, but found base==2.0.", "base>=2.1,<3"),
        ("Addon needs Base 0.9 or less. Got Base 2.0.", "base<0.10"),
        ("Addon requires version '2.5' or newer of something, and base 2.5 or later", "base>=2.5"),
        ("Please upgrade base to at least v2.6", "base>=2.6"),
    ],
)
def test_a_packages_own_check_of_a_version_gives_the_cure(site, message, cure):
    site.install("addon", "1.0", f"def go(): raise ValueError({message!r})")
    finding = mismatch(site.run("import addon\naddon.go()"))
    assert commands(finding)[0].endswith(f"'{cure}'")


@pytest.mark.parametrize(("found", "is_it"), [("4.11.0", True), ("3.2", False)])
def test_a_check_may_call_a_package_by_the_start_of_its_name(site, found, is_it):
    site.install("vision-python-headless", "4.11.0.86", {"cv/__init__.py": ""})
    code = f"raise ImportError('Addon requires Vision 5.1 or later. Found Vision {found}.')"
    site.install("addon", "1.0", code, ["vision-python-headless"])
    pastes = [each for one in site.run("import addon").report["findings"] for each in commands(one)]
    assert any("vision-python-headless>=5.1" in paste for paste in pastes) == is_it


def test_packages_in_a_shared_folder_and_in_single_files_are_told_apart(site):
    descriptor = "def make(): raise TypeError('Descriptors cannot be created directly.')"
    site.install("google-auth", "2.0", {"google/auth/__init__.py": ""})
    site.install("protobuf", "5.0", {"google/protobuf/__init__.py": descriptor})
    site.install("board", "1.0", {"event_pb2.py": "from google import protobuf\nprotobuf.make()"})
    finding = mismatch(site.run("import event_pb2"))
    assert guilty(finding) == ["protobuf", "board"]
    assert commands(finding)[0].endswith("'protobuf<3.21'")
    [pasted] = from_its_log(site, "import event_pb2")
    assert commands(pasted)[0].endswith(" 'protobuf<3.21'")


def from_its_log(site, code, *options):
    log = site.lab.run([site.python, site.lab.write("train.py", code)]).stderr
    answer = site.lab.cudatrace("why", "--format", "json", *options, site.lab.write("log", log))
    return alarms(json.loads(answer.stdout))


def test_a_log_names_the_packages_by_their_folders_unless_it_was_written_here(site):
    site.install("addon", "1.0", "from base import Gone")
    [alone], [here] = (
        from_its_log(site, "import addon"),
        from_its_log(site, "import addon", "--here"),
    )
    assert alone["headline"] == "addon uses base.Gone, which base does not have"
    assert "their releases are not known" in words(alone)
    assert here["headline"] == "addon 1.0 uses base.Gone, which base 2.0 does not have"


def test_a_rejected_argument_in_a_log_is_not_taken_for_a_requirement(site):
    site.install("addon", "1.0", "def go(): raise ValueError('sampling requires top_p>0.0')")
    assert from_its_log(site, "import addon\naddon.go()") == []


def test_a_name_that_this_python_lacks_is_laid_to_the_package_that_uses_it(site):
    site.install("addon", "1.0", "from collections import Mapping")
    finding = mismatch(site.run("import addon"))
    assert f"collections.Mapping, which Python 3.{sys.version_info[1]}" in finding["headline"]
    assert guilty(finding) == ["addon"]


@pytest.mark.parametrize(
    "code, headline",
    [
        ("print 'old'", "addon 1.0 does not work with Python"),
        ("None.x", "addon 1.0 fails as it is"),
        ("import addon._C", "addon 1.0 fails as it is imported: it lacks its own addon._C"),
    ],
)
def test_a_package_that_fails_by_itself_as_it_is_imported(site, code, headline):
    site.install("addon", "1.0", code)
    finding = mismatch(site.run("import addon"))
    assert finding["headline"].startswith(headline) and guilty(finding) == ["addon"]


def test_a_name_that_its_package_says_it_removed(site):
    getter = "def __getattr__(n): raise AttributeError(f'`old.{n}` was removed in Old 2.')"
    site.install("old", "2.0", getter)
    site.install("addon", "1.0", "import old\nold.float_")
    finding = mismatch(site.run("import addon"))
    assert finding["headline"] == "addon 1.0 uses old.float_, which old 2.0 no longer has"
    assert commands(finding)[0].endswith("'old<2'")


@pytest.mark.parametrize("modules, blamed", [("numpy.core", "fast"), ("numpy._core", "addon")])
def test_the_binary_shows_which_numpy_it_was_built_for(site, modules, blamed):
    site.install("numpy", "2.1", "")
    site.wheel("fast", "1.0", "fast/_c.so", f'const char *names = "{modules} _ARRAY_API";')
    code = f"import ctypes\nctypes.CDLL('{site.site}/fast/_c.so')\n"
    site.install(
        "addon", "1.0", code + "raise ImportError('numpy.core.multiarray failed to import')"
    )
    finding = mismatch(site.run("import addon"))
    assert finding["headline"] == f"{blamed} 1.0 was built for NumPy 1, but numpy 2.1 is installed"
    assert commands(finding)[0].endswith("'numpy<2'")


LAZY = """
import importlib
def __getattr__(name):
    if name != "Bert": raise AttributeError(f"module {__name__} has no attribute {name}")
    return importlib.import_module("lazy.bert").Bert
"""


def test_an_error_that_a_lazy_importer_swallowed_is_brought_out(site):
    site.install(
        "lazy", "1.0", {"lazy/__init__.py": LAZY, "lazy/bert.py": "import addon\nclass Bert: pass"}
    )
    site.install("addon", "1.0", "import base\nbase.int1")
    run = site.run("from lazy import Bert")
    assert "int1" not in run.result.stderr.split("cudatrace")[0]
    finding = mismatch(run)
    assert finding["headline"] == "addon 1.0 uses base.int1, which base 2.0 does not have"
    assert site.run("from lazy import Bret").ids == []


def test_a_failed_load_that_a_package_rewords_is_no_mismatch(site):
    code = """
    import ctypes
    try: ctypes.CDLL("libabsent.so.1")
    except OSError as error: raise ImportError("Check your version of base (2.0)") from error
    """
    site.install("addon", "1.0", code)
    assert site.run("import addon").alarms == ["library-missing"]


def test_a_job_that_went_on_without_a_package_gets_a_warning(site):
    site.install("addon", "1.0", "from base import Gone")
    run = site.run("import traceback\ntry: import addon\nexcept ImportError: traceback.print_exc()")
    assert run.result.returncode == 0
    assert set(guilty(run.only("package-mismatch", "warning"))) == {"addon", "base"}


def test_a_traceback_that_cost_the_job_nothing_is_no_fault(site):
    code = "import base, traceback\ndef go():\n try: base.about\n except: traceback.print_exc()"
    site.install("addon", "1.0", code)
    assert site.run("import addon\naddon.go()").ids == []


def test_an_installed_project_is_a_package_unless_the_job_is_part_of_it(site, lab):
    lab.write("project/addon/__init__.py", "from base import Gone")
    site.install("addon", "1.0", {"addon.pth": f"{lab / 'project'}\n"})
    assert set(guilty(mismatch(site.run("import addon")))) == {"addon", "base"}
    inside = lab.launched([site.python, lab.write("project/train.py", "import addon")])
    assert lab.report(inside.trace)["findings"] == []


@pytest.mark.parametrize("code, severity", [("", "note"), ("plugin.crash()", "error")])
def test_a_plugin_that_its_host_left_behind(site, code, severity):
    site.install("host", "2.0", "", ['host-gpu-plugin==2.0; extra == "gpu"'])
    file = site.wheel("host-gpu-plugin", "1.0", "plug/_p.so", CRASH)
    run = site.run(f"import ctypes, host\nplugin = ctypes.CDLL('{file}')\n{code}")
    [finding] = run.report["findings"]
    assert finding["headline"] == "host is 2.0, but its plugin host-gpu-plugin is 1.0"
    assert finding["severity"] == severity
    assert "'host[gpu]==2.0'" in commands(finding)[0]
    assert site.run("import host\n1 / 0").ids == []


@pytest.mark.parametrize("job, ids", [("addon.go()", ["package-mismatch"]), ("core.crash()", [])])
def test_a_crash_is_laid_to_an_unmet_requirement_only_if_both_are_on_its_stack(site, job, ids):
    file = site.wheel("core", "1.0", "core/_c.so", CRASH)
    site.install(
        "addon", "1.0", f"import ctypes\ndef go(): ctypes.CDLL('{file}').crash()", ["core>=2"]
    )
    run = site.run(f"import addon, ctypes\ncore = ctypes.CDLL('{file}')\n{job}")
    assert [id for id in run.ids if id.startswith("package")] == ids


def test_a_release_that_pip_put_over_condas_gives_way_to_the_one_that_is_required(lab):
    site = Site(lab, manager="conda")
    file = site.wheel("tables", "1.4", "tables/_c.so")
    (site.site / "tables-1.4.dist-info/INSTALLER").write_text("pip\n")
    lab.write(site.site / "tables/__init__.py", f"import ctypes\nctypes.CDLL('{file}')")
    conda_record(lab, "venv", "tables", "2.2", [file.relative_to(lab / "venv")])
    site.install("frames", "1.0", "from tables import Arrow", ["tables>=2"])
    finding = site.run("import frames").only("wheel-clash")
    assert finding["headline"].startswith("tables 1.4 and 2.2 are both installed")
    assert "frames 1.0 needs tables>=2." in finding["evidence"]
    assert commands(finding)[0].endswith("tables=2.2")


def test_two_releases_in_one_folder_keep_the_one_that_is_required(lab):
    site = Site(lab)
    site.install(
        "tables", "2.2", {"tables/__init__.py": "", "tables/arrow.py": "from . import new"}
    )
    site.install("tables", "1.4", "")
    site.install("frames", "1.0", "import tables.arrow", ["tables>=2"])
    finding = site.run("import frames").only("wheel-clash")
    assert finding["headline"] == "tables 1.4 and 2.2 are both installed, in one folder"
    assert commands(finding)[0].endswith("tables==2.2")


def test_a_package_from_pythonpath_is_not_left_in_front_of_its_replacement(site):
    site.install("addon", "1.0", "from base import later", ["base>=3"])
    elsewhere, own = site.lab.folder("elsewhere"), site.lab.folder("own")
    for path in site.site.glob("base*"):
        path.rename(elsewhere / path.name)
    finding = mismatch(site.run("import addon", env={"PYTHONPATH": f"{elsewhere}:{own}"}))
    first, second = commands(finding)[0].split(" && ")
    assert first == f"export PYTHONPATH={own}" and second.endswith("'base>=3'")
    assert "off PYTHONPATH" in finding["fixes"][0]["summary"]
