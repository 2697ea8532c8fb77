"""A package index on loopback, with small wheels that a test writes."""

import base64
import hashlib
import io
import json
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def wheel(name, version, files, requires=(), script=None):
    info = f"{name}-{version}.dist-info"
    needs = "".join(f"Requires-Dist: {each}\n" for each in requires)
    files = {
        **files,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    if script:
        files[f"{info}/entry_points.txt"] = f"[console_scripts]\n{script} = {name}:main\n"
    files = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    record = ""
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{path},sha256={digest},{len(content)}\n"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
        archive.writestr(f"{info}/RECORD", f"{record}{info}/RECORD,,\n")
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def listing(self, index, project):
        files = [
            {"filename": name, "url": f"/files/{name}", "size": len(content), "upload-time": time}
            | {"hashes": {"sha256": hashlib.sha256(content).hexdigest()}}
            for name, (content, time) in index.files.items()
            if name.split("-")[0].replace("_", "-") == project.replace("_", "-")
        ]
        if not files:
            return self.answer(404)
        if index.dated:
            page = json.dumps({"meta": {"api-version": "1.1"}, "name": project, "files": files})
            kind = "application/vnd.pypi.simple.v1+json"
        else:
            page = "".join(f'<a href="{f["url"]}">{f["filename"]}</a>\n' for f in files)
            kind = "text/html"
        return self.answer(200, page.encode(), Content_Type=kind)

    def do_GET(self):
        index = self.server.index
        index.requests.append(self.path)
        token = base64.b64encode((index.login or "").encode()).decode()
        if index.login and self.headers.get("Authorization") != f"Basic {token}":
            return self.answer(401, WWW_Authenticate="Basic")
        # A client that takes this server for its proxy sends the whole address.
        kind, name = re.sub(r"^http://[^/]*", "", self.path).strip("/").split("/")[-2:]
        if kind == "simple":
            return self.listing(index, name)
        if name not in index.files:
            return self.answer(404)
        content = index.files[name][0]
        part = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
        if not part:
            return self.answer(200, content)
        piece = content[int(part[1]) : int(part[2]) + 1]
        span = f"bytes {part[1]}-{int(part[1]) + len(piece) - 1}/{len(content)}"
        return self.answer(206, piece, Content_Range=span)

    do_HEAD = do_GET


class Index:
    def __init__(self):
        self.files, self.requests = {}, []
        self.dated = True  # otherwise it serves plain pages, with no upload times
        self.login = None
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.index = self
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.url = f"http://{self.host}/simple"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def release(self, name, version, month, code="", *, files=None, **metadata):
        """`month` counts from the start of 2020. `code` is the package's __init__.py."""
        content = wheel(name, version, {f"{name}/__init__.py": code, **(files or {})}, **metadata)
        self.add(f"{name}-{version}-py3-none-any.whl", content, month)

    def add(self, filename, content, month):
        self.files[filename] = (content, f"{2020 + month // 12}-{month % 12 + 1:02}-01T00:00:00Z")

    def close(self):
        self.server.shutdown()
        self.server.server_close()
