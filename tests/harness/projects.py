"""Environments that real installers make, from indexes of small wheels on a loopback server."""

import base64
import functools
import hashlib
import http.server
import re
import threading
import zipfile

from harness.cures import shell
from harness.doctor import doctor, faults
from harness.extensions import OLD_ERROR, calls, defines
from harness.findings import commands
from harness.paths import CACHE, PYTHON

MODULE = "_C.abi3.so"
HEAD = '[project]\nname = "job"\nversion = "1"\nrequires-python = ">=3.9"\n'


def digest(content):
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def files_of(folder):
    """Each file below the folder, with what would show that it was written."""
    paths = [path for path in folder.rglob("*") if "__pycache__" not in path.parts]
    statuses = {str(path.relative_to(folder)): path.lstat() for path in paths if not path.is_dir()}
    return {path: (s.st_ino, s.st_size, s.st_mtime_ns) for path, s in statuses.items()}


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Indexes:
    """`pypi` is every tool's usual index, and `whl/cu128` stands for PyTorch's."""

    def __init__(self, lab):
        self.lab = lab
        handler = functools.partial(QuietHandler, directory=lab.folder("served"))
        self.server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        for tool in ("uv", "poetry"):
            lab.link(f"installers/{tool}", CACHE / "tools/bin" / tool)
        lab.env["PATH"] = f"{lab / 'installers'}:{lab.env['PATH']}"
        lab.env |= {"PIP_INDEX_URL": f"{self.url}/pypi", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        lab.env |= {"UV_DEFAULT_INDEX": f"{self.url}/pypi", "UV_PYTHON": PYTHON}
        # A test damages installed files, which must not be the cache's own.
        lab.env |= {"UV_LINK_MODE": "copy", "POETRY_KEYRING_ENABLED": "false"}

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def wheel(self, name, version, files=None, requires=(), index="pypi"):
        """`files` has the bytes or the path of each. The result is the wheel's own path."""
        module = name.replace("-", "_")
        info = f"{module}-{version}.dist-info"
        files = files or {f"{module}/__init__.py": f"FROM = {index!r}\n".encode()}
        files = {k: v if isinstance(v, bytes) else v.read_bytes() for k, v in files.items()}
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        lines += [f"Requires-Dist: {line}" for line in requires]
        files[f"{info}/METADATA"] = "".join(f"{line}\n" for line in lines).encode()
        files[f"{info}/WHEEL"] = b"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n"
        rows = [f"{path},sha256={digest(data)},{len(data)}\n" for path, data in files.items()]
        files[f"{info}/RECORD"] = "".join([*rows, f"{info}/RECORD,,\n"]).encode()
        path = self.lab.folder(f"served/{index}/{name}") / f"{module}-{version}-py3-none-any.whl"
        with zipfile.ZipFile(path, "w") as archive:
            for member, data in files.items():
                archive.writestr(member, data)
        return path

    def files_in_two_parts(self, name, mark=""):
        """A module that needs the package's own libpart.so."""
        part = self.lab.library(f"built/{name}/libpart.so")
        module = self.lab.library(f"built/{name}/{MODULE}", needs=[part], runpath="$ORIGIN")
        files = {"libpart.so": part, MODULE: module, "__init__.py": f"# {mark}\n".encode()}
        return {f"{name}/{file}": content for file, content in files.items()}

    def rivals(self):
        """onnxruntime and onnxruntime-gpu, which write the same file."""
        for name, size in ("onnxruntime", 1), ("onnxruntime-gpu", 9000):
            module = self.lab.library(f"built/{name}/{MODULE}", f"char pad[{size}] = {{1}};")
            files = {f"onnxruntime/capi/{MODULE}": module}
            if name.endswith("gpu"):
                files["onnxruntime/capi/libonnxruntime_providers_cuda.so"] = module
            self.wheel(name, "1.20.0", files)

    def torch(self, version, cuda, index="pypi"):
        folder = f"built/torch-{version}"
        runtime = self.lab.library(f"{folder}/libcudart.so.{cuda.split('.')[0]}")
        self.c10 = self.lab.library(f"{folder}/libc10.so", defines(OLD_ERROR))
        own = self.lab.library(
            f"{folder}/own.so", needs=[runtime, self.c10], runpath="$ORIGIN:$ORIGIN/lib"
        )
        files = {f"torch/lib/{path.name}": path for path in (runtime, self.c10)}
        files |= {"torch/lib/libtorch_global_deps.so": own, "torch/_C.so": own}
        files["torch/lib/libtorch_cuda.so"] = self.lab.library(
            f"{folder}/libtorch_cuda.so", needs=[runtime], runpath="$ORIGIN"
        )
        files["torch/version.py"] = f"__version__ = {version!r}\ncuda = {cuda!r}\n".encode()
        return self.wheel("torch", version, files, index=index)

    def extension(self, version, symbol=OLD_ERROR, requires=("torch",), index="pypi"):
        """The package `ext`, which calls that function of the last torch."""
        module = self.lab.library(
            f"built/ext-{version}/{MODULE}",
            calls(symbol),
            needs=[self.c10],
            runpath="$ORIGIN/../torch/lib",
        )
        return self.wheel("ext", version, {f"ext/{MODULE}": module}, requires, index)


class Project:
    """The folder `app` and its .venv, made by "pip", "uv pip", "uv" or "poetry".

    Besides what a test asks for it has what a fix must leave alone: a package of an extra, one that
    was installed by hand, and one of which the index has since got a newer release.
    """

    def __init__(self, indexes, tool, needs, more="", options="", rewrite=lambda text: text):
        self.indexes, self.lab, self.tool = indexes, indexes.lab, tool
        for name in ("steady", "trainer", "handmade"):
            indexes.wheel(name, "1.0")
        text = f"# Kept.\n{HEAD}dependencies = {['steady', *needs]} # Kept too.\n"
        text += f'[project.optional-dependencies]\ntrain = ["trainer"]\n{more}'
        if tool == "poetry":
            text += f'[[tool.poetry.source]]\nname = "main"\nurl = "{indexes.url}/pypi"\n'
            text += "[tool.poetry]\npackage-mode = false\n"
        self.manifest = self.lab.write("app/pyproject.toml", rewrite(text))
        self.python = self.lab / "app/.venv/bin/python"
        self.make(" ".join(f"'{need}'" for need in needs), options)
        self.site = next((self.lab / "app/.venv").glob("lib/python3*/site-packages"))
        indexes.wheel("steady", "2.0")

    def make(self, needs, options):
        # pip is lent from the tools, since installing it takes longer than all the rest.
        pip = next((CACHE / "tools/lib").glob("python3*/site-packages/pip"))
        venv = f"{PYTHON} -m venv --without-pip .venv; ln -s {pip} .venv/lib/python3*/site-packages"
        scripts = {
            "pip": f"{venv}; uv pip install -p .venv steady trainer {needs} {options}",
            "uv pip": f"uv venv; uv pip install -p .venv steady trainer {needs} {options}",
            "uv": f"uv sync --extra train {options}",
            "poetry": f"{venv}; poetry install --extras train {options}",
        }
        shell(self.lab, f"cd app; {scripts[self.tool]}; uv pip install -p .venv handmade")

    def sync(self):
        """What the tool does before each run."""
        scripts = {"uv": "uv run --project app true", "poetry": "poetry -C app install"}
        shell(self.lab, scripts.get(self.tool, ":"))

    def faults(self, driver="580"):
        machine = ["--driver", driver, "--gpu", "H100"]
        found = faults(doctor(self.lab, "--python", self.python, *machine))
        return {name: finding for name, finding in found.items() if finding["severity"] != "note"}

    def packages(self):
        names = [re.split("-", path.stem, maxsplit=1) for path in self.site.glob("*.dist-info")]
        return {name.replace("_", "-"): version for name, version in names}

    def paste(self, finding, which=0):
        """Pastes one of its fixes. The result is the packages of which any file was touched."""
        before = files_of(self.site)
        command = commands(finding)[which].replace("https://download.pytorch.org", self.indexes.url)
        shell(self.lab, command + " || exit")
        after = files_of(self.site)
        touched = {path for path in before | after if before.get(path) != after.get(path)}
        return {re.split("[-/]", path)[0].replace("_", "-") for path in touched}
