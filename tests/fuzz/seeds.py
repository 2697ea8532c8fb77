"""Writes each fuzzer's first inputs into FOLDER/NAME. Usage: seeds.py FOLDER"""

import gzip
import itertools
import random
import sys
import tempfile
import tomllib

from harness import logs, python_failures, standin, watched
from harness.lab import Lab
from harness.paths import ROOT
from harness.starts import inductor_entry


def fatbin(lab):
    cubin, ptx = standin.cubin_image(75), standin.ptx_image(standin.ptx(75))
    yield standin.fatbin(cubin)
    yield standin.fatbin(cubin, ptx)
    yield standin.gpu_library(lab, "libcode.so", standin.fatbin(ptx) * 2).read_bytes()


def elf_file(lab):
    small = ["-s", "-Wl,-z,noseparate-code,-z,norelro"]
    driver = lab.library(
        "libcuda.so.1", "__thread int state;", rpath="${ORIGIN}/$LIB:", flags=small
    )
    yield driver.read_bytes()
    yield lab.opener(needs=[driver], runpath="$ORIGIN/../$PLATFORM:lib/", flags=small).read_bytes()


def ld_cache(lab):
    for folder in ["lib", "lib/tls", "lib/glibc-hwcaps/x86-64-v2"]:
        lab.library(f"{folder}/libcudart.so.12")
    for layout in ["old", "new", "compat"]:
        lab.run(["/sbin/ldconfig", "-r", lab.root, "-X", "-i", "-c", layout, "-C", "/cache"])
        yield (lab / "cache").read_bytes()


def rule_file(_):
    text = '# rules\r\nlibcudnn* = "~/my libs"  # why\r\nlibnccl* =\nlibx.so = ../\U0001f680\n'
    for encoding in ["utf-8", "utf-8-sig", "utf-16"]:
        yield text.encode(encoding)


def trace(lab):
    """Small saved traces (a compile, a load that fails, and a sampled job), and then logs."""
    code = standin.fatbin(standin.ptx_image(standin.ptx(75)))
    cublas = standin.gpu_library(lab, "home/cuda/lib64/libcublas.so.12", code)
    for command in [standin.module_loader(lab), cublas], [lab.opener(), "libcublas.so.11"]:
        saved = lab.launched(command, env=standin.on_standin(RANK=1)).trace
        yield gzip.decompress(saved.read_bytes())
    waiting = watched.python_job(lab, "triton(hold); extension(lambda: baton(hold))")
    yield gzip.decompress(lab.launched(waiting).trace.read_bytes())
    yield from words(lab)


def cache_key(_):
    shape = "TensorMetadata(dtype=torch.float32, shape=torch.Size([8, 4]))"
    yield inductor_entry(**{"example_inputs[0]": shape, "inductor_config[a]": "True"})
    yield b'{"env": {"A": 1}, "code": {"files": [{"path": "/a", "hash": "b"}]}, "code_hash": "c"}'


def metadata(_):
    yield b"Name: torch\nRequires-Dist: nvidia-cudnn-cu12[x] (>=9.1,<10); extra == 'a'\n\nprose"
    yield b"nvidia/cudnn/lib/libcudnn.so.9,sha256=x,104664\r\nnvidia/__init__.py,,\n"
    yield b"cuda: Optional[str] = '12.4'\n"
    yield b"a.so: version `V' not found (required by b.so)"
    yield b"nvidia_cublas_cu12-12.4.5.8.dist-info"
    yield b"(os_name != 'nt' or python_version < '3.9') and 'x86' not in platform_machine"
    yield b"numpy\n\n[gpu:sys_platform == 'linux']\ntorch==2.5.1\n"
    yield b"/src\nMAPPING: dict[str, str] = {'a': '/src/a'}\n"
    yield b'{"url": "file:///a%20b", "dir_info": {"editable": true}}'
    yield b'{"url": "https://h/a.whl?x", "archive_info": {}}'
    yield (
        b'{"depends": ["a 1.* h0"], "files": ["lib/a.so", "lib/site-packages/a.egg-info"],'
        b'"paths_data": {"paths": [{"_path": "lib/a.so", "size_in_bytes": 1}]}}'
    )


def stacks(_):
    chance = random.Random(1)
    for _ in range(40):
        words = [0, 1, 0x8000, 0x8001, 0x8004, 0x8064, 0xE161, chance.randrange(1024)]
        yield b"".join(
            chance.choice([*words, chance.randrange(1024)]).to_bytes(2, "little")
            for _ in range(1024)
        )


def last_words(lab):
    """The first byte chooses the descriptor and the size of a write."""
    for script in [
        "try: {}[1]\nexcept KeyError: raise OSError('a:\\n://u:p@h/?token=abcd hf_' + 'x' * 30)",
        "raise ExceptionGroup('g', [OSError('s3cr3t-value')]) from KeyError('CUDA out of memory')",
        "import faulthandler, os; faulthandler.enable(); os.abort()",
        "x x",
    ]:
        text = lab.run([sys.executable, "-c", script]).stderr
        prefixed = "".join(f"\033[1m(pid=1)\033[0m ERROR {line}\n" for line in text.splitlines())
        yield from (b"\xfd" + text.encode(), b"\x04" + prefixed.encode())
    yield b"\x01terminate called after throwing\n  what():  a\nthread 'a' panicked at b:\nc\n"


def words(lab):
    threads = tomllib.loads((ROOT / "tests/fixtures/logs/public.toml").read_text())
    texts = [thread["log"] for thread in threads.values()]
    texts += [
        (ROOT / f"tests/fixtures/logs/{name}.log").read_text() for name in ("rich", "ipython")
    ]
    for script, *_ in python_failures.FAILURES.values():
        texts.append(lab.run([sys.executable, "-c", python_failures.START + script]).stderr)
    texts.append("Package Version\n---\ntorch 2.5.1\n[conda] a 1\nGPU 0: NVIDIA A100 (UUID: x)\n")
    for text, form in zip(texts, itertools.cycle(list(logs.FORMS.values())[:-1])):
        yield form(text)


def redaction(lab):
    yield from words(lab)


corpus = Lab(sys.argv[1])
FILES = [fatbin, elf_file, ld_cache, rule_file, trace, metadata, stacks, cache_key]
for seeds in [*FILES, last_words, words, redaction]:
    with tempfile.TemporaryDirectory() as scratch:
        for index, seed in enumerate(seeds(Lab(scratch))):
            corpus.write(f"{seeds.__name__}/seed-{index}", seed)
