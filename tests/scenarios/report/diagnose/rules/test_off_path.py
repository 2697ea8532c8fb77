import pytest

from harness.findings import Diagnosed, commands
from harness.layouts import (
    CUDA_10_1,
    CUDA_11_0,
    Environment,
    driver,
    library_path,
    released,
    toolkit,
)


def test_a_wheel_that_nothing_points_to_is_blamed_and_not_the_extension(lab):
    env = Environment(lab)
    cudnn = env.wheel("nvidia-cudnn-cu12", "8.9.2.26", "nvidia/cudnn/lib/libcudnn.so.8")
    run = Diagnosed(lab, env.loading(env.library("ext/_C.so", needs=[cudnn])))
    finding = run.only("off-path")
    assert finding["libraries"] == ["libcudnn.so.8"]
    narrow, broad = commands(finding)
    assert narrow == f"export LD_LIBRARY_PATH={cudnn.parent}"
    assert run.paste(broad).returncode == 0
    run.repaired()


def test_all_missing_dependencies_are_named_at_once_and_theirs_are_supplied_too(lab):
    env = Environment(lab)
    jit = env.wheel("nvidia-nvjitlink-cu12", "12.4.127", "nvidia/nvjitlink/lib/libnvJitLink.so.12")
    sparse = env.wheel(
        "nvidia-cusparse-cu12", "12.3.1.170", "nvidia/cusparse/lib/libcusparse.so.12", needs=[jit]
    )
    blas = env.wheel("nvidia-cublas-cu12", "12.4.5.8", "nvidia/cublas/lib/libcublas.so.12")
    inner = env.library("ext/libinner.so", needs=[blas])
    run = Diagnosed(
        lab, env.loading(env.library("ext/_C.so", needs=[sparse, inner], runpath="$ORIGIN"))
    )
    assert run.only("off-path")["libraries"] == ["libcusparse.so.12", "libcublas.so.12"]
    run.repaired()


def test_the_fix_takes_the_whole_set_from_one_place(lab):
    command = Environment(lab).tensorflow("2.6.2", CUDA_11_0)
    folders = toolkit(lab, "old/lib64", CUDA_10_1), driver(lab, "driver", "460.91.03")
    right = toolkit(lab, "moved", CUDA_11_0)
    run = Diagnosed(lab, command, library_path(*folders), "--search", right)
    assert len(run.only("off-path")["libraries"]) == 5
    *found, device = run.repaired().result.stdout.split()
    assert device == "GPU" and len(found) == 8
    assert all(path.startswith("moved/") for path in found)


def test_a_toolkit_that_would_displace_a_wheel_is_not_put_on_the_path(lab):
    env = Environment(lab)
    blas = env.wheel("nvidia-cublas-cu12", "12.4.5.8", "nvidia/cublas/lib/libcublas.so.12")
    toolkit(lab, "cuda/lib64", {"libcublas.so.12": "12.1.3.1", "libcufft.so.11": "11.0.2.54"})
    extension = env.library(
        "ext/_C.so", needs=[blas, lab / "cuda/lib64/libcufft.so.11"], runpath=blas.parent
    )
    run = Diagnosed(lab, env.loading(extension), {"CUDA_HOME": lab / "cuda"})
    fix = run.only("off-path")["fixes"][0]
    assert "LD_LIBRARY_PATH" not in fix["env"]
    assert str(blas) in [load["path"] for load in run.repaired().report["loads"]]


def test_a_program_that_dies_before_it_starts(lab):
    runtime = released(lab, "home/cuda-12.4/lib64", "libcudart.so.12", "12.4.127")
    run = Diagnosed(lab, [lab.program("app", "int main(void) {}", needs=[runtime])])
    assert run.result.returncode == 127
    assert run.only("off-path")["basis"] == "inferred"
    assert [(load["requested"], load["via"], load["outcome"]) for load in run.report["loads"]] == [
        ("libcudart.so.12", "needed", "failed")
    ]
    run.repaired()


def test_a_copy_for_another_cuda_is_not_offered(lab):
    command = Environment(lab).tensorflow("2.15.0", ["libcurand.so.10"])
    released(lab, "home/cuda-11.0/lib64", "libcurand.so.10", "10.2.1.245")
    Diagnosed(lab, command, library_path(driver(lab, "driver", "550.54.14"))).only("wrong-version")


def test_quiet_when_the_program_finds_the_library_on_its_second_try(lab):
    env = Environment(lab)
    cudnn = env.wheel("nvidia-cudnn-cu12", "9.1.0.70", "nvidia/cudnn/lib/libcudnn.so.9")
    extension = env.library("ext/_C.so", needs=[cudnn])
    code = (
        f"from ctypes import CDLL\ntry: CDLL('{extension}')\n"
        f"except OSError: CDLL('{cudnn}'); CDLL('{extension}')"
    )
    run = Diagnosed(lab, [env.python, "-c", code])
    assert run.alarms == [] and "off-path" not in run.ids


def test_another_packages_module_of_the_same_name_hides_nothing(lab):
    cudnn = lab.library("home/cudnn/lib64/libcudnn.so.8")
    modules = lab.library("m/_C.so", needs=[cudnn]), lab.library("n/_C.so")
    Diagnosed(lab, [lab.opener(), *modules]).only("off-path")


@pytest.mark.parametrize(
    "wrapper", [["env", "A=1", "./app"], ["sh", "-c", "./app; exit"], ["./go.sh"]]
)
def test_a_program_that_dies_behind_a_wrapper(lab, wrapper):
    runtime = lab.library("home/cuda/lib64/libcudart.so.12")
    lab.program("app", "int main(void) {}", needs=[runtime])
    lab.write("go.sh", "#!/bin/sh\nexec ./app\n").chmod(0o755)
    run = Diagnosed(lab, wrapper)
    run.only("off-path")
    run.repaired()


def test_a_command_that_was_not_found_is_not_blamed_on_a_library(lab):
    runtime = lab.library("home/cuda/lib64/libcudart.so.12")
    lab.program("app", "int main(void) {}", needs=[runtime])
    run = Diagnosed(lab, ["sh", "-c", f"LD_LIBRARY_PATH={runtime.parent} ./app; nonesuch"])
    assert run.alarms == [] and "Exit status 127" in run.report["caveats"][0]


def test_the_fix_works_where_the_job_sets_the_path_itself(lab):
    lab.library("home/cudnn/lib64/libcudnn.so.8")
    run = Diagnosed(lab, ["env", "LD_LIBRARY_PATH=/opt", lab.opener(), "libcudnn.so.8"])
    run.only("off-path")
    run.repaired()


def test_a_right_entry_is_no_mistake_for_not_reaching_cupti(lab):
    folder = lab.library("cuda/lib64/libcudart.so.11.0").parent
    lab.library("cuda/extras/CUPTI/lib64/libcupti.so.11.2")
    Diagnosed(lab, [lab.opener(), "libcupti.so.11.2"], library_path(folder)).only("off-path")


def test_quiet_when_the_program_mends_its_path_and_starts_again(lab):
    folder = lab.library("home/cudnn/lib64/libcudnn.so.8").parent
    code = (
        "import ctypes, os, sys\ntry: ctypes.CDLL('libcudnn.so.8')\nexcept OSError:\n"
        f"  os.environ['LD_LIBRARY_PATH'] = '{folder}'\n"
        "  os.execv(sys.executable, [sys.executable, *sys.argv])"
    )
    assert Diagnosed(lab, [Environment(lab).python, lab.write("again.py", code)]).alarms == []


def test_a_folder_that_no_path_can_name(lab):
    folder = lab.library("cuda:12/libcudnn.so.8").parent
    Diagnosed(lab, [lab.opener(), "libcudnn.so.8"], {}, "--search", folder).repaired()


def test_a_wheel_of_another_environment_is_borrowed_only_as_the_second_choice(lab):
    env, other = Environment(lab, "envs/own"), Environment(lab, "envs/other", "conda")
    blas = other.wheel("nvidia-cublas-cu12", "12.4.5.8", "nvidia/cublas/lib/libcublas.so.12")
    run = Diagnosed(
        lab,
        env.loading(env.library("ext/_C.so", needs=[blas])),
        env={"CONDA_PREFIX": lab / "envs/other"},
    )
    fixes = commands(run.only("off-path"))
    assert fixes[1] == f"export LD_LIBRARY_PATH={blas.parent}"
    assert f"{env.python} -m pip install nvidia-cublas-cu12" in fixes[0]
