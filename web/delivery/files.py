"""Sending a file, with ranges and validators, from this machine's disk or relayed from a bucket."""

import asyncio
import hashlib
import logging
import os
import re
from collections.abc import Callable, Mapping
from contextlib import aclosing, closing, suppress
from io import FileIO
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from runtime.services import services
from storage.base import Reading, StorageError
from web.delivery import chunks
from web.errors import ApiError, Problem
from web.routing import Answer
from web.threads import STORE_READS

log = logging.getLogger(__name__)

RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})", re.IGNORECASE)


def stored_file(request: Request, key: str, content_type: str, headers: Mapping[str, str]) -> Answer:
    """Call it from a `MEDIA` thread that holds no database connection, since a mount may hang."""
    etag = f'"{digest(key.encode())}"'  # A key's content never changes.
    headers = {**headers, "ETag": etag}
    if response := _without_body(request, headers):
        return response
    part = _wanted_part(request, etag)
    headers |= {"Content-Type": content_type, "Accept-Ranges": "bytes"}
    if path := services().storage.path(key):
        with suppress(OSError):  # Storage knows whether the file is missing, or its volume.
            file = FileIO(path)
            size = os.fstat(file.fileno()).st_size
            return _File(
                size, part, headers, chunks.from_disk(file, range(size)[part or slice(None)]), file.close
            )
    return STORE_READS.run(request, _relay, key, request.method, part, headers)


def assembled_file(
    request: Request, size: int, read: Callable[[range], chunks.Chunks], headers: Mapping[str, str]
) -> Response:
    """One that is stored nowhere as a whole. The headers give its type and its `ETag`."""
    if response := _without_body(request, headers):
        return response
    part, headers = _wanted_part(request, headers["ETag"]), {**headers, "Accept-Ranges": "bytes"}
    return _File(size, part, headers, read(range(size)[part or slice(None)]), lambda: None)


def attachment(name: str) -> str:
    """A `Content-Disposition` under which browsers save a file by this name, or as near as they can."""
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"


def from_memory(data: bytes, headers: Mapping[str, str], owner: object = None) -> Response:
    """For bytes that all share, so that a slow viewer holds none of its own. Their `owner` is kept alive."""
    return _File(len(data), None, headers, chunks.slices(memoryview(data)), lambda: owner)


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def is_cached(request: Request, etag: str) -> bool:
    return etag in request.headers.get("if-none-match", "")


def _without_body(request: Request, headers: Mapping[str, str]) -> Response | None:
    """If the request's conditions call for that. Firefox resumes a download with `If-Match`."""
    etag, expected = headers["ETag"], request.headers.get("if-match", "*")
    if expected != "*" and etag not in expected:
        return Response(status_code=412)
    return Response(status_code=304, headers=headers) if is_cached(request, etag) else None


def _wanted_part(request: Request, etag: str) -> slice | None:
    wants_part = request.method == "GET" and request.headers.get("if-range", etag) == etag
    return parse_range(request.headers.get("range", "")) if wants_part else None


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
    return _File(reading.size, part, headers, chunks.relayed(reading), reading.close)


class _File(Response):
    """Starlette's `FileResponse` goes to a thread for every read, which takes over twice the CPU time, and
    reads ahead of the viewer, so that 2,000 stalled ones take over 400 MB.
    """

    def __init__(
        self,
        size: int,
        part: slice | None,
        headers: Mapping[str, str],
        body: chunks.Chunks,
        close: Callable[[], object],
    ) -> None:
        self.chunks, self.close = body, close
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
                try:
                    async with aclosing(self.chunks):
                        await self._send_body(receive, send)
                except StorageError as error:  # Its video may just have been deleted.
                    log.warning("A file was cut off while it was being sent: %s", error)
                    return  # The server then closes the connection, so the client knows.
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


async def _wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
