"""`doctor` on how packages fit each other: what `pip check` finds, and what it cannot."""

import json
import shutil

import pytest

from harness.doctor import doctor, faults
from harness.extensions import calls, guilty
from harness.findings import commands, needs_bare_machine, words
from harness.layouts import conda_record, library_path, released
from harness.modules import Site

pytestmark = needs_bare_machine
TARGET = ("--driver", "580", "--gpu", "H100")
NUMPY_1 = 'const char *a = "numpy.core._multiarray_umath", *b = "_ARRAY_API";'
AT_IMPORT = 'const char *c = "module compiled against ABI version";'


@pytest.fixture
def site(lab):
    return Site(lab)


def torch(site, requires=(), code=""):
    """Its CUDA libraries lie beside it, so that it is ready as it stands."""
    runtime = site.library("torch/lib/libcudart.so.12")
    deps = site.library("torch/lib/libtorch_global_deps.so", needs=[runtime], runpath="$ORIGIN")
    sources = [
        site.lab.write(site.site / "torch/version.py", "cuda = '12.4'\n"),
        site.lab.write(site.site / "torch/__init__.py", code),
        site.lab.write(site.site / "torch/nn/linear.py", ""),
    ]
    site.package("torch", "2.5.1", [runtime, deps, *sources], requires)


def ask(site, *options, env=None):
    return doctor(site.lab, "--python", site.python, *TARGET, *options, env=env)


def only(answer, rule, severity):
    [finding] = answer["findings"]
    assert (finding["id"], finding["severity"]) == (rule, severity), finding
    return finding


def outlook(answer):
    return answer["stacks"][0]["outlook"]


def test_a_sound_stack_is_cleared_only_for_its_files(site):
    torch(site, ["sympy>=1", 'absent; extra == "more"', 'absent; sys_platform == "win32"'])
    site.install("sympy", "1.13", "")
    assert (ask(site)["findings"], outlook(ask(site))) == ([], "ready")
    text = " ".join(site.lab.cudatrace("doctor", "--python", site.python, *TARGET).stdout.split())
    assert "nothing was imported" in text and "By its files, PyTorch" in text and "--import" in text


def test_a_pin_beneath_the_framework_puts_it_in_doubt(site):
    torch(site, ["sympy"])
    site.install("sympy", "1.13", "", ["mpmath<1.4"])
    site.install("mpmath", "1.4.1", "")
    answer = ask(site)
    finding = only(answer, "package-mismatch", "warning")
    assert finding["headline"] == "sympy 1.13 needs mpmath<1.4, but 1.4.1 is installed"
    assert "'mpmath<1.4'" in commands(finding)[0] and outlook(answer) == "doubtful"


def test_several_pins_on_one_package_are_one_finding_that_spares_the_framework(site):
    torch(site)
    site.install("trainer", "1.0", "", ["torch", "hub<1"])
    site.install("tuner", "1.0", "", ["trainer", "hub>=0.3,<0.9"])
    site.install("hub", "2.0", "")
    answer = ask(site)
    finding = only(answer, "package-mismatch", "warning")
    assert "tuner" in words(finding) and "<0.9" in commands(finding)[0]
    assert outlook(answer) == "ready"


def test_a_pin_outside_the_stack_is_only_mentioned(site):
    torch(site)
    site.install("linter", "1.0", "", ["colours<2"])
    site.install("colours", "3.0", "")
    answer = ask(site)
    assert answer["findings"] == [] and "linter needs colours<2" in answer["caveats"][0]


@pytest.mark.parametrize(
    ("code", "severity"),
    [("from typing_extensions import Self", "error"), ("try: import typing_extensions", "warning")],
)
def test_an_absent_requirement_is_an_error_if_it_is_imported_at_once(site, code, severity):
    torch(site, ["typing-extensions>=4.8"], code)
    finding = only(ask(site), "module-missing", severity)
    assert "typing-extensions>=4.8" in commands(finding)[0]


def test_a_requirement_that_another_package_stands_in_for_is_no_fault(site):
    torch(site, ["triton", "opencv-python", "nvidia-cuda-runtime-cu12"])
    site.install("pytorch-triton", "3.1", {"triton/__init__.py": ""})
    site.install("opencv-python-headless", "4.10", {"cv2/__init__.py": ""})
    assert ask(site)["findings"] == []


def test_a_package_for_a_newer_python(site):
    torch(site)
    site.install("trainer", "1.0", "", ["torch"], python="3.99")
    assert "needs Python>=3.99" in only(ask(site), "package-mismatch", "warning")["headline"]


def test_a_wheel_for_another_python(site):
    site.wheel("fast", "1.0", "fast/_c.cpython-36m-x86_64-linux-gnu.so")
    site.lab.write(site.site / "fast-1.0.dist-info/WHEEL", "Tag: cp36-cp36m-manylinux1_x86_64\n")
    assert "only for another Python" in only(ask(site), "broken-build", "error")["headline"]


def test_two_releases_in_one_folder(site):
    torch(site, ["sympy"])
    site.install("sympy", "1.12", "")
    site.install("sympy", "1.13", "")
    assert "1.12 and 1.13" in only(ask(site), "wheel-clash", "warning")["headline"]


def test_a_release_that_pip_put_over_the_one_that_is_required(lab):
    site = Site(lab, manager="conda")
    file = site.wheel("pandas", "1.4.4", "pandas/_c.so")
    (site.site / "pandas-1.4.4.dist-info/INSTALLER").write_text("pip\n")
    conda_record(lab, "venv", "pandas", "2.2.2", [file.relative_to(lab / "venv")])
    site.install("cudf", "24.8", "", ["pandas>=2", "cupy; extra == 'gpu'"])
    finding = only(ask(site), "wheel-clash", "warning")
    assert "pandas=2.2.2" in commands(finding)[0]


@pytest.mark.parametrize(
    ("code", "requires", "numpy", "fails"),
    [
        (NUMPY_1 + AT_IMPORT, [], "2.1", True),
        (NUMPY_1, ["numpy"], "2.1", True),
        (NUMPY_1, [], "2.1", False),
        (NUMPY_1 + AT_IMPORT, ["numpy"], "1.26", False),
        (NUMPY_1 + AT_IMPORT + 'const char *d = "numpy._core";', ["numpy"], "2.1", False),
    ],
)
def test_numpys_abi(site, code, requires, numpy, fails):
    site.install("numpy", numpy, "")
    site.package("vision", "4.8", [site.library("vision/_c.abi3.so", code)], requires)
    found = faults(ask(site))
    assert list(found) == (["package-mismatch"] if fails else [])
    assert not fails or commands(found["package-mismatch"])[0].endswith("'numpy<2'")


def test_a_plugin_that_its_host_left_behind(site):
    site.install("host", "2.0", "", ['host-gpu-plugin==2.0; extra == "gpu"'])
    site.install("host-gpu-plugin", "1.0", "")
    assert guilty(only(ask(site), "package-mismatch", "warning"))[0] == "host-gpu-plugin"


def test_a_module_that_is_gone(site):
    torch(site)
    (site.site / "torch/nn/linear.py").unlink()
    answer = ask(site)
    finding = only(answer, "broken-build", "error")
    assert finding["headline"] == "torch 2.5.1 has lost its module torch.nn.linear"
    assert "--force-reinstall" in commands(finding)[0] and outlook(answer) == "broken"


def test_a_symbol_that_went_with_the_lost_files_is_no_second_fault(site):
    gone = site.lab.write(site.site / "runtime/__init__.py", "from . import _c")
    site.package("runtime", "1.0", [gone, site.library("runtime/_c.abi3.so", calls("host"))])
    gone.unlink()
    assert "has lost its module" in only(ask(site), "broken-build", "error")["headline"]


def test_an_image_may_drop_tests_strays_and_sources_that_it_compiled(site):
    files = ["slim/__init__.py", "slim/tests/test_all.py", "build_backend.py", "slim/core.py"]
    site.install("slim", "1.0", dict.fromkeys(files, ""))
    (site.site / files[1]).unlink()
    (site.site / files[2]).unlink()
    (site.site / files[3]).rename(site.site / "slim/core.pyc")
    assert ask(site)["findings"] == []


def rehash(site, folder):
    record = site.site / folder / "RECORD"
    record.write_text(record.read_text().replace("sha256=x", "sha256=y"))


@pytest.mark.parametrize(
    ("path", "clash"),
    [("layers/core.py", True), ("layers/__init__.py", False), ("utils/io.py", False)],
)
def test_source_files_that_two_packages_own(site, path, clash):
    torch(site, ["layers"])
    site.install("layers", "3.0", {"layers/a.py": "", path: "new = 1"})
    site.install("layers-nightly", "2.0", {"layers/b.py": "", path: "older = 1"})
    rehash(site, "layers_nightly-2.0.dist-info")
    found = faults(ask(site))
    assert list(found) == (["wheel-clash"] if clash else [])
    assert not clash or "uninstall -y layers-nightly" in commands(found["wheel-clash"])[0]


def jax(site, cudnn):
    site.wheel("nvidia-cudnn-cu12", cudnn, "nvidia/cudnn/lib/libcudnn.so.9")
    names = "cudart.so.12 cublas.so.12 cublasLt.so.12 cufft.so.11 cusolver.so.11 cusparse.so.12"
    for name in names.split():
        site.library(f"nvidia/cudnn/lib/lib{name}")
    plugin = "jax_plugins/xla_cuda12/xla_cuda_plugin.so"
    site.wheel("jax-cuda12-pjrt", "0.10.2", plugin, runpath=site.site / "nvidia/cudnn/lib")
    requires = ['nvidia-cudnn-cu12<10.0,>=9.8; extra == "with-cuda"']
    site.package("jax-cuda12-plugin", "0.10.2", [site.library("jax_cuda12_plugin/_v.so")], requires)


def test_a_cudnn_that_is_older_than_the_build(site):
    jax(site, "9.1.0.70")
    answer = ask(site)
    finding = faults(answer)["package-mismatch"]
    assert finding["headline"] == "JAX 0.10.2 needs cuDNN 9.8 or newer, but gets 9.1.0.70"
    assert "'nvidia-cudnn-cu12<10.0,>=9.8'" in commands(finding)[0] and outlook(answer) == "broken"


def test_an_older_cudnn_on_the_path_is_not_cured_by_installing(site):
    jax(site, "9.10.2.21")
    sound = list(faults(ask(site)))
    assert "package-mismatch" not in sound
    env = library_path(released(site.lab, "old", "libcudnn.so.9", "9.1.0").parent)
    [finding] = [f for f in ask(site, env=env)["findings"] if f["id"] not in sound]
    assert "9.1.0" in words(finding)
    assert list(faults(ask(site, env={**env, **finding["fixes"][0]["env"]}))) == sound


def test_a_build_for_the_cpu_fails_the_gpu_that_was_named(site):
    site.install("torch", "2.5.1+cpu", {"torch/version.py": "\ncuda = None\n"})
    answer = doctor(site.lab, "--python", site.python, "--driver", "570", "--gpu", "H100")
    assert "driver 570" in words(only(answer, "cpu-build", "error"))
    assert answer["stacks"][0]["layers"][1]["found"].startswith("570")


def test_only_the_first_of_very_many_failures_get_findings(site):
    absent = site.lab.library("build-machine/libgone.so.1")
    binary = site.lab.library("model.so", needs=[absent]).read_bytes()
    for i in range(130):
        own = binary.replace(b"libgone.so.1", b"libg%03d.so.1" % i)
        site.package(f"p{i}", "1.0", [site.lab.write(site.site / f"p{i}/_c.abi3.so", own)])
    answer = ask(site)
    assert [package["state"] for package in answer["packages"]] == ["fails"] * 130
    assert len(answer["findings"]) == 100 and "at most 100" in answer["caveats"][0]


@pytest.mark.parametrize("requires", [["torch"], []])
def test_an_editable_install_whose_folder_has_moved(site, requires):
    torch(site)
    project = site.lab.write("project/tuner/__init__.py", "").parent.parent
    site.package("tuner", "1.0", [site.lab.write(site.site / "t.pth", f"{project}\n")], requires)
    origin = {"url": project.as_uri(), "dir_info": {"editable": True}}
    site.lab.write(site.site / "tuner-1.0.dist-info/direct_url.json", json.dumps(origin))
    assert ask(site)["findings"] == []
    project.rename(site.lab / "moved")
    answer = ask(site)
    assert outlook(answer) == "ready"
    if requires:
        finding = only(answer, "broken-build", "error")
        assert "tuner 1.0 was installed in place" in words(finding)
        assert "project" in words(finding)
    else:
        assert answer["findings"] == []


def test_a_framework_whose_folder_is_gone_has_no_good_verdict(site):
    site.install("torch", "2.5.1", "")
    shutil.rmtree(site.site / "torch")
    assert outlook(ask(site)) == "broken"


@pytest.mark.parametrize("way", ["folder", "interpreter", "active", "project"])
def test_an_environment_whose_python_is_gone_is_not_passed_over(lab, way):
    python = lab.link(".venv/bin/python", "python3")
    lab.link(".venv/bin/python3", lab / "gone/python3.9")
    named = {"folder": ["--python", lab / ".venv"], "interpreter": ["--python", python]}
    env = {"VIRTUAL_ENV": lab / ".venv"} if way == "active" else None
    result = lab.cudatrace("doctor", *named.get(way, []), env=env)
    assert result.returncode == 2 and "gone/python3.9, which is gone" in result.stderr


@pytest.mark.parametrize("code", ["", "from pkgutil import extend_path"])
def test_a_namespace_does_without_the_file_that_an_uninstall_took(site, code):
    torch(site)
    for part in ("cublas", "cufft"):
        files = {"nvidia/__init__.py": code, f"nvidia/{part}/__init__.py": ""}
        site.install(f"nvidia-{part}-cu12", "12.0", files)
    (site.site / "nvidia/__init__.py").unlink()
    assert site.lab.run([site.python, "-c", "import nvidia.cublas"]).returncode == 0
    assert ask(site)["findings"] == []
