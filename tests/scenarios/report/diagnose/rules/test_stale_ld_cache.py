import subprocess

from harness.findings import Diagnosed, commands, mounted
from harness.layouts import released


def configured(lab):
    folder = released(lab, "vendor", "libcudnn.so.8", "8.9.7").parent
    lab.write("conf.d/cuda.conf", f"# CUDA\n{folder}/\n")
    return lab.write("ld.so.conf", f"include {lab / 'conf.d'}/*.conf\n")


def test_a_configured_folder_that_ldconfig_has_not_seen(lab):
    wrapper = mounted((configured(lab), "/etc/ld.so.conf"))
    run = Diagnosed(lab, [lab.opener(), "libcudnn.so.8"], wrapper=wrapper)
    assert commands(run.only("stale-ld-cache"))[0] == "ldconfig"
    run.repaired()


def test_quiet_after_ldconfig(lab):
    configuration = configured(lab)
    subprocess.run(["/sbin/ldconfig", "-X", "-f", configuration, "-C", lab / "cache"], check=True)
    wrapper = mounted((configuration, "/etc/ld.so.conf"), (lab / "cache", "/etc/ld.so.cache"))
    run = Diagnosed(lab, [lab.opener(), "libcudnn.so.8"], wrapper=wrapper)
    assert run.alarms == []
    assert run.report["libraries"][0]["by"] == "ld.so.cache"
