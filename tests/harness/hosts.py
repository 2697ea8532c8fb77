"""Servers on loopback that a job waits for."""

import contextlib
import http.server
import socket
import threading
import time
from collections.abc import Iterator


@contextlib.contextmanager
def silent_host() -> Iterator[int]:
    """The port of a host that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0), backlog=128) as listener:
        yield listener.getsockname()[1]


@contextlib.contextmanager
def slow_host(size: int, seconds: float) -> Iterator[int]:
    """The port of a host that sends `size` bytes over `seconds`, whatever is asked."""
    pieces = 100

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Length", str(size // pieces * pieces))
            self.end_headers()
            for _ in range(pieces):
                self.wfile.write(bytes(size // pieces))
                time.sleep(seconds / pieces)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
