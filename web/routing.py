"""Routes. Each needs the admin's cookie or a token, unless its endpoint is marked `@public`."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar
from urllib.parse import parse_qsl

from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request, empty_send
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from web.auth.identity import refuse_forgery, require_manager
from web.errors import ApiError, Problem
from web.headers import ROUTE_HEADERS
from web.threads import ADMIN, PAGES, Threads, connected

Answer = Response | Awaitable["Answer"]
Endpoint = Callable[[Request], Answer]
AnyEndpoint = TypeVar("AnyEndpoint", bound=Endpoint)

MAX_BODY = 128 * 1024
MAX_FORM = 16 * 1024  # Anyone may send one, and stall in it.
BODY_TIMEOUT = 30  # Seconds of silence, after which a body is given up.

_public: set[Endpoint] = set()
_cross_site: set[Endpoint] = set()
_threads: dict[Endpoint, Threads] = {}


def public(endpoint: AnyEndpoint) -> AnyEndpoint:
    """Opt out of sign-in."""
    _public.add(endpoint)
    return endpoint


def cross_site(endpoint: AnyEndpoint) -> AnyEndpoint:
    """Let any site's page post to it, as an embed must. It may grant nothing on the strength of a cookie."""
    _cross_site.add(endpoint)
    return endpoint


def runs_in(threads: Threads, endpoint: AnyEndpoint) -> AnyEndpoint:
    """In place of the admin's threads, or the public pages'."""
    _threads[endpoint] = threads
    return endpoint


def route(
    path: str,
    *,
    max_body: int = MAX_BODY,
    headers: Mapping[str, str] | None = None,
    **endpoints: Endpoint,
) -> Route:
    """`route("/things", get=list_things, post=add_thing)`. HEAD falls back on `get`.

    A plain function runs in a thread, with a database connection and the request's `body`, which may be
    `max_body` bytes long. If it needs the store, it returns a coroutine that goes on without either, or else
    `runs_in` `STORE_WRITES`. An endpoint that is itself a coroutine reads its own body. `headers` go on
    every response, refusals too.
    """
    by_method = {method.upper(): endpoint for method, endpoint in endpoints.items()}
    fixed = [(name.lower().encode(), value.encode()) for name, value in (headers or {}).items()]

    async def dispatch(request: Request) -> Response:
        request.scope[ROUTE_HEADERS] = fixed
        if "\0" in request.scope["path"]:  # PostgreSQL cannot even look for it.
            raise ApiError(Problem.NOT_FOUND)
        endpoint = by_method.get(request.method) or by_method["GET"]
        if endpoint not in _cross_site:
            refuse_forgery(request)
        return await _call(endpoint, request, max_body)

    return Route(path, dispatch, methods=by_method, name=next(iter(endpoints.values())).__name__)


async def read_body(request: Request, limit: int) -> None:
    """Starlette's limit goes around the reading alone. Around a route, it would answer in plain text."""

    async def read(scope: Scope, receive: Receive, _: Send) -> None:
        request.state.body = bytearray()  # A list of a slow sender's tiny chunks would take far more.
        try:
            async for chunk in Request(scope, lambda: asyncio.wait_for(receive(), BODY_TIMEOUT)).stream():
                request.state.body += chunk
        except TimeoutError:
            raise ApiError(Problem.TIMED_OUT) from None
        except HTTPException:
            message = f"The request's body is over the limit of {limit // 1024:,} KiB."
            raise ApiError(Problem.TOO_LARGE, message) from None

    await RequestBodyLimitMiddleware(read, limit)(request.scope, request.receive, empty_send)


async def read_form(request: Request) -> dict[str, str]:
    await read_body(request, MAX_FORM)
    return dict(parse_qsl(body(request).decode(errors="replace").replace("%00", "").replace("\0", "")))


def body(request: Request) -> bytes:
    """What `read_body` read, as it has for every plain function that answers a POST, PUT or PATCH."""
    return bytes(request.state.body)


async def _call(endpoint: Endpoint, request: Request, max_body: int) -> Response:
    is_guarded = endpoint not in _public
    is_async = inspect.iscoroutinefunction(endpoint)
    has_body = request.method in ("POST", "PUT", "PATCH")

    def guarded() -> Answer:
        if is_guarded and not has_body:  # One trip to a thread serves both.
            require_manager(request)
        return endpoint(request)

    if is_guarded and (is_async or has_body):  # Before any of a stranger's body is read.
        await ADMIN.run(request, connected, require_manager, request)
    if has_body and not is_async:
        await read_body(request, max_body)
    threads = _threads.get(endpoint, ADMIN if is_guarded else PAGES)
    response = endpoint(request) if is_async else await threads.run(request, connected, guarded)
    while not isinstance(response, Response):
        response = await response
    return response
