"""Finds the release at which a name came or went, by reading a few files of each wheel.

Usage: peek.py TOOL MANIFEST QUESTION

QUESTION is a JSON file with a `name`, the `files` that may mention it, and the addresses of
`wheels`, from one that fails to one that works. The answer is the position of the first wheel that
is like the last in that respect, or 0 if the two ends do not differ.
"""

from __future__ import annotations

import io
import json
import re
import sys
import zipfile
from pathlib import Path

from fetching import fetch
from indexes import Settings, settings_of

PIECE = 1 << 18
LARGEST_WHOLE = 5 << 20


class RemoteFile(io.RawIOBase):
    """Downloads only the parts that are read, where the server allows that."""

    def __init__(self, settings: Settings, url: str) -> None:
        self.settings, self.url, self.at = settings, url, 0
        with fetch(settings, url, {"Range": "bytes=0-0"}) as answer:
            part = answer.headers.get("Content-Range")
            self.whole = None if part else answer.read(LARGEST_WHOLE)
        self.size = int(part.split("/")[1]) if part else len(self.whole or b"")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self.at = max(0, offset + (0, self.at, self.size)[whence])
        return self.at

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        end = min(self.at + len(buffer), self.size)
        if self.whole is not None or end <= self.at:
            data = (self.whole or b"")[self.at : end]
        else:
            with fetch(self.settings, self.url, {"Range": f"bytes={self.at}-{end - 1}"}) as answer:
                data = answer.read(end - self.at)
        buffer[: len(data)] = data
        self.at += len(data)
        return len(data)


def mentions(settings: Settings, url: str, files: list[str], name: str) -> bool:
    word = re.compile(rb"\b" + re.escape(name.encode()) + rb"\b")
    with zipfile.ZipFile(io.BufferedReader(RemoteFile(settings, url), PIECE)) as wheel:
        present = set(files) & set(wheel.namelist())
        return any(not name or word.search(wheel.read(file)) for file in present)


def main(tool: str, manifest: str, question_file: str) -> None:
    settings = settings_of(tool, Path(manifest))
    question = json.loads(Path(question_file).read_text(encoding="utf-8"))

    def answer_at(index: int) -> bool:
        return mentions(settings, question["wheels"][index], question["files"], question["name"])

    failing, working = 0, len(question["wheels"]) - 1
    wanted = answer_at(working)
    if answer_at(failing) == wanted:
        working = 0
    while working - failing > 1:
        middle = (failing + working) // 2
        failing, working = (failing, middle) if answer_at(middle) == wanted else (middle, working)
    json.dump({"first": working}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
