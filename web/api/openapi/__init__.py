"""The OpenAPI document, made from the operations' types and docstrings."""

import inspect
import re
from collections.abc import Awaitable, Sequence
from importlib.metadata import version
from types import NoneType
from typing import Any, get_args

import msgspec

from models.webhooks import Event, EventType
from web.api.openapi.uploads import upload_paths
from web.api.operations import Operation
from web.auth.identity import SIGN_IN_COOKIE
from web.errors import ErrorBody
from web.statistics.export import CsvResponse

FILE: dict[str, Any] = {"application/octet-stream": {}}
CSV = {CsvResponse.media_type: {"schema": {"type": "string"}}}
NOT_JSON = {bytes: FILE, Awaitable: FILE, CsvResponse: CSV}


def document(operations: Sequence[Operation]) -> dict[str, Any]:
    used = (o.types.get(role) for o in operations for role in ("query", "body", "return"))
    shapes = list(
        dict.fromkeys([ErrorBody, Event, *(t for t in used if t not in (None, NoneType, *NOT_JSON))])
    )
    references, components = msgspec.json.schema_components(
        shapes, ref_template="#/components/schemas/{name}"
    )
    content = {
        shape: {"application/json": {"schema": reference}}
        for shape, reference in zip(shapes, references, strict=True)
    } | NOT_JSON

    refused = {"description": "Refused", "content": content[ErrorBody]}
    paths = upload_paths(refused)
    for operation in operations:
        described = _describe(operation, content, components)
        described["responses"]["default"] = refused
        paths.setdefault(operation.path, {})[operation.method] = described
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Onereel",
            "version": version("onereel"),
            "description": "Videos are uploaded by tus 1.0 at /uploads. The upload's ID becomes the video's.",
        },
        "security": [{"token": []}, {"cookie": []}],
        "paths": paths,
        "webhooks": {name: {"post": _webhook(content[Event])} for name in get_args(EventType)},
        "components": {
            "schemas": components,
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "cookie": {"type": "apiKey", "in": "cookie", "name": SIGN_IN_COOKIE},
            },
        },
    }


def _webhook(content: dict[str, Any]) -> dict[str, Any]:
    return {
        "summary": "Sent to every endpoint, and signed by the Standard Webhooks scheme.",
        "security": [],
        "parameters": [
            {"name": f"webhook-{name}", "in": "header", "required": True, "schema": {"type": "string"}}
            for name in ("id", "timestamp", "signature")
        ],
        "requestBody": {"required": True, "content": content},
        "responses": {
            "2XX": {"description": "Taken"},
            "410": {"description": "Disables the endpoint"},
            "default": {"description": "Sent again later, and not before any Retry-After"},
        },
    }


def _describe(operation: Operation, content: dict[Any, Any], components: dict[str, Any]) -> dict[str, Any]:
    types = operation.types
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"{(\w+)}", operation.path)
    ]
    if "query" in types:
        query = components[types["query"].__name__]
        parameters += [
            {"name": name, "in": "query", "required": name in query["required"], "schema": schema}
            for name, schema in query["properties"].items()
        ]
    if types["return"] is NoneType:
        success: dict[str, Any] = {"204": {"description": "Done"}}
    else:
        success = {str(operation.status): {"description": "Done", "content": content[types["return"]]}}
    described: dict[str, Any] = {
        "operationId": operation.function.__name__,
        "summary": inspect.getdoc(operation.function),
        "parameters": parameters,
        "responses": success,
    }
    if "body" in types:
        described["requestBody"] = {"required": True, "content": content[types["body"]]}
    return described
