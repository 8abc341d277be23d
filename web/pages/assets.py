"""The files in static/, served from memory under an address that changes whenever any of them does."""

import gzip
import hashlib
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from web.delivery.files import from_memory
from web.delivery.texts import takes_gzip
from web.errors import ApiError, Problem
from web.headers import ANY_ORIGIN
from web.routing import public, route
from web.threads import ASSETS

FOLDER = Path(__file__).parents[2] / "static"
SCRIPT, STYLES = "text/javascript; charset=utf-8", "text/css; charset=utf-8"
FOR_EVER = "public, max-age=31536000, immutable"
TYPES = {".css": STYLES, ".js": SCRIPT, ".mjs": SCRIPT, ".svg": "image/svg+xml", ".woff2": "font/woff2"}

FILES = {
    path.relative_to(FOLDER).as_posix(): path.read_bytes()
    for path in sorted(FOLDER.rglob("*"))
    if path.suffix in TYPES and path.is_file()
}
# One version for all, as a folder, so that modules and style sheets can name each other by relative paths.
VERSION = hashlib.sha256(b"\0".join(name.encode() + data for name, data in FILES.items())).hexdigest()[:12]


def static_url(name: str) -> str:
    if name not in FILES:
        raise LookupError(f"There is no static file {name}.")
    return f"/static/{VERSION}/{name}"


@public
async def static_file(request: Request) -> Response:
    """In a queue like any other, or a crowd's downloads would all begin in one round of the event loop."""
    return await ASSETS.run(request, _answer, request)


def _answer(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in FILES:
        raise ApiError(Problem.NOT_FOUND)
    headers = {"Content-Type": TYPES[Path(name).suffix], "Vary": "Accept-Encoding"}
    # A page from the other side of a deploy still gets a file, but no cache may keep it under that version.
    if request.path_params["version"] == VERSION:
        headers["Cache-Control"] = FOR_EVER
    content = FILES[name]
    if takes_gzip(request) and not name.endswith(".woff2"):
        content = _compressed(name)
        headers["Content-Encoding"] = "gzip"
    return from_memory(content, headers)


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(FILES[name], compresslevel=6, mtime=0)


routes = [route("/static/{version}/{name:path}", get=static_file, headers=ANY_ORIGIN)]
