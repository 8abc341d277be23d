"""Sending a file, with ranges and validators, from this machine's disk or relayed from a bucket."""

import asyncio
import hashlib
import math
import os
import re
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import closing, suppress
from io import FileIO

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from runtime.services import services
from storage.base import Reading, StorageError
from web.errors import ApiError, Problem
from web.routing import Answer
from web.server.capacity import capacity
from web.threads import BODIES, STORE_READS

# A slow viewer keeps one chunk in memory, so the more such viewers there are, the smaller chunks get.
CHUNK_BY_VIEWERS = {64: 256 * 1024, 256: 128 * 1024, math.inf: 16 * 1024}
RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})", re.IGNORECASE)

Chunks = AsyncIterator[bytes | bytearray | memoryview]


def stored_file(request: Request, key: str, content_type: str, headers: Mapping[str, str]) -> Answer:
    """Call it from a `MEDIA` thread that holds no database connection, since a mount may hang."""
    etag = f'"{digest(key.encode())}"'  # A key's content never changes.
    headers = {**headers, "ETag": etag}
    if is_cached(request, etag):
        return Response(status_code=304, headers=headers)
    wants_part = request.method == "GET" and request.headers.get("if-range", etag) == etag
    part = parse_range(request.headers.get("range", "")) if wants_part else None
    headers |= {"Content-Type": content_type, "Accept-Ranges": "bytes"}
    if path := services().storage.path(key):
        with suppress(OSError):  # Storage knows whether the file is missing, or its volume.
            file = FileIO(path)
            size = os.fstat(file.fileno()).st_size
            return _File(size, part, headers, _from_disk(file, range(size)[part or slice(None)]), file.close)
    return STORE_READS.run(request, _relay, key, request.method, part, headers)


def from_memory(data: bytes, headers: Mapping[str, str], owner: object = None) -> Response:
    """For bytes that all share, so that a slow viewer holds none of its own. Their `owner` is kept alive."""
    return _File(len(data), None, headers, _slices(memoryview(data)), lambda: owner)


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def is_cached(request: Request, etag: str) -> bool:
    return etag in request.headers.get("if-none-match", "")


def parse_range(header: str) -> slice | None:
    """None for the whole file, which RFC 9110 allows as the answer to several ranges or a malformed one."""
    if not (match := RANGE.fullmatch(header)):
        return None
    first, last = (int(number) if number else None for number in match.groups())
    if first is None:
        return None if last is None else slice(-last, None) if last else slice(0, 0)
    if last is None:
        return slice(first, None)
    return slice(first, last + 1) if first <= last else None


def _relay(key: str, method: str, part: slice | None, headers: Mapping[str, str]) -> Response:
    """One request to the bucket, unless the range is counted from the file's end."""
    storage, wanted = services().storage, part or slice(0, None)
    if method == "GET" and wanted.start >= 0:
        reading = storage.read(key, wanted.start, wanted.stop)
    else:
        span = range(size := storage.size(key))[wanted]
        reading = storage.read(key, span.start) if method == "GET" else Reading(size)
    return _File(reading.size, part, headers, _relayed(reading), reading.close)


class _File(Response):
    """Starlette's `FileResponse` goes to a thread for every read, which takes over twice the CPU time, and
    reads ahead of the viewer, so that 2,000 stalled ones take over 400 MB.
    """

    def __init__(
        self,
        size: int,
        part: slice | None,
        headers: Mapping[str, str],
        chunks: Chunks,
        close: Callable[[], object],
    ) -> None:
        self.chunks, self.close = chunks, close
        span = range(size)[part or slice(None)]
        if part and not span:
            close()
            raise ApiError(Problem.RANGE_NOT_SATISFIABLE, headers={"Content-Range": f"bytes */{size}"})
        self.status_code = 206 if part else 200
        self.init_headers({**headers, "Content-Length": str(len(span))})
        if part:
            self.headers["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with closing(self):
            await send(
                {"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers}
            )
            if scope["method"] == "GET":
                await self._send_body(receive, send)
            await send({"type": "http.response.body", "body": b""})

    async def _send_body(self, receive: Receive, send: Send) -> None:
        # Sending to a viewer who has left fails silently, and an original may be many gigabytes.
        left = asyncio.create_task(_wait_for_disconnect(receive))
        try:
            async for chunk in self.chunks:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
                # This waits until the viewer has taken it, and only then is the next one read.
                await send({"type": "http.response.body", "body": b"", "more_body": True})
                if left.done():
                    return
        finally:
            left.cancel()


def _chunk_size() -> int:
    return next(size for most, size in CHUNK_BY_VIEWERS.items() if len(capacity.blocked) < most)


async def _from_disk(file: FileIO, span: range) -> Chunks:
    def read(reader: Callable[[int, int, int], bytes | bytearray]) -> bytes | bytearray:
        return reader(file.fileno(), min(_chunk_size(), len(span)), span.start)

    while span:
        if not (chunk := read(_from_page_cache) or await BODIES.finish(read, os.pread)):
            raise StorageError("A stored file became shorter while it was being sent.")
        yield chunk
        if span := span[len(chunk) :]:
            await asyncio.sleep(0)  # A quick viewer never makes `send` wait, and others need a turn.


async def _slices(data: memoryview) -> Chunks:
    while data:
        yield (chunk := data[: _chunk_size()])
        if data := data[len(chunk) :]:
            await asyncio.sleep(0)


async def _relayed(reading: Reading) -> Chunks:
    while reading.left:
        yield await BODIES.finish(lambda: reading.read(_chunk_size()))


def _from_page_cache(descriptor: int, count: int, offset: int) -> bytes | bytearray:
    """What Linux can give without waiting for the disk needs no trip to a thread."""
    if flag := getattr(os, "RWF_NOWAIT", 0):
        chunk = bytearray(count)
        with suppress(OSError):
            if os.preadv(descriptor, [chunk], offset, flag) == count:
                return chunk
    return b""


async def _wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
