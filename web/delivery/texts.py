"""Sending a playlist or WebVTT: compressed if the client takes that, and not at all if it has it."""

import gzip
import re
from functools import cached_property

from starlette.requests import Request
from starlette.responses import Response

from web.delivery.files import digest, from_memory, is_cached

GZIP = re.compile(r"gzip(?! *; *q=0(?!\.0*[1-9]))", re.IGNORECASE)  # A weight of 0 refuses it.


class Text:
    """One that is kept `is_shared`: all who ask for it get the same bytes, compressed once."""

    def __init__(self, text: str, *, is_shared: bool = False) -> None:
        self.is_shared = is_shared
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
    data, headers["Content-Type"] = text.gzipped if is_gzipped else text.plain, content_type
    return from_memory(data, headers, owner=text) if text.is_shared else Response(data, headers=headers)


def takes_gzip(request: Request) -> bool:
    return bool(GZIP.search(request.headers.get("accept-encoding", "")))
