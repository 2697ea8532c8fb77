"""--redact: nothing personal is left in any output, and the report is still the same report."""

import gzip
import json
import os
import re

import pytest

from harness.outputs import FORMATS, leaks, outputs, verdicts
from harness.written_job import Member, job_write


def broken_run(lab, user):
    """Wants cuDNN 8, has 7 on its path, and names its user in several ways."""
    home = lab.folder(f"accounts/{user}")
    lab.library(home / "cuda/lib/libcudnn.so.7")
    lab.library(f"scratch/{user}/lib/libnvidia-ml.so.1")
    env = {"HOME": home, "LD_LIBRARY_PATH": f"{home}/cuda/lib:{lab / 'scratch'}/{user}/lib"}
    command = [lab.opener(home / "bin/opener"), "libnvidia-ml.so.1", "libcudnn.so.8"]
    return lab.launched(["sh", "-c", 'shift; exec "$@"', "sh", "--key=hunter2", *command], env=env)


def test_no_output_has_the_user_host_home_or_arguments(lab):
    trace = broken_run(lab, "Quillon").trace
    secrets = ["quillon", "accounts/", "hunter2", f'"host":"{os.uname().nodename}"']
    plain, _ = outputs(lab, trace)
    assert {secret for _, secret in leaks(plain, *secrets)} == {*secrets}
    assert {name for name, _ in leaks(plain, "quillon")} == {*FORMATS, "saved"}

    redacted, saved = outputs(lab, trace, "--redact")
    assert not leaks(redacted, *secrets)
    flags_and_time = saved.read_bytes()[3:8]
    assert flags_and_time == bytes(5), "the gzip header names a file or a time"


@pytest.mark.parametrize("user", ["quillon", "lib", "ml", "root", "nvidia", "cudnn", "file"])
def test_the_findings_and_libraries_stay_the_same(lab, user):
    trace = broken_run(lab, user).trace
    saved = lab / "redacted.gz"
    plain, redacted = lab.report(trace), lab.report(trace, "--redact", "--save", saved)
    assert plain["findings"][0]["id"] == "wrong-version"
    assert verdicts(redacted) == verdicts(plain)
    assert redacted["findings"][0]["headline"] == plain["findings"][0]["headline"]
    assert lab.report(saved) == redacted

    loads = {load["requested"]: load for load in redacted["loads"]}
    assert loads["libnvidia-ml.so.1"]["path"] == f"{lab.root}/scratch/user1/lib/libnvidia-ml.so.1"
    assert loads["libcudnn.so.8"]["requester"] == "/redacted/home/bin/opener"
    assert loads["libcudnn.so.8"]["error"] == (
        "libcudnn.so.8: cannot open shared object file: No such file or directory"
    )
    assert [load["path"] for load in redacted["loads"] if load["requested"] == "libc.so.6"] == [
        load["path"] for load in plain["loads"] if load["requested"] == "libc.so.6"
    ]


def test_a_job_that_never_started_keeps_its_finding(lab):
    missing = lab.library("home/gone/libcudnn.so.8")
    program = lab.opener("home/opener", needs=[missing])
    missing.unlink()
    trace = lab.launched([program]).trace
    assert verdicts(lab.report(trace, "--redact")) == verdicts(lab.report(trace)) != []


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/nfs/lab7/quillon/x.so", "/redacted/home/x.so"),
        ("/nfs/lab7/quillonette/x.so", "/nfs/lab7/quillonette/x.so"),
        ("/tmp/torchinductor_quillon/x.so", "/tmp/torchinductor_user1/x.so"),
        ("/opt/QUILLON-env/x.so", "/opt/user1-env/x.so"),
        ("/home/bob/bob-cuda/x.so", "/home/{user}/{user}-cuda/x.so"),
        ("/home/conda/conda/x.so", "/home/{user}/conda/x.so"),
        ("/mnt/c/Users/Ann Lee/x.so", "/mnt/c/Users/{user}/x.so"),
        ("/home/ren\uefe9/x.so", "/home/{user}/x.so"),
        ("/local/tern4/x.so", "/local/host1/x.so"),
        ("/local/tern4.example.org/x.so", "/local/host1/x.so"),
        ("/local/tern40/x.so", "/local/tern40/x.so"),
    ],
)
def test_paths_from_another_host(lab, path, expected):
    process = Member(host="tern4.example.org", env={"HOME": "/nfs/lab7/quillon/"})
    report = lab.report(job_write(lab, process.open("x.so", path=path)), "--redact")
    assert re.fullmatch(expected.format(user=r"user[2-9]"), report["loads"][0]["path"])


def test_different_hosts_homes_and_users_stay_different(lab):
    hosts = ["gpu", "tern1", "tern12", "tern1.example.org", "host1", "tern1"]
    processes = [
        Member(100, host=host, uid=50123 + i % 2, env={"HOME": f"/home/u{i % 2}"}, start=i)
        for i, host in enumerate(hosts)
    ]
    texts, _ = outputs(lab, job_write(lab, *processes), "--redact")
    lines = [json.loads(line) for line in texts["saved"].splitlines()]
    assert [line["host"] for line in lines] == [f"host{n}" for n in (1, 2, 3, 4, 5, 2)]
    assert [(line["uid"], line["env"]["HOME"]) for line in lines] == 3 * [
        (1000, "/redacted/home"),
        (1001, "/redacted/home2"),
    ]
    assert not leaks(texts, "tern1", "example.org", "50123")


def test_a_home_behind_a_link_goes_under_both_names(lab):
    library = lab.library("volume9/x7731/libcudnn.so.8")
    home = lab.link("accounts/quillon", library.parent)
    trace = lab.preloaded([lab.opener(), home / library.name], {"HOME": home}).trace
    assert leaks(outputs(lab, trace)[0], "volume9")
    assert not leaks(outputs(lab, trace, "--redact")[0], "volume9", "x7731", "quillon")


def test_the_name_of_whoever_reports_goes_too(lab):
    trace = job_write(lab, Member().open("x.so", path="/proj/quillon/x.so"))
    assert not leaks(outputs(lab, trace, "--redact", env={"USER": "quillon"})[0], "quillon")


def test_a_host_named_after_its_card_leaves_the_card_alone(lab):
    process = Member(host="a100").add(ev="gpu", device=0, name="NVIDIA A100", sm=80)
    saved = outputs(lab, job_write(lab, process), "--redact")[0]["saved"]
    assert '"name":"NVIDIA A100"' in saved and '"a100"' not in saved


@pytest.mark.parametrize(
    "title", ["ray::train --key=hunter2", "./job:--key=hunter2", "hunter2", "job:-o=/hunter2/job"]
)
def test_arguments_in_a_process_title_go(lab, title):
    trace = job_write(lab, Member(argv=[title]))
    assert lab.report(trace, "--redact")["processes"][0]["argv"] == ["job"]


def test_a_title_that_a_real_program_set_goes(lab):
    code = """#include <dlfcn.h>
        int main(int argc, char **argv) { argv[1][-1] = '_'; return !dlopen("libm.so.6", 1); }"""
    trace = lab.launched([lab.program("titled", code), "hunter2"]).trace
    assert lab.report(trace)["processes"][0]["argv"][0].endswith("titled_hunter2")
    texts, _ = outputs(lab, trace, "--redact")
    assert not leaks(texts, "hunter2")


def test_a_path_to_the_program_is_no_title(lab):
    trace = job_write(lab, Member(argv=["/env/bin/python"], exe="/usr/bin/python3.12"))
    assert lab.report(trace, "--redact")["processes"][0]["argv"] == ["/env/bin/python"]


def test_damaged_and_unknown_lines_tell_nothing_and_the_gap_is_still_told(lab):
    process = Member(host="tern4", env={"HOME": "/home/quillon"}).open("x.so")
    process.add(3, ev="future", notes=[{"path": "/home/quillon/x"}])
    [file] = job_write(lab, process).iterdir()
    cut = '{"ev":"process","argv":["python","hunter2"],"cwd":"/home/quil\n'
    texts, saved = outputs(lab, lab.write(file, file.read_text() + cut), "--redact")
    assert not leaks(texts, "quil", "hunter2", "tern4", str(lab.root))
    assert "file 1, line 5: it is not a JSON object" in json.loads(texts["json"])["caveats"][0]
    assert lab.report(saved)["complete"] is False


@pytest.mark.parametrize("options", [[], ["--redact"]])
def test_a_cut_gzip_file_is_not_saved_as_a_whole_one(lab, options):
    [file] = job_write(lab, Member().open("x.so")).iterdir()
    cut = lab.write("cut.gz", gzip.compress(file.read_bytes())[:-4])
    assert lab.report(cut, "--save", lab / "saved.gz", *options)["complete"] is False
    assert lab.report(lab / "saved.gz")["complete"] is False


def test_the_original_is_not_replaced_by_its_redacted_copy(lab):
    trace = lab.launched(["true"]).trace
    before = trace.read_bytes()
    for option in ("--save", "-o"):
        result = lab.cudatrace("report", trace, "--redact", option, trace)
        assert result.returncode == 2 and f"{trace} is the trace itself" in result.stderr
    assert trace.read_bytes() == before


def test_report_and_trace_are_not_written_to_one_file(lab):
    result = lab.cudatrace("report", job_write(lab, Member()), "--save", "out", "-o", "./out")
    assert result.returncode == 2 and "cannot hold both" in result.stderr
