"""tus in the OpenAPI document. It speaks in headers, so no types can describe it."""

from typing import Any

from web.tus import protocol

BYTES = {"type": "integer", "format": "int64", "minimum": 0}
TEXT = {"type": "string"}

HEADERS = {
    "Tus-Resumable": ({"type": "string", "enum": [protocol.VERSION]}, "The protocol's version"),
    "Tus-Version": (TEXT, "The versions on offer"),
    "Tus-Extension": (TEXT, "The extensions on offer"),
    "Tus-Checksum-Algorithm": (TEXT, "What Upload-Checksum may use"),
    "Tus-Max-Size": (BYTES, "The size of the largest file"),
    "Location": (TEXT, "The upload's path. Its last part becomes the ID of the source, and of a new video"),
    "Upload-Length": (BYTES, "The size of the whole file"),
    "Upload-Defer-Length": ({"type": "integer", "enum": [1]}, "In place of a length that is not known yet"),
    "Upload-Offset": (BYTES, "How many bytes the server has"),
    "Upload-Expires": (TEXT, "When an unfinished upload is removed, unless it goes on"),
    "Upload-Checksum": (TEXT, f"One of {', '.join(protocol.ALGORITHMS)}, and the body's digest in Base64"),
    "Upload-Metadata": (
        TEXT,
        "Keys, with values in Base64: filename, title, description, visibility, import_key, collection, path "
        "and replaces",
    ),
}
REQUIRED = ("Tus-Resumable", "Upload-Offset")
CONTENT = {protocol.CONTENT_TYPE: {"schema": {"type": "string", "format": "binary"}}}


def upload_paths(refused: dict[str, Any]) -> dict[str, Any]:
    def operation(name: str, summary: str, takes: str, status: int, gives: str) -> dict[str, Any]:
        parameters = [
            {"name": header, "in": "header", "required": header in REQUIRED, **_header(header)}
            for header in takes.split()
        ]
        done = {"description": "Done", "headers": {header: _header(header) for header in gives.split()}}
        responses = {str(status): done, "default": refused}
        return {"operationId": name, "summary": summary, "parameters": parameters, "responses": responses}

    create = operation(
        "tus_create",
        "Begin an upload, and with a body also send its first bytes.",
        "Tus-Resumable Upload-Length Upload-Defer-Length Upload-Metadata Upload-Checksum",
        201,
        "Location Upload-Offset Upload-Expires",
    )
    offer = operation(
        "tus_options",
        "What this server's tus can do.",
        "",
        204,
        "Tus-Version Tus-Extension Tus-Checksum-Algorithm Tus-Max-Size",
    )
    describe = operation(
        "tus_head",
        "Where to go on from.",
        "Tus-Resumable",
        200,
        "Upload-Offset Upload-Length Upload-Defer-Length Upload-Metadata Upload-Expires",
    )
    append = operation(
        "tus_append",
        "Send more bytes. With the last of them, the upload becomes a video.",
        "Tus-Resumable Upload-Offset Upload-Length Upload-Checksum",
        204,
        "Upload-Offset Upload-Expires",
    )
    terminate = operation(
        "tus_terminate", "End an upload. A finished one's video stays.", "Tus-Resumable", 204, ""
    )
    return {
        "/uploads": {
            "post": create | {"requestBody": {"content": CONTENT}},
            "options": offer | {"security": []},
        },
        "/uploads/{id}": {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": TEXT}],
            "head": describe,
            "patch": append | {"requestBody": {"required": True, "content": CONTENT}},
            "delete": terminate,
        },
    }


def _header(name: str) -> dict[str, Any]:
    schema, description = HEADERS[name]
    return {"schema": schema, "description": description}
