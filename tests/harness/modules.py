"""Small pure-Python packages in a real virtual environment, and jobs that fail among them."""

import os
import shutil
import textwrap
import time

from harness.findings import Diagnosed
from harness.layouts import Environment


class Site(Environment):
    def install(self, name, version, files, requires=(), python=None, days_ago=None):
        """`files` is the code of its __init__.py, or else a dictionary of paths and their code."""
        if isinstance(files, str):
            files = {f"{name.replace('-', '_')}/__init__.py": files}
        paths = [self.lab.write(self.site / p, textwrap.dedent(code)) for p, code in files.items()]
        self.package(name, version, paths, requires)
        folder = self.site / f"{name.replace('-', '_')}-{version}.dist-info"
        if python:
            metadata = folder / "METADATA"
            metadata.write_text(f"Requires-Python: >={python}\n{metadata.read_text()}")
        if days_ago:
            os.utime(folder, (time.time() - days_ago * 86400,) * 2)

    def remove(self, name):
        for path in self.site.glob(f"{name.replace('-', '_')}*"):
            shutil.rmtree(path)

    def run(self, code, *arguments, env=None):
        """A script that has not changed keeps its time."""
        script = self.lab / "train.py"
        if not script.exists() or script.read_text() != code:
            script.write_text(code)
        return Diagnosed(self.lab, [self.python, "-B", script, *arguments], env)
