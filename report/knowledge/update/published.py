"""Writes published.def from the packages' own metadata. Usage: published.py FILE"""

import datetime
import email
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from package_index import Wheel, releases
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version


@dataclass(frozen=True)
class Package:
    name: str
    oldest: str
    extras: str = ""  # those that a fix asks for, whose requirements therefore count


PACKAGES = [
    Package("torch", "2.0"),
    Package("torchvision", "0.15.1"),
    Package("torchaudio", "2.0.1"),
    Package("torchcodec", "0.1"),
    Package("xformers", "0.0.18"),
    Package("vllm", "0.13"),
    Package("tensorflow", "2.12", "and-cuda"),
    Package("jax-cuda12-plugin", "0.4.30", "with-cuda"),
    Package("jax-cuda13-plugin", "0", "with-cuda"),
    Package("cupy-cuda11x", "12"),
    Package("cupy-cuda12x", "12", "ctk"),
    Package("cupy-cuda13x", "12", "ctk"),
    Package("onnxruntime-gpu", "1.14", "cuda cudnn"),
    Package("ctranslate2", "3.24"),
    Package("bitsandbytes", "0.45.5"),
]
NAMES = {package.name for package in PACKAGES}
HEADING = """\
/* Written by update/published.py from the packages' own metadata. Run `make tables` to renew it. */
AS_OF("{date}")

"""


def pythons(wheels: list[Wheel], required: str) -> str:
    """Specifiers for the releases of Python that the wheels serve."""
    tags = [tag for wheel in wheels for tag in wheel.tags]
    minors = {int(tag.interpreter[3:]) for tag in tags if re.fullmatch(r"cp3\d+", tag.interpreter)}
    if minors and all(tag.abi not in ("abi3", "none") for tag in tags):
        gaps = [f",!=3.{minor}" for minor in range(min(minors), max(minors)) if minor not in minors]
        return f">=3.{min(minors)},<=3.{max(minors)}" + "".join(gaps)
    least = max([min(minors, default=0), *map(int, re.findall(r">=\s*3\.(\d+)", required))])
    return ",".join([f">=3.{least}", *re.findall(r"<3\.\d+", required)])


def needs(lines: list[str], package: Package) -> list[str]:
    """What it requires of NVIDIA's wheels and of the other packages here, on Linux for x86-64."""
    machine = {"sys_platform": "linux", "platform_system": "Linux", "platform_machine": "x86_64"}
    python = {"python_version": "3.12", "python_full_version": "3.12.0"}
    kept = set()
    for need in map(Requirement, lines):
        name = canonicalize_name(need.name)
        if (name in NAMES or name.startswith(("nvidia-", "cuda-toolkit"))) and any(
            not need.marker or need.marker.evaluate({**machine, **python, "extra": extra})
            for extra in ["", *package.extras.split()]
        ):
            kept.add(f"{name}{need.specifier}")
    return sorted(kept)


def row(package: Package, version: Version, wheels: list[Wheel]) -> str:
    usual = [wheel for wheel in wheels if wheel.is_for("x86_64")]
    with usual[-1].open() as archive:
        [name] = filter(re.compile(r"[^/]+\.dist-info/METADATA").fullmatch, archive.namelist())
        metadata = email.message_from_bytes(archive.read(name))
    cells = [
        package.name,
        str(version),
        pythons(usual, metadata.get("Requires-Python", "")),
        any(wheel.is_for("aarch64") for wheel in wheels),
        " ".join(needs(metadata.get_all("Requires-Dist", []), package)),
    ]
    return f"RELEASE({', '.join(map(json.dumps, cells))})\n"


def table() -> str:
    rows = []
    with ThreadPoolExecutor(4) as pool:
        for package in PACKAGES:
            found = [
                each
                for each in releases(package.name).items()
                if each[0] >= Version(package.oldest)
            ]
            if not found:
                raise RuntimeError(f"the index has no wheel of {package.name}")
            rows += [pool.submit(row, package, *release) for release in found]
    return HEADING.format(date=datetime.date.today()) + "".join(each.result() for each in rows)


if __name__ == "__main__":
    try:
        Path(sys.argv[1]).write_text(table())
    except RuntimeError as failure:
        sys.exit(f"{sys.argv[1]} is unchanged: {failure}")
