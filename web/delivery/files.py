"""Sending a file, with ranges and validators, from this machine's disk or relayed from a bucket."""

import asyncio
import hashlib
import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import suppress
from io import FileIO

from anyio import CapacityLimiter, to_thread
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from storage.base import Missing, Reading
from tasks.services import services
from web.errors import Problem, Refusal

MEDIA_TYPES = {
    "m3u8": "application/vnd.apple.mpegurl",
    "m4s": "video/mp4",
    "mp4": "video/mp4",
    "vtt": "text/vtt; charset=utf-8",
    "jpg": "image/jpeg",
    "webp": "image/webp",
}
CHUNK = 256 * 1024  # A slow viewer keeps up to two of these in memory.
RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})", re.IGNORECASE)

# Threads of their own, so that slow storage cannot starve pages and polls.
_readers = CapacityLimiter(32)


def media_type(name: str) -> str:
    return MEDIA_TYPES[name.rpartition(".")[2]]


def rendered(request: Request, text: str, content_type: str, cache_control: str) -> Response:
    headers = {"ETag": _etag(text), "Cache-Control": cache_control}
    if _is_cached(request, headers["ETag"]):
        return Response(status_code=304, headers=headers)
    return Response(text, headers=headers, media_type=content_type)


def stored_file(request: Request, key: str, content_type: str, headers: Mapping[str, str]) -> Response:
    """Call it from a thread. A key's content never changes, so the key alone makes a strong validator."""
    etag = _etag(key)
    headers = {**headers, "ETag": etag}
    if _is_cached(request, etag):
        return Response(status_code=304, headers=headers)
    wants_part = request.method == "GET" and request.headers.get("if-range", etag) == etag
    part = parse_range(request.headers.get("range", "")) if wants_part else None
    headers |= {"Content-Type": content_type, "Accept-Ranges": "bytes"}
    if path := services().storage.path(key):
        with suppress(OSError):  # Storage knows whether the file is missing, or its volume.
            return _Local(FileIO(path), part, headers)
    return _Relayed(key, part, headers)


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


class _File(Response):
    def __init__(self, part: slice | None, headers: Mapping[str, str]) -> None:
        self.part = part
        self.init_headers(headers)

    def span(self, size: int) -> range:
        """The bytes to send of a file of this size, to which the status and headers are set."""
        span = range(size)[self.part or slice(None)]
        if self.part and not span:
            raise Refusal(Problem.RANGE_NOT_SATISFIABLE, headers={"Content-Range": f"bytes */{size}"})
        self.status_code = 206 if self.part else 200
        self.headers["Content-Length"] = str(len(span))
        if self.part:
            self.headers["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
        return span

    async def pour(
        self, chunks: AsyncIterator[bytes | bytearray] | None, receive: Receive, send: Send
    ) -> None:
        await send({"type": "http.response.start", "status": self.status_code, "headers": self.raw_headers})
        if chunks:
            # Sending to a viewer who has left fails silently, and an original may be many gigabytes.
            left = asyncio.create_task(_departure(receive))
            try:
                async for chunk in chunks:
                    if left.done():
                        return
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
            finally:
                left.cancel()
        await send({"type": "http.response.body", "body": b""})


class _Local(_File):
    def __init__(self, file: FileIO, part: slice | None, headers: Mapping[str, str]) -> None:
        super().__init__(part, headers)
        self.file = file

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self.file:
            span = self.span(os.fstat(self.file.fileno()).st_size)
            await self.pour(self._chunks(span) if scope["method"] == "GET" else None, receive, send)

    async def _chunks(self, span: range) -> AsyncIterator[bytes | bytearray]:
        descriptor = self.file.fileno()
        for offset in span[::CHUNK]:
            count = min(CHUNK, span.stop - offset)
            if offset != span.start:
                await asyncio.sleep(0)  # A quick viewer never makes `send` wait, and others need a turn.
            yield _from_page_cache(descriptor, count, offset) or await to_thread.run_sync(
                os.pread, descriptor, count, offset, limiter=_readers
            )


class _Relayed(_File):
    def __init__(self, key: str, part: slice | None, headers: Mapping[str, str]) -> None:
        super().__init__(part, headers)
        self.key = key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            reading = await to_thread.run_sync(self._open, scope["method"], limiter=_readers)
        except Missing:
            raise Refusal(Problem.NOT_FOUND) from None
        if not reading:
            return await self.pour(None, receive, send)
        with reading:
            self.span(reading.size)
            return await self.pour(self._chunks(reading), receive, send)

    def _open(self, method: str) -> Reading | None:
        """One request to the bucket, unless the range is counted from the file's end."""
        storage, part = services().storage, self.part or slice(0, None)
        if method == "GET" and part.start >= 0 and part.stop != 0:
            return storage.read(self.key, part.start, part.stop)
        span = self.span(storage.size(self.key))
        return storage.read(self.key, span.start) if method == "GET" else None

    async def _chunks(self, reading: Reading) -> AsyncIterator[bytes]:
        while reading.left:
            yield await to_thread.run_sync(reading.read, CHUNK, limiter=_readers)


def _from_page_cache(descriptor: int, count: int, offset: int) -> bytearray | None:
    """What Linux can give without waiting for the disk needs no trip to a thread."""
    if flag := getattr(os, "RWF_NOWAIT", 0):
        chunk = bytearray(count)
        with suppress(OSError):
            if os.preadv(descriptor, [chunk], offset, flag) == count:
                return chunk
    return None


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _etag(text: str) -> str:
    return f'"{hashlib.blake2b(text.encode(), digest_size=12).hexdigest()}"'


def _is_cached(request: Request, etag: str) -> bool:
    return etag in request.headers.get("if-none-match", "")
