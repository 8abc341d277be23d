"""`allowed_origins`: the other sites that may frame a video and read its streams. Browsers enforce it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fnmatch import fnmatchcase

import httpx
from starlette.requests import Request

from web.errors import ApiError, Problem
from web.headers import ANYWHERE, ROUTE_HEADERS, is_limited
from web.proxy import origin

MAX_ORIGINS = 20  # They go in a header, and by default nginx takes 4 KiB for a response's whole head.
# All that a content security policy can name.
ORIGIN = re.compile(r"https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]{1,5})?")


def as_origins(texts: Sequence[str]) -> list[str]:
    """As browsers write them, from what people type or paste."""
    return list(dict.fromkeys(_as_origin(text.strip()) for text in texts if text.strip()))


def limit_readers(request: Request, allowed: Sequence[str]) -> None:
    """Narrow the answer's CORS headers, which allow any origin, whatever that answer turns out to be."""
    if is_limited(allowed):
        asking = request.headers.get("origin", "")
        is_allowed = any(fnmatchcase(asking, each) for each in allowed)
        # One is always named, since a cache that revalidates would otherwise keep its earlier wildcard.
        named = asking if is_allowed else origin(request)
        narrower = [(b"access-control-allow-origin", named.encode("latin-1")), (b"vary", b"Origin")]
        request.scope[ROUTE_HEADERS] = [*request.scope[ROUTE_HEADERS], *narrower]


def _as_origin(text: str) -> str:
    if text == ANYWHERE:
        return text
    scheme, _, rest = text.lower().rpartition("://")
    wildcard = "*." if rest.startswith("*.") else ""
    with suppress(httpx.InvalidURL, UnicodeError):
        usual = "http" if rest.startswith(("localhost", "127.")) else "https"
        url = httpx.URL(f"{scheme or usual}://{rest.removeprefix(wildcard)}")
        written = f"{url.scheme}://{wildcard}{url.netloc.decode()}"
        if ORIGIN.fullmatch(written) and not url.userinfo and (url.port or 0) < 2**16:
            if url.raw_path == b"/":
                return written
            cause = f"“{text}” names a page, and browsers can limit only to a whole site."
            raise ApiError(Problem.INVALID, f"{cause} Give {written}.")
    example = "Give one such as https://example.com or https://*.example.com."
    raise ApiError(Problem.INVALID, f"“{text}” is not a site's address. {example}")
