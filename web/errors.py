"""Every way in which a request is refused, and the one shape that a refusal has."""

import logging
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any, TypeVar
from urllib.parse import urlencode

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response

from runtime.services import OUTAGES
from storage.base import Missing, StorageError
from web.monitor import monitor

log = logging.getLogger(__name__)

Found = TypeVar("Found")

SIGN_IN_PATH = "/login"


class Problem(Enum):
    """A status and a usual message. The name, in lower case, is the code that programs see."""

    INVALID = 400, "The request is not valid."
    UNAUTHORIZED = 401, "Sign in, or send an API token as `Authorization: Bearer TOKEN`."
    WRONG_PASSWORD = 403, "That password is not right."
    PASSWORD_REQUIRED = 403, "This needs a password."
    CROSS_SITE = 403, "A request from another site may not use your sign-in."
    LINK_EXPIRED = 403, "This link has expired."
    NOT_FOUND = 404, "There is nothing at this address."
    METHOD_NOT_ALLOWED = 405, "This address does not take that method."
    TIMED_OUT = 408, "The request stopped arriving."
    CONFLICT = 409, "That cannot be done in the present state."
    UNSUPPORTED_VERSION = 412, "This server speaks tus 1.0.0. Send `Tus-Resumable: 1.0.0`."
    TOO_LARGE = 413, "The request's body is too large."
    WRONG_CONTENT_TYPE = 415, "An upload's bytes need `Content-Type: application/offset+octet-stream`."
    RANGE_NOT_SATISFIABLE = 416, "The range lies beyond the end of the file."
    UNREADABLE_FILE = 422, "The file cannot be read."
    LOCKED = 423, "The upload cannot be looked at just now. Try again shortly."
    THROTTLED = 429, "Too many wrong passwords. Try again later."
    HEAD_TOO_LARGE = 431, "The request's address and headers are over the limit of 64 KiB or 100 fields."
    CHECKSUM_MISMATCH = 460, "The bytes that arrived do not match `Upload-Checksum`. None of them were kept."
    INTERNAL = 500, "Something went wrong on the server. Its log has the details."
    NOT_IMPLEMENTED = 501, "This server does not offer that."
    UNAVAILABLE = 503, "A service that this server needs is away. Try again shortly."
    OVERLOADED = 503, "The server is too busy just now. Try again shortly."
    NOT_ENCODED = 503, "That part of the video is not encoded yet. Try again shortly."
    NO_UPLOAD_SLOT = 503, "Too many uploads are under way. Try again shortly."
    DISK_FULL = 507, "The server's disk is full."

    def __init__(self, status: int, message: str) -> None:
        self.status = status
        self.message = message


class ApiError(Exception):
    """Raise it anywhere in an endpoint. The message is shown to whoever asked."""

    def __init__(self, problem: Problem, message: str = "", headers: Mapping[str, str] | None = None) -> None:
        self.problem = problem
        self.message = message or problem.message
        self.headers = dict(headers or {})


def or_404(found: Found | None, message: str = "") -> Found:
    """What a look-up found, or how many rows a change did."""
    if not found:
        raise ApiError(Problem.NOT_FOUND, message)
    return found


class Error(msgspec.Struct, frozen=True):
    code: str
    message: str


class ErrorBody(msgspec.Struct, frozen=True):
    error: Error


def error_body(problem: Problem, message: str) -> bytes:
    return msgspec.json.encode(ErrorBody(Error(problem.name.lower(), message)))


ErrorPage = Callable[[Request, Problem, str], Response]


def error_handlers(error_page: ErrorPage) -> dict[Any, Any]:
    """Starlette's table of handlers. `error_page` runs on the event loop, and perhaps with no database."""

    async def respond(request: Request, error: Exception) -> Response:
        if isinstance(error, StorageError) and request.method not in ("GET", "HEAD"):
            monitor.storage.suspect(error)
        refusal = _as_api_error(error)
        problem = refusal.problem
        if problem.status >= 500 and request.method == "HEAD" and request.url.path.startswith("/uploads/"):
            problem = Problem.LOCKED  # On any other refusal, tus-js-client starts again from byte 0.
        if not _wants_page(request):
            body = error_body(problem, refusal.message)
            return Response(body, problem.status, refusal.headers, "application/json")
        if problem is Problem.UNAUTHORIZED:
            here = f"{request.url.path}?{request.url.query}".removesuffix("?")
            back = f"?{urlencode({'next': here})}" if request.method == "GET" else ""
            return RedirectResponse(SIGN_IN_PATH + back, 303)
        page = error_page(request, problem, refusal.message)
        page.headers.update(refusal.headers)
        return page

    return dict.fromkeys(
        (ApiError, HTTPException, ClientDisconnect, StorageError, *OUTAGES, Exception), respond
    )


def _as_api_error(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, HTTPException):
        problem = next((problem for problem in Problem if problem.status == error.status_code), None)
        return ApiError(problem or Problem.INVALID, headers=error.headers)
    if isinstance(error, ClientDisconnect):
        return ApiError(Problem.TIMED_OUT)
    if isinstance(error, Missing):
        return ApiError(Problem.NOT_FOUND)
    if isinstance(error, (StorageError, *OUTAGES)):
        log.warning("A request met an outage: %s", str(error).strip().partition("\n")[0])
        return ApiError(Problem.UNAVAILABLE, headers={"Retry-After": "5"})
    return ApiError(Problem.INTERNAL)


def _wants_page(request: Request) -> bool:
    is_for_programs = request.scope["path"].startswith(("/api/", "/uploads"))
    return "text/html" in request.headers.get("accept", "") and not is_for_programs
