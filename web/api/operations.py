"""From a typed function to a route. The same types make the OpenAPI document, so the two cannot differ.

A function's parameters are those of its path, and any of `query` (a Struct), `body` (a Struct, or `bytes`
for a file), `request`, and `origin`, which goes in front of the paths in its answer.
"""

from collections.abc import Awaitable, Callable, Sequence
from itertools import groupby
from typing import Annotated, Any, TypeVar, get_origin, get_type_hints

import msgspec
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from runtime.services import services
from web.auth.identity import bearer_token
from web.errors import ApiError, Problem
from web.routing import MAX_BODY, Answer, Endpoint, body, route, runs_in
from web.threads import ADMIN, Threads

Shape = TypeVar("Shape")


class Input(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt field is refused: ignored, it could leave a video open that was meant to be private."""


class Operation(msgspec.Struct, frozen=True):
    method: str
    path: str
    function: Callable[..., Any]
    status: int = 200  # Unless the function returns nothing, which is 204.
    max_body: int = MAX_BODY
    threads: Threads = ADMIN

    @property
    def types(self) -> dict[str, Any]:
        """A function that sends a file returns an `Awaitable`, whatever that is of."""
        hints = get_type_hints(self.function)
        return {name: Awaitable if get_origin(hint) is Awaitable else hint for name, hint in hints.items()}


def text(max_length: int, min_length: int = 0) -> msgspec.Meta:
    """PostgreSQL cannot store NUL. The JSON decoder refuses lone surrogates by itself."""
    return msgspec.Meta(min_length=min_length, max_length=max_length, pattern=r"^[^\x00]*$")


Id = Annotated[str, text(100)]


def as_routes(operations: Sequence[Operation]) -> list[Route]:
    routes = []
    for path, group in groupby(operations, key=lambda operation: operation.path):
        own = list(group)
        endpoints: dict[str, Any] = {operation.method: _endpoint(operation) for operation in own}
        max_body = max(operation.max_body for operation in own)
        routes.append(route(path, max_body=max_body, **endpoints))
    return routes


def parse_query(request: Request, shape: type[Shape]) -> Shape:
    """An empty parameter counts as absent, as a form's blank field does."""
    given = {name: value for name, value in request.query_params.items() if value}
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise ApiError(Problem.INVALID, f"The query is not valid: {error}.") from None


def parse_body(request: Request, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(body(request) or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ApiError(Problem.INVALID, f"The body is not valid: {error}.") from None


def _endpoint(operation: Operation) -> Endpoint:
    types = operation.types

    def endpoint(request: Request) -> Answer:
        given = dict(request.path_params)
        if "request" in types:
            given["request"] = request
        if "origin" in types:  # A browser's cookie is good only at the address that it came by.
            given["origin"] = services().settings.public_url if bearer_token(request) else ""
        if "query" in types:
            given["query"] = parse_query(request, types["query"])
        if "body" in types:
            given["body"] = body(request) if types["body"] is bytes else parse_body(request, types["body"])
        result = operation.function(**given)
        if isinstance(result, Response | Awaitable):
            return result
        if result is None:
            return Response(status_code=204)
        return Response(msgspec.json.encode(result), operation.status, media_type="application/json")

    endpoint.__name__ = operation.function.__name__
    return runs_in(operation.threads, endpoint)
