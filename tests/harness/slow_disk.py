"""A real file system that gives another folder's files at a set rate, by the kernel's FUSE."""

import contextlib
import ctypes
import errno
import os
import stat
import struct
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

LOOKUP, FORGET, GETATTR, READLINK, OPEN, READ, RELEASE = 1, 2, 3, 5, 14, 15, 18
INIT, OPENDIR, READDIR, RELEASEDIR, INTERRUPT, BATCH_FORGET = 26, 27, 28, 29, 36, 42
REQUEST = struct.Struct("IIQQ16x")
READ_ONLY, DETACH, VALID_SECONDS, READAHEAD = 1, 2, 600, 128 << 10


class Server:
    def __init__(self, folder: Path, rate: float) -> None:
        self.nodes = [folder, folder]  # the root is number 1
        self.rate = rate

    def attributes(self, node: int) -> bytes:
        about = self.nodes[node].lstat()
        sizes = (node, about.st_size, about.st_blocks)
        return struct.pack("3Q36x3I16x", *sizes, about.st_mode, 1, os.geteuid())

    def look_up(self, path: Path) -> bytes:
        if path not in self.nodes:
            self.nodes.append(path)
        node = self.nodes.index(path, 1)
        return struct.pack("4Q8x", node, 0, VALID_SECONDS, VALID_SECONDS) + self.attributes(node)

    def read(self, path: Path, offset: int, size: int) -> bytes:
        with path.open("rb") as file:
            data = os.pread(file.fileno(), size, offset)
        time.sleep(len(data) / self.rate)
        return data

    def entry(self, folder: Path, place: int) -> bytes:
        for child in sorted(folder.iterdir())[place : place + 1]:
            name, kind = os.fsencode(child.name), stat.S_IFMT(child.lstat().st_mode) >> 12
            padding = bytes(-len(name) % 8)
            return struct.pack("QQII", 1, place + 1, len(name), kind) + name + padding
        return b""

    def answer(self, operation: int, node: int, body: bytes) -> bytes:
        path = self.nodes[node]
        if operation == INIT:
            return struct.pack("4I4xI40x", 7, 26, READAHEAD, 0, 4096)
        if operation == LOOKUP:
            return self.look_up(path / os.fsdecode(body.rstrip(b"\0")))
        if operation == GETATTR:
            return struct.pack("Q8x", VALID_SECONDS) + self.attributes(node)
        if operation == READLINK:
            return os.fsencode(path.readlink())
        if operation in (READ, READDIR):
            offset, size = struct.unpack_from("8xQI", body)
            return self.read(path, offset, size) if operation == READ else self.entry(path, offset)
        if operation in (OPEN, OPENDIR):
            return bytes(16)
        if operation in (RELEASE, RELEASEDIR):
            return b""
        raise OSError(errno.ENOSYS, "not served")

    def serve(self, device: int) -> None:
        """Until the unmount makes the read fail."""
        with contextlib.suppress(OSError):
            while request := os.read(device, 1 << 20):
                _, operation, number, node = REQUEST.unpack_from(request)
                if operation in (FORGET, BATCH_FORGET, INTERRUPT):
                    continue
                try:
                    error, reply = 0, self.answer(operation, node, request[REQUEST.size :])
                except OSError as failure:
                    error, reply = -(failure.errno or errno.EIO), b""
                with contextlib.suppress(FileNotFoundError):  # the asker was killed
                    os.write(device, struct.pack("IiQ", 16 + len(reply), error, number) + reply)
        os.close(device)


@contextlib.contextmanager
def slow_disk(folder: Path, mount: Path, rate: float) -> Iterator[Path]:
    """Shows `folder` at `mount`, read-only, at `rate` bytes a second."""
    if not os.access("/dev/fuse", os.R_OK | os.W_OK):
        pytest.skip("a throttled disk needs /dev/fuse")
    device = os.open("/dev/fuse", os.O_RDWR)
    libc = ctypes.CDLL(None, use_errno=True)
    options = f"fd={device},rootmode=40000,user_id={os.geteuid()},group_id={os.getegid()}"
    if libc.mount(b"slow", bytes(mount), b"fuse.slow", READ_ONLY, options.encode()) != 0:
        os.close(device)
        pytest.skip(f"a throttled disk could not be mounted: {os.strerror(ctypes.get_errno())}")
    threading.Thread(target=Server(folder, rate).serve, args=[device], daemon=True).start()
    try:
        yield mount
    finally:
        libc.umount2(bytes(mount), DETACH)
