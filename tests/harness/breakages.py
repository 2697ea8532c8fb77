"""Real environments in which one Python package is at odds with another, built with uv."""

import shlex
from dataclasses import dataclass

from harness.cures import shell, with_network
from harness.paths import PYTHON

OLD = "torch==2.5.1 numpy setuptools"


@dataclass(frozen=True)
class Breakage:
    steps: tuple  # each is the words after `uv pip install`, or a shell command after "$ "
    job: str
    parties: tuple  # the packages that the report must name
    odd: str  # the one of them that should move
    in_files: bool = False  # doctor needs no --import to see it


BREAKAGES = {
    "opencv": Breakage(
        ("opencv-python-headless==4.8.1.78 numpy<2", "numpy>=2"),
        "import cv2",
        ("opencv-python-headless", "numpy"),
        "numpy",
        in_files=True,
    ),
    "triton": Breakage(
        (OLD, "--upgrade-package triton triton"),
        "import torch\ntorch.compile(lambda x: x.sin() + 1)(torch.ones(4))",
        ("torch", "triton"),
        "triton",
        in_files=True,
    ),
    "newest-peft": Breakage(
        (f"{OLD} transformers==4.41.2", "peft"), "import peft", ("peft", "transformers"), "peft"
    ),
    "peft-0.15": Breakage(
        (f"{OLD} transformers==4.38.2 peft==0.15.2",),
        "import peft",
        ("peft", "transformers"),
        "peft",
    ),
    "torchao": Breakage(
        (f"{OLD} transformers==4.56.2 torchao==0.18.0",),
        "from transformers import BertModel",
        ("torchao", "torch"),
        "torchao",
    ),
    "jax-plugin": Breakage(
        ("jax[cuda12]==0.4.38", "jax==0.10.2"),
        "import jax\njax.devices()",
        ("jax-cuda12-plugin", "jax"),
        "jax-cuda12-plugin",
        in_files=True,
    ),
    "removed-cu12": Breakage(
        (
            OLD,
            "torch==2.16.0",
            "$ uv pip freeze | grep -o '^nvidia-.*-cu12' | xargs uv pip uninstall -q",
        ),
        "import torch",
        ("nvidia-cudnn-cu13",),
        "nvidia-cudnn-cu13",
        in_files=True,
    ),
    "diffusers": Breakage(
        (f"{OLD} diffusers==0.27.2",),
        "import diffusers",
        ("diffusers", "huggingface-hub"),
        "huggingface-hub",
    ),
    "flax": Breakage(("jax==0.10.2 flax==0.8.2",), "import flax.linen", ("flax", "jax"), "flax"),
    "datasets": Breakage(
        ("datasets==2.14.6",), "import datasets", ("datasets", "pyarrow"), "pyarrow"
    ),
}


def install(lab, step):
    """One step of a breakage, in the lab's environment."""
    words = shlex.join(step.split())
    command = step[2:] if step.startswith("$ ") else f"uv pip install -q {words}"
    shell(lab, command, {"VIRTUAL_ENV": lab / "venv"})


def build(lab, breakage):
    """Makes the environment `venv` in the lab, and gives the command of the job that fails."""
    with_network(lab)
    shell(lab, f"uv venv -q --python {PYTHON} venv")
    for step in breakage.steps:
        install(lab, step)
    return [str(lab / "venv/bin/python"), str(lab.write("job.py", breakage.job + "\n"))]
