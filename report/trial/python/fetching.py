"""Reads from an index with the user's proxy, certificates and credentials."""

from __future__ import annotations

import base64
import netrc
import os
import ssl
from typing import Any
from urllib import request
from urllib.parse import unquote, urlsplit

from indexes import Settings

SECONDS = 20


def login_for(settings: Settings, url: str) -> tuple[str, str] | None:
    """Credentials go only to the host that they were given for."""
    host = urlsplit(url)
    for index in filter(
        None, [settings.default, *settings.extra, *settings.links, *settings.logins]
    ):
        parts = urlsplit(index)
        if (parts.scheme, parts.hostname, parts.port) != (host.scheme, host.hostname, host.port):
            continue
        if parts.username is not None:
            return unquote(parts.username), unquote(parts.password or "")
        if index in settings.logins:
            return settings.logins[index]
    try:
        saved = netrc.netrc(os.environ.get("NETRC")).authenticators(host.hostname or "")
    except (OSError, netrc.NetrcParseError):
        return None
    return (saved[0], saved[2] or "") if saved else None


def context_for(settings: Settings, host: str) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if settings.authority and os.path.isfile(settings.authority):
        context.load_verify_locations(settings.authority)
    if settings.certificate:
        context.load_cert_chain(settings.certificate)
    if any(host in (each, each.split(":")[0]) for each in settings.trusted):
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    return context


def fetch(settings: Settings, url: str, headers: dict[str, str]) -> Any:
    parts = urlsplit(url)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
    asking = request.Request(bare.geturl(), headers={"User-Agent": "cudatrace", **headers})
    login = login_for(settings, url)
    if login:
        token = base64.b64encode(":".join(login).encode()).decode()
        asking.add_unredirected_header("Authorization", f"Basic {token}")
    proxies = {"http": settings.proxy, "https": settings.proxy} if settings.proxy else None
    handlers: list[request.BaseHandler] = [request.ProxyHandler(proxies)]
    if parts.scheme == "https":
        handlers.append(request.HTTPSHandler(context=context_for(settings, bare.netloc)))
    return request.build_opener(*handlers).open(asking, timeout=SECONDS)
