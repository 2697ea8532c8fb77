import pytest

from harness.package_index import Index
from harness.paths import CACHE, PYTHON


class Site:
    """An environment `env`, and the index that its installer is set to use."""

    def __init__(self, lab, index):
        self.lab, self.index = lab, index
        self.prefix = lab / "env"
        self.python = lab / "env/bin/python"
        lab.link("tools/uv", CACHE / "tools/bin/uv")
        lab.env["PATH"] = f"{lab / 'tools'}:{lab.env['PATH']}"
        lab.env |= {"UV_DEFAULT_INDEX": index.url, "UV_HTTP_RETRIES": "0", "UV_PYTHON": PYTHON}

    def run(self, *command, env=None):
        result = self.lab.run(command, env)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def install(self, *requirements):
        if not self.prefix.exists():
            self.run("uv", "venv", "-q", self.prefix)
        self.run("uv", "pip", "install", "-q", "-p", self.python, *requirements)

    def job(self, code):
        return [self.python, self.lab.write("job.py", code + "\n")]

    def drift(self, **more):
        """`core` dropped a name at 1.6, which the only `model` uses."""
        for minor in range(1, 10):
            code = "def old_name(): return 'works'" if minor < 6 else "def new_name(): pass"
            self.index.release("core", f"1.{minor}", minor * 2, code)
        code = "from core import old_name\ndef main(): print(old_name())"
        self.index.release("model", "1.0", 5, code, requires=["core"], **more)

    def broken(self, code="import model\nmodel.main()", **more):
        self.drift(**more)
        self.install("model")
        return self.job(code)


@pytest.fixture
def site(lab):
    index = Index()
    yield Site(lab, index)
    index.close()
