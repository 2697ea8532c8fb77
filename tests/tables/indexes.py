"""Looks into PyPI and conda-forge without installing anything."""

import functools
import json
import os
import subprocess

from package_index import releases
from packaging.requirements import Requirement


def newest_wheel(requirement):
    """The wheel that pip would take, or None."""
    wanted = Requirement(requirement)
    allowed = list(wanted.specifier.filter(releases(wanted.name)))
    wheels = releases(wanted.name)[max(allowed)] if allowed else []
    return next((wheel for wheel in wheels if wheel.is_for("x86_64")), None)


@functools.cache
def files_of(wheel):
    return wheel.open().namelist()


@functools.cache
def conda_solves(*specifications):
    result = subprocess.run(
        ["micromamba", "create", "--dry-run", "--json", "-n", "none", "-c", "conda-forge"]
        + list(specifications),
        capture_output=True,
        env={**os.environ, "CONDA_OVERRIDE_CUDA": "13.4"},
    )
    return result.returncode == 0 and json.loads(result.stdout)["success"]
