"""The requests of the protocol."""

from contextlib import suppress
from email.utils import format_datetime
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from models.database import DATABASE_AWAY
from models.uploads import State, Upload
from runtime.services import services
from storage.base import StorageError
from web.errors import ApiError, Problem
from web.routing import public, route
from web.threads import in_database
from web.tus import admission, completion, protocol
from web.tus.locks import UploadLock, lock_upload
from web.tus.transfer import transfer
from web.tus.writer import BodyWriter

UNANNOUNCED_SECONDS = 30


@public
async def describe_server(request: Request) -> Response:
    capabilities = {
        "Tus-Version": protocol.VERSION,
        "Tus-Extension": protocol.EXTENSIONS,
        "Tus-Checksum-Algorithm": ",".join(protocol.ALGORITHMS),
        "Tus-Max-Size": str(services().settings.max_upload_bytes),
    }
    return Response(status_code=204, headers=capabilities)


async def create_upload(request: Request) -> Response:
    headers = request.headers
    protocol.require_version(headers)
    protocol.refuse_concatenation(headers)
    length, checksum = protocol.length_at_creation(headers), protocol.checksum(headers)
    metadata = headers.get("Upload-Metadata", "")
    protocol.video_details(metadata)  # Refuses now what could not become a video later.
    sending = protocol.number(headers, "Content-Length")
    if sending and not protocol.has_upload_type(headers):
        raise ApiError(Problem.WRONG_CONTENT_TYPE)

    if protocol.has_upload_type(headers):
        # Nobody can resume an upload whose address was never sent, so it must not outlast this request.
        upload = await in_database(admission.begin, length, metadata, sending, UNANNOUNCED_SECONDS)
        try:
            await transfer(request, BodyWriter(upload, checksum, UNANNOUNCED_SECONDS), UploadLock())
        except Exception:
            with suppress(*DATABASE_AWAY):
                await in_database(completion.terminate, upload)
            raise
    else:
        upload = await in_database(admission.begin, length, metadata, sending, _lifetime())
    # If the answer were a refusal, the client would send the file again, and maintenance would queue both.
    with suppress(StorageError, *DATABASE_AWAY):
        await _finish(upload)
    # Relative, and so right behind any proxy.
    return Response(status_code=201, headers={"Location": f"/uploads/{upload.id}", **_progress(upload)})


async def describe_upload(request: Request) -> Response:
    protocol.require_version(request.headers)
    async with lock_upload(request.path_params["id"]) as (upload, _):
        # A client that sees every byte reports success, so by then the video must exist.
        await _finish(upload)
    headers = _progress(upload)
    headers |= (
        {"Upload-Defer-Length": "1"} if upload.length is None else {"Upload-Length": str(upload.length)}
    )
    if echo := protocol.metadata_echo(upload.metadata):
        headers["Upload-Metadata"] = echo
    return Response(headers=headers)


async def append_to_upload(request: Request) -> Response:
    headers = request.headers
    protocol.require_version(headers)
    if not protocol.has_upload_type(headers):
        raise ApiError(Problem.WRONG_CONTENT_TYPE)
    if (offset := protocol.number(headers, "Upload-Offset")) is None:
        raise ApiError(Problem.INVALID, "Upload-Offset is missing.")
    length, sending = protocol.number(headers, "Upload-Length"), protocol.number(headers, "Content-Length")
    checksum = protocol.checksum(headers)

    async with lock_upload(request.path_params["id"]) as (upload, lock):
        _require_offset(upload, offset)
        await in_database(admission.resume, upload, length, sending)
        if not upload.is_complete:
            await transfer(request, BodyWriter(upload, checksum, _lifetime()), lock)
        offset = upload.received
        await _finish(upload)
        _require_offset(upload, offset)
    return Response(status_code=204, headers=_progress(upload))


async def terminate_upload(request: Request) -> Response:
    """Of a finished upload, this ends only the upload. Its video stays."""
    protocol.require_version(request.headers)
    async with lock_upload(request.path_params["id"]) as (upload, _):
        await _finish(upload)
        await in_database(completion.terminate, upload)
    return Response(status_code=204)


async def override_method(request: Request) -> Response:
    """For clients and proxies that cannot send PATCH or DELETE."""
    endpoint = BY_METHOD.get(request.headers.get("X-HTTP-Method-Override", "").lower())
    if not endpoint:
        raise ApiError(Problem.METHOD_NOT_ALLOWED, headers={"Allow": ", ".join(BY_METHOD).upper()})
    response: Response = await endpoint(request)
    return response


async def _finish(upload: Upload) -> None:
    await in_database(completion.finish, upload)
    if upload.state == State.TERMINATED:
        raise ApiError(Problem.NOT_FOUND, admission.NOTHING_TO_REPLACE)


def _lifetime() -> float:
    return services().settings.upload_expiry


def _require_offset(upload: Upload, offset: int) -> None:
    if offset != upload.received:
        message = f"The upload has {upload.received:,} bytes, so it cannot go on from {offset:,}."
        raise ApiError(Problem.CONFLICT, message, _progress(upload))


def _progress(upload: Upload) -> dict[str, str]:
    headers = {"Upload-Offset": str(upload.received)}
    if upload.state == State.RECEIVING:
        headers["Upload-Expires"] = format_datetime(upload.expires_at, usegmt=True)
    return headers


BY_METHOD: dict[str, Any] = {
    "head": describe_upload,
    "patch": append_to_upload,
    "delete": terminate_upload,
    "options": describe_server,
}
_route = partial(route, headers={"Tus-Resumable": protocol.VERSION})

routes = [
    # Many clients are set up with the slash, and a redirect would lose their first body.
    *(_route(path, post=create_upload, options=describe_server) for path in ("/uploads", "/uploads/")),
    _route("/uploads/{id}", post=override_method, **BY_METHOD),
]
