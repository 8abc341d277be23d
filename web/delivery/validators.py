"""ETags."""

import hashlib

from starlette.requests import Request


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()


def is_cached(request: Request, etag: str) -> bool:
    return etag in request.headers.get("if-none-match", "")
