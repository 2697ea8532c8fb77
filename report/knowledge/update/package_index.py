"""Looks into the wheels on pip's index without downloading them.

The index must serve its pages as JSON (PEP 691), and parts of files on request, as PyPI does.
"""

import functools
import io
import json
import os
import ssl
import subprocess
import sys
import urllib.parse
import urllib.request
import zipfile
from dataclasses import dataclass

from packaging.tags import Tag
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version

PASSWORDS = urllib.request.HTTPPasswordMgrWithDefaultRealm()
# One TLS context serves all requests, since making one reads every certificate.
OPENER = urllib.request.build_opener(
    urllib.request.HTTPSHandler(context=ssl.create_default_context()),
    urllib.request.HTTPBasicAuthHandler(PASSWORDS),
)


@functools.cache
def index_url() -> str:
    """The address that pip is set to use, without the password that it may hold."""
    command = [sys.executable, "-m", "pip", "config", "get", "global.index-url"]
    configured = subprocess.run(command, capture_output=True, text=True).stdout.strip()
    url = urllib.parse.urlsplit(
        os.environ.get("PIP_INDEX_URL") or configured or "https://pypi.org/simple"
    )
    host = url.netloc.rpartition("@")[2]
    if url.username:
        PASSWORDS.add_password(
            None, host, urllib.parse.unquote(url.username), urllib.parse.unquote(url.password or "")
        )
    return url._replace(netloc=host).geturl().rstrip("/")


def fetch(url: str, **headers: str) -> tuple[bytes, str]:
    """The answer, and its Content-Range."""
    try:
        with OPENER.open(urllib.request.Request(url, headers=headers), timeout=120) as answer:
            if "Range" in headers and "Content-Range" not in answer.headers:
                raise OSError("the server does not send parts of files")
            return answer.read(), answer.headers.get("Content-Range", "")
    except OSError as error:
        # zipfile would take an OSError for a sign that the file is no archive.
        raise RuntimeError(f"{url}: {error}") from error


class RemoteFile(io.BytesIO):
    """Fetches only what is read: a wheel's list of files is at its end."""

    def __init__(self, url: str) -> None:
        self.url, self.at = url, 0
        self.size = int(fetch(url, Range="bytes=0-0")[1].split("/")[1])

    def tell(self) -> int:
        return self.at

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self.at = max(0, offset + (0, self.at, self.size)[whence])
        return self.at

    def read(self, count: int | None = -1, /) -> bytes:
        end = self.size if count is None or count < 0 else min(self.size, self.at + count)
        data = fetch(self.url, Range=f"bytes={self.at}-{end - 1}")[0] if end > self.at else b""
        self.at += len(data)
        return data


@dataclass(frozen=True)
class Wheel:
    url: str
    tags: frozenset[Tag]

    def is_for(self, machine: str) -> bool:
        platforms = (tag.platform for tag in self.tags)
        return any(name == "any" or ("linux" in name and machine in name) for name in platforms)

    def open(self) -> zipfile.ZipFile:
        return zipfile.ZipFile(RemoteFile(self.url))


@functools.cache
def releases(name: str) -> dict[Version, list[Wheel]]:
    """The final releases that have a wheel for Linux on x86-64, the newest first."""
    page = f"{index_url()}/{name}/"
    found: dict[Version, list[Wheel]] = {}
    try:
        files = json.loads(fetch(page, Accept="application/vnd.pypi.simple.v1+json")[0])["files"]
    except ValueError as error:
        raise RuntimeError(f"{page}: the answer is not JSON") from error
    for file in files:
        try:
            _, version, _, tags = parse_wheel_filename(file["filename"])
        except InvalidWheelFilename:
            continue
        if not (file.get("yanked") or version.is_prerelease):
            url = urllib.parse.urldefrag(urllib.parse.urljoin(page, file["url"])).url
            found.setdefault(version, []).append(Wheel(url, tags))
    usable = [version for version in found if any(w.is_for("x86_64") for w in found[version])]
    return {version: found[version] for version in sorted(usable, reverse=True)}
