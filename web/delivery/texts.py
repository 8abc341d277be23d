"""Sending a playlist or WebVTT: compressed if the client takes that, and not at all if it has it."""

import gzip
import hashlib
from functools import cached_property

from starlette.requests import Request
from starlette.responses import Response


class Text:
    """Keep one, and all who ask for it share its bytes and the work of compressing them."""

    def __init__(self, text: str) -> None:
        self.plain = text.encode()
        self.digest = digest(self.plain)

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.plain, compresslevel=4, mtime=0)


def text_file(request: Request, text: Text, content_type: str, cache_control: str) -> Response:
    """Call it from a thread."""
    is_gzipped = takes_gzip(request)
    headers = {
        "ETag": f'"{text.digest}{"-gzip" if is_gzipped else ""}"',
        "Cache-Control": cache_control,
        "Vary": "Accept-Encoding",
    }
    if is_cached(request, headers["ETag"]):
        return Response(status_code=304, headers=headers)
    if is_gzipped:
        headers["Content-Encoding"] = "gzip"
    return Response(text.gzipped if is_gzipped else text.plain, headers=headers, media_type=content_type)


def takes_gzip(request: Request) -> bool:
    return "gzip" in request.headers.get("accept-encoding", "")


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def is_cached(request: Request, etag: str) -> bool:
    return etag in request.headers.get("if-none-match", "")
