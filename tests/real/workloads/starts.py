"""Whole starts. Each prints, as its last line, the seconds of its phases by its own clock."""

import contextlib
import json
import os
import signal
import sys
import time

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
phases = {}


@contextlib.contextmanager
def phase(name):
    start = time.monotonic()
    yield
    phases[name] = phases.get(name, 0) + time.monotonic() - start


def with_transformers(patience=0):
    with phase("import"):
        import torch
        from transformers import AutoModel, BertModel  # noqa: F401
    signal.alarm(int(patience))
    with phase("read"), torch.no_grad():
        # The weights are mapped, and so are read when they are first used.
        for weights in AutoModel.from_pretrained(MODEL).parameters():
            weights.sum()


def with_hub():
    from huggingface_hub import hf_hub_download

    with phase("network"):
        hf_hub_download(MODEL, "config.json")


def with_vllm():
    with phase("import"):
        from vllm import LLM  # noqa: F401


def with_jax():
    with phase("import"):
        import jax
    with phase("compile"):
        step = jax.jit(lambda x: [x := jax.numpy.tanh(x @ x + n) for n in range(300)][-1])
        matrix = jax.numpy.ones((256, 256))
        compiled = step.lower(matrix).compile()
    with phase("other"):
        end = time.monotonic() + 10
        while time.monotonic() < end:
            compiled(matrix).block_until_ready()


def prepare_data():
    end = time.monotonic() + 10
    while time.monotonic() < end:
        sum(range(1000))


def with_gloo():
    import torch.distributed as dist

    dist.init_process_group("gloo")
    if os.environ["RANK"] == "1":
        prepare_data()
    with phase("peers"):
        dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__":
    globals()[f"with_{sys.argv[1]}"](*sys.argv[2:])
    if os.environ.get("RANK", "0") == "0":
        print(json.dumps(phases))
