"""Hosts, disks and warm-up. The servers and the throttled disk set how long each wait lasts, and a
loaded machine only makes the rest of a job longer."""

import gzip
import json
import os
import textwrap

import pytest

from harness.findings import Diagnosed, words
from harness.hosts import silent_host, slow_host
from harness.paths import PYTHON
from harness.slow_disk import slow_disk
from harness.watched import SITE, profile_rows, saved_events

# The shape of Hugging Face's client: it asks first, and falls back on its cache.
HUB = """
import glob, os, urllib.request
def get_hf_file_metadata(url): urllib.request.urlopen(url, timeout=5.5)
def http_get(url, path): urllib.request.urlretrieve(url, path)
def cached(name):
    try:
        if not os.environ.get("HF_HUB_OFFLINE"):
            get_hf_file_metadata(f"{os.environ['HF_ENDPOINT']}/org/model/resolve/main/{name}")
    except OSError:
        pass
    [path] = glob.glob(f"{os.environ['HF_HOME']}/hub/models--org--model/snapshots/*/{name}")
"""
MODEL = "hub/models--org--model"


def diagnosed(lab, script, **env):
    lab.write(f"{SITE}/huggingface_hub/file_download.py", HUB)
    job = lab.write("job.py", textwrap.dedent(script))
    return Diagnosed(lab, [PYTHON, job], {"PYTHONPATH": lab / SITE, "HF_HOME": lab / "hf", **env})


def finding_of(run, name):
    [finding] = [finding for finding in run.report["findings"] if finding["id"] == name]
    return finding


def ask_silent_hub(lab, name):
    lab.write(f"hf/{MODEL}/snapshots/1/config.json", "{}")
    with silent_host() as port:
        script = f"from huggingface_hub.file_download import cached; cached({name!r})"
        return diagnosed(lab, script, HF_ENDPOINT=f"http://127.0.0.1:{port}"), port


def test_a_silent_hub_is_cured_by_going_offline(lab):
    run, port = ask_silent_hub(lab, "config.json")
    finding = run.only("slow-host", "warning")
    assert f"127.0.0.1:{port}, which was silent" in finding["headline"]
    assert finding["fixes"][0]["env"] == {"HF_HUB_OFFLINE": "1"}
    run.repaired()


def test_offline_is_not_advised_for_a_file_that_is_not_cached(lab):
    run, _ = ask_silent_hub(lab, "model.safetensors")
    assert run.result.returncode == 1
    assert "HF_HUB_OFFLINE" not in words(finding_of(run, "slow-host"))


def test_any_clients_host_is_named_and_the_rest_of_its_url_is_not_saved(lab):
    script = """
    import os, urllib.request
    def phone_home(url):
        try: urllib.request.urlopen(url, timeout=5.5)
        except OSError: pass
    phone_home(f"http://localhost:{os.environ['PORT']}/plans?key=sesame")
    """
    with silent_host() as port:
        run = diagnosed(lab, script, PORT=port)
    said = words(run.only("slow-host", "warning"))
    assert f"localhost:{port}" in said and "job.py: phone_home" in said and "HF_" not in said
    assert "takes that long to answer" in said
    assert profile_rows(run.report)["network", f"localhost:{port}"] >= 5
    assert b"sesame" not in gzip.decompress(run.result.trace.read_bytes())

    def rename(event):
        event.update(json.loads(json.dumps(event).replace("localhost", "vault.acme.example")))

    assert "vault.acme.example" in run.with_events(rename).text
    assert "acme" not in json.dumps(lab.report(run.result.trace, "--redact"))


def test_a_server_of_the_jobs_own_is_the_reason_and_no_host(lab):
    script = """
    import os, socket, time
    def answer(server):
        client = server.accept()[0]
        time.sleep(5)
        client.send(b".")
    server = socket.create_server(("127.0.0.1", 0))
    address = server.getsockname()
    if os.fork():
        server.close()
        socket.create_connection(address).recv(1)
    else:
        answer(server)
    """
    run = diagnosed(lab, script)
    assert profile_rows(run.report)["other", "job.py: answer"] >= 3 and run.ids == []


IDLE_WITH_A_CONNECTION = {
    "server": """
    import asyncio, os
    async def serve():
        database = await asyncio.open_connection("127.0.0.1", int(os.environ["PORT"]))
        server = await asyncio.start_server(print, "127.0.0.1", 0)
        await asyncio.sleep(5.5)
    asyncio.run(serve())
    """,
    "prompt": """
    import os, socket, threading
    events = socket.create_connection(("127.0.0.1", int(os.environ["PORT"])))
    threading.Thread(target=events.recv, args=[1], daemon=True).start()
    keyboard, terminal = os.openpty()
    threading.Timer(5.5, os.write, [keyboard, b"y\\n"]).start()
    os.read(terminal, 2)
    """,
}


@pytest.mark.parametrize("job", IDLE_WITH_A_CONNECTION)
def test_an_idle_job_does_not_wait_for_its_open_connections(lab, job):
    with silent_host() as port:
        assert diagnosed(lab, IDLE_WITH_A_CONNECTION[job], PORT=port).ids == []


def test_a_job_at_work_does_not_wait_for_the_connection_of_its_helper(lab):
    script = """
    import os, socket, time
    def train(until):
        while time.monotonic() < until: pass
    helper = os.fork()
    if not helper:
        socket.create_connection(("127.0.0.1", int(os.environ["PORT"]))).recv(1)
    train(time.monotonic() + 10)
    os.kill(helper, 9)
    """
    with silent_host() as port:
        run = diagnosed(lab, script, PORT=port)
    assert profile_rows(run.report)["other", "job.py: train"] >= 5
    assert run.ids == [] and "has been silent" not in run.result.stderr


@pytest.mark.parametrize(
    "rest",
    [
        "threading.Thread(target=lambda: events.recv(1), daemon=True).start()\n"
        "done = threading.Event(); threading.Timer(5.5, done.set).start(); done.wait()",
        "loop = select.epoll(); loop.register(events, select.EPOLLIN); loop.poll(5.5)",
    ],
    ids=["thread", "event loop"],
)
def test_a_connection_that_may_only_be_idle_raises_no_alarm(lab, rest):
    script = (
        "import os, select, socket, threading\n"
        f"events = socket.create_connection(('127.0.0.1', int(os.environ['PORT'])))\n{rest}"
    )
    with silent_host() as port:
        run = diagnosed(lab, script, PORT=port)
    assert run.alarms == [] and "was idle" in finding_of(run, "slow-host")["headline"]


def test_the_results_of_an_apis_client_are_no_download(lab):
    script = """
    import os, urllib.request
    with open("results.csv", "wb", buffering=0) as results:
        for _ in range(12):
            try: urllib.request.urlopen(f"http://127.0.0.1:{os.environ['PORT']}", timeout=0.5)
            except OSError: results.write(bytes(100_000))
    """
    with silent_host() as port:
        run = diagnosed(lab, script, PORT=port)
    assert "the job waited" in finding_of(run, "slow-host")["headline"]
    assert "download" not in json.dumps(run.report["findings"])


def test_a_download_into_a_container_will_recur(lab):
    blobs = lab.folder(f"hf/{MODEL}/blobs")
    with slow_host(6_000_000, 6) as port:
        url = f"http://127.0.0.1:{port}/org/model/resolve/main/a.bin"
        script = f"import huggingface_hub.file_download as d; d.http_get({url!r}, '{blobs}/a')"
        run = diagnosed(lab, script)
    assert "a download from 127.0.0.1" in finding_of(run, "slow-host")["headline"]
    assert "HF_HUB_OFFLINE" not in run.text

    def stored(storage):
        def change(event):
            if event["ev"] == "source":
                event["seen"].update(storage=storage, spare=None)

        return run.with_events(change)

    assert f"-v huggingface-cache:{lab / 'hf/hub'}" in words(
        stored("container").only("repeated-download", "warning")
    )
    assert "repeated-download" not in stored("lasting").ids


@pytest.mark.parametrize(
    "reading",
    [
        "file.read()",
        "while file.read(1 << 16): pass",
        "hashlib.sha1(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))",
        "concurrent.futures.ThreadPoolExecutor().submit(lambda: file.read()).result()",
    ],
)
def test_weights_from_a_volume_at_a_megabyte_a_second(lab, reading):
    lab.write("store/model.bin", bytes(5_500_000))
    script = "import concurrent.futures, hashlib, mmap\n"
    script += f"file = open('volume/model.bin', 'rb')\n{reading}"
    with slow_disk(lab / "store", lab.folder("volume"), 1e6) as volume:
        run = diagnosed(lab, script)
    finding = run.only("slow-read", "warning")
    assert "model.bin" in finding["headline"] and "B/s" in finding["headline"]
    assert f"fuse.slow, mounted at {volume}" in words(finding)
    assert profile_rows(run.report)["read", str(volume / "model.bin")] >= 5
    records = [event["seen"] for event in saved_events(run.result.trace, "source")]
    assert sum(record.get("bytes", 0) for record in records) <= 5_600_000


def test_a_file_that_is_read_and_then_mapped_is_counted_in_both_ways(lab):
    """As safetensors reads a file's header, and then maps its weights."""
    lab.write("store/model.bin", bytes(8_000_000))
    script = """
    import hashlib, mmap
    file = open("volume/model.bin", "rb")
    file.read(500_000)
    hashlib.sha1(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))
    """
    with slow_disk(lab / "store", lab.folder("volume"), 1e6):
        run = diagnosed(lab, script)
    records = [event["seen"] for event in saved_events(run.result.trace, "source")]
    assert any(record.get("mapped") for record in records)
    assert sum(record.get("bytes", 0) for record in records) <= 8_600_000


def test_a_slow_hub_cache_is_cured_by_a_local_copy(lab):
    lab.write(f"store/{MODEL}/blobs/e1ff", bytes(5_500_000))
    lab.link(f"store/{MODEL}/snapshots/1/model.safetensors", "../../blobs/e1ff")
    script = """
    import os
    path = os.environ["HF_HUB_CACHE"] + "/models--org--model/snapshots/1/model.safetensors"
    print(len(open(path, "rb").read()), os.path.realpath(path).startswith(os.environ["HOME"]))
    """
    with slow_disk(lab / "store", lab.folder("volume"), 1e6) as volume:
        run = diagnosed(lab, script, HF_HUB_CACHE=volume / "hub")
        finding = run.only("slow-read", "warning")
        assert "model.safetensors" in finding["headline"]
        assert run.paste(finding["fixes"][0]["command"]).stdout == "5500000 True\n"


def test_many_small_files_count_together(lab):
    for number in range(200):
        lab.write(f"store/images/{number}.jpg", bytes(32_000))
    script = "for number in range(200): open(f'volume/images/{number}.jpg', 'rb').read()"
    with slow_disk(lab / "store", lab.folder("volume"), 1e6):
        run = diagnosed(lab, script)
    assert " files took " in run.only("slow-read", "warning")["headline"]
    assert "files in images" in run.text


def test_a_named_pipe_is_no_slow_disk(lab):
    script = """
    import os, threading
    os.mkfifo("batches")
    pipe = os.open("batches", os.O_RDWR)
    threading.Timer(5.5, os.write, [pipe, b"batch"]).start()
    os.read(pipe, 5)
    """
    assert diagnosed(lab, script).ids == []


def test_a_quick_read_raises_nothing(lab):
    lab.write("model.bin", os.urandom(20_000_000))
    assert diagnosed(lab, "open('model.bin', 'rb').read()").ids == []


def test_graph_capture_is_a_phase_with_its_servers_options(lab):
    """vLLM's own functions need a GPU, so these only have their names."""
    worker = "def compile_or_warm_up_model(work): work()"
    lab.write(f"{SITE}/vllm/v1/worker/gpu_worker.py", worker)
    runner = "import time\ndef capture_model(): time.sleep(5.5)"
    lab.write(f"{SITE}/vllm/v1/worker/gpu/model_runner.py", runner)
    script = """
    from vllm.v1.worker.gpu.model_runner import capture_model
    from vllm.v1.worker.gpu_worker import compile_or_warm_up_model
    compile_or_warm_up_model(capture_model)
    """
    run = diagnosed(lab, script)
    assert profile_rows(run.report)["warm-up", "graph capture"] >= 5
    assert "--enforce-eager" in words(finding_of(run, "slow-warm-up"))
