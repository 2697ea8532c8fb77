"""`doctor` on every compiled package of an environment."""

from pathlib import Path

import pytest

from harness.doctor import doctor, faults
from harness.extensions import NEW_ERROR, OLD_ERROR, Stack, calls, defines, guilty
from harness.findings import commands, needs_bare_machine
from harness.layouts import Environment
from harness.standin import cubin_image, embedded, fatbin, on_standin

pytestmark = needs_bare_machine
MODULE = "_C.abi3.so"


def checked(lab, stack, *options, env=None):
    answer = doctor(lab, "--python", stack.python, *options, env=env)
    return faults(answer), {package["name"]: package["state"] for package in answer["packages"]}


def with_torch(lab):
    stack = Stack(lab).torch()
    stack.library("torch/_C.abi3.so", needs=[stack.c10], runpath="$ORIGIN/lib")
    return stack


def test_symbols_are_sought_in_the_framework_and_in_python(lab):
    stack = with_torch(lab)
    code = calls(OLD_ERROR, "PyLong_FromLong")
    stack.extension("vision", "1.0", code, file=MODULE, needs=[stack.c10], requires=["torch"])
    found, states = checked(lab, stack)
    assert (found, states["vision"], states["torch"]) == ({}, "loads", "loads")


def test_an_extension_for_the_other_abi_needs_no_pin_to_be_found_out(lab):
    stack = with_torch(lab)
    stack.extension("flash-attn", "2.7.4", calls(NEW_ERROR), file=MODULE, needs=[stack.c10])
    found, states = checked(lab, stack)
    assert list(found) == ["package-mismatch"] and states["flash-attn"] == "fails"
    assert "other C++ ABI" in found["package-mismatch"]["headline"]
    assert guilty(found["package-mismatch"]) == ["flash-attn"]


def test_a_package_that_no_table_knows_and_that_has_no_framework(lab):
    stack = Stack(lab)
    stack.extension("viewer", "1.0", file=MODULE, needs=[stack.absent("libGL.so.99")])
    stack.extension("broken", "2.0", calls("own_kernel"), file=MODULE)
    found, states = checked(lab, stack)
    assert {name: guilty(f) for name, f in found.items()} == {
        "broken-build": ["broken"],
        "library-missing": ["viewer"],
    }
    assert states == {"broken": "fails", "viewer": "fails"}


@pytest.mark.parametrize(
    ("name", "library"),
    [
        ("_rocm_C.abi3.so", "libamdhip64.so.6"),
        ("_C.cpython-27-x86_64-linux-gnu.so", "libgone.so"),
        ("plugins/libverbs.so", "libibverbs.so.99"),
        ("tbbpool.abi3.so", "libtbb.so.99"),
    ],
)
def test_files_for_others_are_no_fault(lab, name, library):
    stack = Stack(lab)
    other = stack.library(f"server/{name}", needs=[stack.absent(library)])
    stack.extension("server", "1.0", file="_main.abi3.so", more=[other])
    assert checked(lab, stack) == ({}, {"server": "loads"})


@pytest.mark.parametrize(("sibling", "state"), [("_cu13", "loads"), ("_cpu", "fails")])
def test_only_a_build_for_a_cuda_stands_in_for_the_one_with_the_plain_name(lab, sibling, state):
    stack = Stack(lab)
    plain = stack.library("saver/hook.abi3.so", needs=[stack.absent("libcudart.so.12")])
    stack.extension("saver", "1.0", file=f"hook{sibling}.abi3.so", more=[plain])
    assert checked(lab, stack)[1] == {"saver": state}


def test_a_bridge_to_a_framework_that_it_does_not_link_is_no_fault(lab):
    stack = Stack(lab)
    bridge = stack.library("core/_bridge.abi3.so", calls("aoti_torch_dtype_float32"))
    stack.extension("core", "1.0", file=MODULE, more=[bridge])
    assert checked(lab, stack) == ({}, {"core": "loads"})


def test_builds_for_several_releases_of_which_none_loads_are_one_finding(lab):
    stack = Stack(lab)
    builds = [
        stack.library(f"codec/libcodec{n}.so", needs=[stack.absent(f"libavutil.so.{n + 152}")])
        for n in (5, 6, 7)
    ]
    lab.write(stack.site / "codec/__init__.py", "load(f'libcodec{release}.so')")
    stack.extension("codec", "1.0", file=MODULE, more=builds)
    answer = doctor(lab, "--python", stack.python)
    [alarm] = [finding for finding in answer["findings"] if finding["severity"] != "note"]
    assert "FFmpeg" in alarm["headline"] and alarm["severity"] == "warning"


def test_gpu_code_is_judged_for_the_package_as_a_whole(lab):
    stack = with_torch(lab)
    newer = stack.library("server/_hopper.abi3.so", embedded(lab, fatbin(cubin_image(90))))
    code = embedded(lab, fatbin(cubin_image(80)))
    stack.extension("server", "1.0", code, file=MODULE, more=[newer], requires=["torch"])
    for gpu in ("sm_80", "sm_90"):
        assert checked(lab, stack, "--gpu", gpu, "--driver", "580")[0] == {}
    found, states = checked(lab, stack, "--gpu", "sm_120", "--driver", "580")
    assert found["no-kernel-image"]["headline"].startswith("server 1.0 has no code for sm_120")
    assert states["server"] == "doubtful"
    assert "--upgrade 'server>1.0'" in commands(found["no-kernel-image"])[0]


@pytest.mark.parametrize("sms", ["80,120", "120,80"])
def test_every_gpu_is_judged(lab, sms):
    stack = Stack(lab)
    stack.extension("server", "1.0", embedded(lab, fatbin(cubin_image(80))), file=MODULE)
    found, _ = checked(lab, stack, env=on_standin(sm=sms))
    assert "sm_120" in found["no-kernel-image"]["headline"]


def test_what_builds_on_a_framework_that_fails_is_not_passed(lab):
    stack = with_torch(lab)
    stack.extension("vision", "1.0", file=MODULE, needs=[stack.c10], requires=["torch"])
    stack.c10.unlink()
    assert checked(lab, stack)[1]["vision"] == "not-checked"


@pytest.mark.parametrize(
    "damage", [b"\0\xff" * 100, b"Requires-Dist: x\n" * 3_000_000], ids=["binary", "huge"]
)
def test_bad_metadata_costs_only_that_package(lab, damage):
    stack = Stack(lab)
    stack.extension("odd", "1.0", file=MODULE)
    stack.extension("broken", "2.0", calls("own_kernel"), file=MODULE)
    lab.write(stack.site / "odd-1.0.dist-info/METADATA", damage)
    answer = doctor(lab, "--python", stack.python)
    assert list(faults(answer)) == ["broken-build"] and "odd 1.0" in answer["caveats"][0]


@pytest.mark.parametrize("folder", [".venv", ".pixi/envs/default"])
def test_it_finds_the_environment_of_the_project_that_it_is_in(lab, folder):
    Environment(lab, f"project/{folder}").wheel("own", "1.0", f"own/{MODULE}")
    lab.write("project/pyproject.toml", "")
    base = {"CONDA_PREFIX": Environment(lab, "base").python.parents[1], "CONDA_DEFAULT_ENV": "base"}
    text = lab.cudatrace("doctor", env=base, cwd=lab.folder("project/src")).stdout
    assert "Checked 1 compiled package" in text and f"{folder}/bin/python" in text


def test_having_checked_nothing_is_no_clean_bill(lab):
    result = lab.cudatrace("doctor", "--python", Environment(lab).python, "--gpu", "H100")
    assert "no problem found" not in result.stdout and "should use" not in result.stdout
    assert "has no compiled package" in " ".join(result.stdout.split())


def test_one_wrong_package_beneath_many_is_one_finding(lab):
    stack, pin = Stack(lab), ["libpool==26.10.*"]
    loader = "ctypes.CDLL(path, ctypes.RTLD_GLOBAL)  # libpool libtables libtrees"
    pool = stack.wheel("libpool", "25.6.0", "libpool/libpool.so", defines("_ZN4pool3oldEv"))
    for name in ("libtables", "libtrees"):
        code = calls(f"_ZN4pool{len(name)}{name}Ev")
        stack.extension(name, "26.10.0", code, file=f"{name}.so", needs=[pool], requires=pin)
        lab.write(stack.site / name / "__init__.py", loader)
    tables = stack.site / "libtables/libtables.so"
    stack.extension("frames", "26.10.0", file=MODULE, needs=[tables], requires=["libtables"])
    answer = doctor(lab, "--python", stack.python)
    [alarm] = [finding for finding in answer["findings"] if finding["severity"] != "note"]
    assert alarm["headline"] == (
        "libpool 25.6.0 is installed, but libtables and libtrees were built for 26.10"
    )
    assert commands(alarm)[0].endswith("install 'libpool==26.10.*'")


@pytest.mark.parametrize(("file", "severity"), [("_C_90a", "note"), ("_C", "warning")])
def test_kernels_that_are_named_for_a_newer_gpu_are_an_option(lab, file, severity):
    stack = with_torch(lab)
    code = embedded(lab, fatbin(cubin_image(90)))
    stack.extension("quant", "1.0", code, file=f"{file}.abi3.so", requires=["torch"])
    found, _ = checked(lab, stack, "--gpu", "sm_86", "--driver", "580")
    assert found["no-kernel-image"]["severity"] == severity


@pytest.mark.parametrize(
    ("file", "requires", "optional"),
    [
        ("plugins/_net.so", [], True),
        ("_plaidml.so", [], True),
        ("_net.so", ['plaidml; extra == "fast"'], True),
        ("_net.so", [], False),
    ],
)
def test_run_and_doctor_agree_on_what_is_optional(lab, file, requires, optional):
    stack = Stack(lab)
    code = f"int PyInit_{Path(file).stem}(void) {{ return 0; }}"
    part = stack.library(f"server/{file}", code, needs=[stack.absent("libplaidml.so.99")])
    stack.extension("server", "1.0", file=MODULE, more=[part], requires=requires)
    assert (checked(lab, stack)[0] == {}) == optional
    assert (stack.run(f"swallow('server/{file}')").alarms == []) == optional


def test_a_function_that_a_library_has_dropped_is_no_broken_build(lab):
    stack = Stack(lab)
    core = stack.wheel("core", "2.0", "core/libcore.so", defines("unrelated"))
    code, runpath = calls("old_entry"), stack.site / "core"
    user = stack.library(f"user/{MODULE}", code, needs=[core], runpath=runpath)
    stack.package("user", "1.0", [user], ["core"])
    headline = "user 1.0 was built for another release than core 2.0"
    assert checked(lab, stack)[0]["package-mismatch"]["headline"] == headline
    assert stack.run(f"load('user/{MODULE}')").only("package-mismatch")["headline"] == headline
