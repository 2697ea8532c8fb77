import pytest

from harness.extensions import Stack
from harness.findings import Diagnosed, commands
from harness.layouts import Environment, library_path

PROBER = r"""
#include <dlfcn.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    for (int i = 2; i < argc; i++)
        dlopen(argv[i], RTLD_NOW);
    dlopen("libcudnn.so.9", RTLD_NOW | RTLD_NOLOAD);
    return atoi(argv[1]);
}
"""


def test_a_dependency_that_is_nowhere(lab):
    env = Environment(lab)
    absent = lab.library("build/libcudss.so.0")
    extension = env.library("ext/_C.so", needs=[absent])
    absent.unlink()
    finding = Diagnosed(lab, env.loading(extension)).only("library-missing")
    assert finding["libraries"] == ["libcudss.so.0"]
    assert commands(finding)[0].split(" && ") == [
        f"{env.python} -m pip install 'nvidia-cudss-cu12==0.*'",
        f"export LD_LIBRARY_PATH={env.site}/nvidia/cu12/lib",
    ]


def test_the_frameworks_own_requirement_is_advised(lab):
    env = Environment(lab)
    absent = lab.library("build/libcublas.so.12")
    torch = env.library("torch/lib/libtorch_cuda.so", needs=[absent])
    env.package(
        "torch", "2.5.1", [torch], ['nvidia-cublas-cu12==12.4.5.8; platform_system == "Linux"']
    )
    finding = Diagnosed(lab, env.loading(torch)).only("library-missing")
    assert finding["headline"] == "PyTorch 2.5.1 needs cuBLAS, which is not installed"
    assert commands(finding)[0].endswith("pip install nvidia-cublas-cu12==12.4.5.8")


@pytest.mark.parametrize("old_is_needed", [False, True])
def test_a_framework_without_its_requirements_gets_them_all(lab, old_is_needed):
    env = Environment(lab)
    absent = lab.library("build/libcufile.so.0")
    torch = env.library("torch/lib/libtorch_cuda.so", needs=[absent])
    env.package("torch", "2.9.0", [torch], ["nvidia-cufile==1.15", "nvidia-cudnn-cu13==9.13"])
    lab.write(env.site / "torch/version.py", "cuda = '13.0'\n")
    env.wheel("nvidia-cudnn-cu12", "9.1.0.70", "nvidia/cudnn/lib/libcudnn.so.9")
    env.package("other", "1.0", requires=["nvidia-cudnn-cu12"] * old_is_needed)
    finding = Diagnosed(lab, env.loading(torch)).only("library-missing")
    steps = [step for step in commands(finding)[0].split(" && ") if " pip " in step]
    pip = f"{env.python} -m pip"
    narrow = f"{pip} install nvidia-cufile==1.15"
    whole = [f"{pip} uninstall -y nvidia-cudnn-cu12", f"{narrow} torch==2.9.0"]
    assert steps == ([narrow] if old_is_needed else whole)


def test_a_wheel_that_is_listed_without_its_files_is_installed_by_force(lab):
    env = Environment(lab)
    gone = env.wheel("nvidia-cudnn-cu12", "9.1.0.70", "nvidia/cudnn/lib/libcudnn.so.9")
    extension = env.library("ext/_C.so", needs=[gone, lab.library("build/libcublas.so.12")])
    gone.unlink()
    (lab / "build/libcublas.so.12").unlink()
    finding = Diagnosed(lab, env.loading(extension)).only("library-missing")
    pip = f"{env.python} -m pip install"
    assert commands(finding)[0].split(" && ")[:2] == [
        f"{pip} --force-reinstall --no-deps nvidia-cudnn-cu12==9.1.0.70",
        f"{pip} nvidia-cublas-cu12",
    ]


def test_any_library_matters_if_the_program_dies_of_it(lab):
    run = Diagnosed(lab, Environment(lab).loading("libsomething.so.3"))
    assert run.only("library-missing")["libraries"] == ["libsomething.so.3"]


def test_quiet_about_optional_libraries(lab):
    names = [
        "libnvinfer.so.8",
        "libcupti.so.12",
        "libnvidia-ml.so.1",
        "libmkl_rt.so",
        "libnccl.so.2",
    ]
    run = Diagnosed(lab, [lab.program("app", PROBER), "0", *names])
    assert run.ids == []
    assert "libmkl_rt" not in run.text and "libnvinfer.so.8" in run.text


def test_quiet_about_a_probe_in_a_program_that_fails_later_for_its_own_reasons(lab):
    folder = lab.library("libs/libother.so").parent
    run = Diagnosed(
        lab,
        [lab.program("app", PROBER), "3", "libnvinfer.so.8", "libother.so"],
        library_path(folder),
    )
    assert run.result.returncode == 3 and run.ids == []


@pytest.mark.parametrize(
    ("module", "alarms"), [("cutensor.abi3.so", []), ("_C.so", ["library-missing"])]
)
def test_an_add_on_is_optional_for_the_module_that_merely_binds_it(lab, module, alarms):
    extension = lab.library(module, needs=[lab.library("build/libcutensor.so.2")])
    assert Diagnosed(lab, [lab.program("app", PROBER), "0", extension]).ids == alarms


def test_only_the_last_thing_tried_can_have_ended_the_program_and_that_is_inferred(lab):
    run = Diagnosed(lab, [lab.program("app", PROBER), "1", "libmkl_rt.so", "libplugin.so"])
    finding = run.only("library-missing")
    assert (finding["libraries"], finding["basis"]) == (["libplugin.so"], "inferred")


def test_a_child_that_fails_a_probe_for_a_job_that_succeeds(lab):
    assert Diagnosed(lab, ["sh", "-c", f"{lab.opener()} libplugin.so; true"]).alarms == []


def test_a_part_that_an_installation_lacks(lab):
    env = Environment(lab)
    cudnn = env.wheel("nvidia-cudnn-cu12", "9.1.0.70", "nvidia/cudnn/lib/libcudnn.so.9")
    finding = Diagnosed(lab, env.loading(cudnn, "libcudnn_ops.so.9")).only("library-missing")
    assert finding["headline"] == "the installation of cuDNN 9.1.0.70 is incomplete"
    assert "--force-reinstall" in commands(finding)[0]


def test_an_abort_without_a_word_just_after_a_gpu_library_was_missed(lab):
    app = lab.program("app", PROBER.replace("return atoi(argv[1])", "abort()"))
    [finding] = lab.report(lab.preloaded([app, "0", "libnccl.so.2"]).trace)["findings"]
    assert (finding["id"], finding["severity"], finding["basis"]) == (
        "library-missing",
        "error",
        "inferred",
    )


@pytest.mark.parametrize("library", ["libnvcomp.so.5", "libother.so.5"])
def test_a_requirement_that_is_not_installed_is_the_cause_if_it_bears_the_name(lab, library):
    stack = Stack(lab)
    pool = stack.wheel("libpool", "1.0", "libpool/libpool.so")
    requires = ["libpool", "nvidia-libnvcomp-cu12==5.3.*", "pandas; extra == 'test'"]
    needs = [pool, stack.absent(library)]
    file = stack.extension("tables", "2.0", file="libtables.so", needs=needs, requires=requires)
    user = stack.extension("frames", "2.0", needs=[stack.site / file], requires=["tables"])
    run = stack.run(f"swallow({file!r}); load({user!r})")
    if library == "libother.so.5":
        assert "nvidia-libnvcomp-cu12" not in run.text
        return
    finding = run.only("library-missing")
    assert (
        finding["headline"] == "tables 2.0 requires nvidia-libnvcomp-cu12, which is not installed"
    )
    assert commands(finding)[0].endswith("-m pip install 'nvidia-libnvcomp-cu12==5.3.*'")
