"""Prints the files that the user's indexes have of one package for this Python, as JSON.

Usage: releases.py TOOL MANIFEST PACKAGE
"""

from __future__ import annotations

import calendar
import html
import json
import os
import platform
import re
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.error import HTTPError
from urllib.parse import unquote, urljoin, urlsplit

from fetching import fetch
from indexes import Settings, settings_of

if TYPE_CHECKING:
    File = dict[str, Any]  # as the JSON form of an index has it

ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"


def normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def files_in_page(text: str) -> list[File]:
    files = []
    for tag in re.findall(r"<a\s((?:[^>\"']|\"[^\"]*\"|'[^']*')*)>", text, re.IGNORECASE):
        pairs = re.findall(r"([\w-]+)(?:=(?:\"([^\"]*)\"|'([^']*)'|(\S+)))?", tag)
        named = {name.replace("data-", ""): html.unescape("".join(rest)) for name, *rest in pairs}
        files.append({**named, "url": named.get("href", ""), "yanked": "yanked" in named})
    return files


def files_at(settings: Settings, place: str) -> list[File]:
    if "://" not in place or place.startswith("file:"):
        path = Path(unquote(urlsplit(place).path) if "://" in place else place).absolute()
        page = path / "index.html" if path.is_dir() else path
        if not page.is_file():
            return [{"url": f.as_uri(), "size": f.stat().st_size} for f in path.glob("*")]
        place = page.as_uri()
    with fetch(settings, place, {"Accept": ACCEPT}) as answer:
        text = answer.read().decode(errors="replace")
    files = json.loads(text)["files"] if text.lstrip().startswith("{") else files_in_page(text)
    return [{**file, "url": urljoin(answer.url, file["url"])} for file in files]


def fits(pythons: str, interfaces: str, platforms: str) -> bool:
    own = sys.version_info[1]
    minors = [int(minor) for minor in re.findall(r"[cp][py]3(\d+)", pythons)]
    if interfaces in ("none", "abi3"):
        suits = "py3" in pythons.split(".") or any(minor <= own for minor in minors)
    else:
        suits = own in minors and interfaces.endswith("t") == ("t" in sys.abiflags)
    linux = rf"(^|\.)(many)?linux\w*_{platform.machine()}"
    return suits and (platforms == "any" or bool(re.search(linux, platforms)))


def described(file: File, package: str) -> File | None:
    name = unquote(os.path.basename(urlsplit(file["url"]).path))
    wheel = re.fullmatch(r"([^-]+)-([^-]+)(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl", name)
    found = wheel or re.fullmatch(r"(.+)-(\d[^-]*)\.(?:tar\.gz|zip)", name)
    if not found or normal(found[1]) != package or file.get("yanked"):
        return None
    if wheel and not fits(*wheel.groups()[2:]):
        return None
    stamp = file.get("upload-time")
    return {
        "version": found[2],
        "time": calendar.timegm(time.strptime(stamp[:19], "%Y-%m-%dT%H:%M:%S")) if stamp else 0,
        "bytes": int(file.get("size") or 0),
        "pythons": file.get("requires-python") or None,
        "url": file["url"] if wheel else None,
    }


def main(tool: str, manifest: str, package: str) -> None:
    settings = settings_of(tool, Path(manifest))
    only = {normal(name): url for name, url in settings.only.items()}.get(package)
    indexes = [only] if only else filter(None, [*settings.extra, settings.default])
    files, errors, unreachable = [], [], False
    for place in [f"{index.rstrip('/')}/{package}/" for index in indexes] + settings.links:
        try:
            files += files_at(settings, place)
        except (OSError, ValueError, KeyError) as error:
            if getattr(error, "code", None) != 404:
                errors.append(f"{urlsplit(place).hostname}: {getattr(error, 'reason', error)}")
                unreachable |= isinstance(error, OSError) and not isinstance(error, HTTPError)
    answer = {
        "python": platform.python_version(),
        "files": list(filter(None, (described(file, package) for file in files))),
        "error": errors[0] if errors else None,
        "unreachable": unreachable,
    }
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
