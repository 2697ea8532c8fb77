"""Finds the indexes that the user's installer would ask, and how it would reach them."""

from __future__ import annotations

import ast
import importlib
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

PYPI = "https://pypi.org/simple"
HOME = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))


@dataclass
class Settings:
    default: str | None = PYPI
    extra: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)  # folders and pages that list files
    only: dict[str, str] = field(default_factory=dict)  # the one index that a package comes from
    logins: dict[str, tuple[str, str]] = field(default_factory=dict)  # by an index's address
    trusted: list[str] = field(default_factory=list)
    proxy: str | None = None
    authority: str | None = None
    certificate: str | None = None


def toml(path: Path) -> dict[str, Any]:
    for name in ("tomllib", "tomli", "pip._vendor.tomli"):
        try:
            return dict(importlib.import_module(name).loads(path.read_text(encoding="utf-8")))
        except (ImportError, OSError, ValueError):
            continue
    return {}


def variable_part(name: str) -> str:
    return re.sub(r"\W", "_", name).upper()


def login_add(settings: Settings, url: str, stem: str) -> None:
    user, password = (os.environ.get(f"{stem}_{part}", "") for part in ("USERNAME", "PASSWORD"))
    if user or password:
        settings.logins[url] = (user, password)


def of_pip(_manifest: Path) -> Settings:
    command = [sys.executable, "-m", "pip", "config", "list"]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    found = re.findall(r"^(global|install|:env:)\.([\w-]+)=(.*)$", lines, re.MULTILINE)
    found.sort(key=lambda row: ["global", "install", ":env:"].index(row[0]))
    values = {name: ast.literal_eval(value) for _, name, value in found}
    indexed = values.get("no-index", "0").lower() in ("0", "false", "no", "off")
    return Settings(
        default=values.get("index-url", PYPI) if indexed else None,
        extra=values.get("extra-index-url", "").split() if indexed else [],
        links=values.get("find-links", "").split(),
        trusted=values.get("trusted-host", "").split(),
        proxy=values.get("proxy"),
        authority=values.get("cert") or os.environ.get("REQUESTS_CA_BUNDLE"),
        certificate=values.get("client-cert"),
    )


def table_apply(settings: Settings, table: dict[str, Any], folder: Path) -> None:
    """The keys that uv and pixi share."""
    settings.default = None if table.get("no-index") else table.get("index-url", settings.default)
    settings.extra += table.get("extra-index-url", []) + table.get("extra-index-urls", [])
    settings.trusted += table.get("allow-insecure-host", [])
    for link in table.get("find-links", []):
        place = link if isinstance(link, str) else link.get("url") or link.get("path", "")
        settings.links.append(place if "://" in place else str(folder / place))


def uv_index_add(settings: Settings, index: dict[str, Any], sources: dict[str, Any]) -> None:
    url, name = index.get("url", ""), index.get("name", "")
    login_add(settings, url, f"UV_INDEX_{variable_part(name)}")
    for package, source in sources.items():
        choices = source if isinstance(source, list) else [source]
        if any(choice.get("index") == name for choice in choices):
            settings.only[package] = url
    if index.get("format") == "flat":
        settings.links.append(url)
    elif index.get("default"):
        settings.default = url
    elif not index.get("explicit"):
        settings.extra.append(url)


def uv_tables(manifest: Path) -> list[tuple[dict[str, Any], Path]]:
    """The weakest first."""
    if "UV_CONFIG_FILE" in os.environ:
        files = [Path(os.environ["UV_CONFIG_FILE"])]
    else:
        start = manifest.parent.absolute()
        near = [f / name for f in (start, *start.parents) for name in ("uv.toml", "pyproject.toml")]
        files = [Path("/etc/uv/uv.toml"), HOME / "uv/uv.toml", *reversed(near)]
    tables = [(toml(file), file) for file in files if file.is_file()]
    return [
        (
            table.get("tool", {}).get("uv", {}) if file.name == "pyproject.toml" else table,
            file.parent,
        )
        for table, file in tables
    ]


def of_uv(manifest: Path) -> Settings:
    variables = os.environ
    settings = Settings(certificate=variables.get("SSL_CLIENT_CERT"))
    for table, folder in uv_tables(manifest):
        table_apply(settings, table, folder)
        table_apply(settings, table.get("pip", {}), folder)
        for index in table.get("index", []):
            uv_index_add(settings, index, table.get("sources", {}))
    given = f"{variables.get('UV_INDEX', '')} {variables.get('UV_EXTRA_INDEX_URL', '')}".split()
    default = variables.get("UV_DEFAULT_INDEX") or variables.get("UV_INDEX_URL")
    for entry in [*given, *filter(None, [default])]:
        name, url = entry.split("=", 1) if re.match(r"[\w-]+=", entry) else ("", entry)
        uv_index_add(settings, {"name": name, "url": url, "default": entry == default}, {})
    settings.links += filter(None, variables.get("UV_FIND_LINKS", "").split(","))
    settings.trusted += variables.get("UV_INSECURE_HOST", "").split()
    return settings


def of_poetry(manifest: Path) -> Settings:
    settings = Settings(authority=os.environ.get("REQUESTS_CA_BUNDLE"))
    table = toml(manifest).get("tool", {}).get("poetry", {})
    saved = toml(HOME / "pypoetry/auth.toml").get("http-basic", {})
    for source in table.get("source", []):
        url, name = source.get("url", PYPI), source.get("name", "")
        priority = source.get("priority", "primary")
        if name in saved:
            settings.logins[url] = (
                saved[name].get("username", ""),
                saved[name].get("password", ""),
            )
        login_add(settings, url, f"POETRY_HTTP_BASIC_{variable_part(name)}")
        if priority == "primary":
            settings.default = None
        if priority != "explicit":
            settings.extra.append(url)
        for package, wanted in table.get("dependencies", {}).items():
            if isinstance(wanted, dict) and wanted.get("source") == name:
                settings.only[package] = url
    return settings


def of_pixi(manifest: Path) -> Settings:
    settings = Settings()
    table_apply(settings, toml(HOME / "pixi/config.toml").get("pypi-config", {}), HOME)
    whole = toml(manifest)
    table = whole.get("tool", {}).get("pixi", whole)
    for part in (table.get("workspace", {}), table.get("project", {}), table):
        table_apply(settings, part.get("pypi-options", {}), manifest.parent)
    return settings


def settings_of(tool: str, manifest: Path) -> Settings:
    return {"uv": of_uv, "poetry": of_poetry, "pixi": of_pixi}.get(tool, of_pip)(manifest)
