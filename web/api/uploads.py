"""Uploads that have not yet become videos."""

from datetime import datetime
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from models import uploads
from models.database import db
from models.sources import Source
from models.uploads import Upload
from models.videos import Video, Visibility
from runtime.disk_reserve import with_disk_reserve
from web.api.library.members import refusing_members
from web.api.operations import Id, Input, text
from web.auth.viewing import existing_collection
from web.errors import ApiError, Problem, or_404
from web.tus import completion, joining, protocol, slots
from web.views.records import from_row

NO_SUCH_UPLOAD = "There is no such unfinished upload. It has finished, expired or been cancelled."


class UploadQuery(Input, frozen=True):
    page: Annotated[int, Meta(ge=1, le=10**9)] = 1
    per_page: Annotated[int, Meta(ge=1, le=200)] = 50


class UploadChanges(Input, frozen=True):
    visibility: Visibility | UnsetType = UNSET
    collection: Annotated[Id, Meta(description="One to join. A video leaves none")] | UnsetType | None = UNSET
    path: Annotated[
        str,
        text(protocol.MAX_PATH),
        Meta(description="With `collection`: places it among its folder's videos"),
    ] = ""


class UploadRecord(Struct, frozen=True):
    id: str
    replaces: str | None  # A video's ID. The title and the visibility are then that video's.
    title: str
    filename: str
    visibility: Visibility
    collection_id: str | None
    length: int | None
    received: int
    is_idle: bool
    active_at: datetime
    expires_at: datetime


class Uploads(Struct, frozen=True):
    uploads: list[UploadRecord]
    total: int


def list_uploads(query: UploadQuery) -> Uploads:
    """A page of the unfinished uploads, most lately active first."""
    rows, total = uploads.receiving_page(query.page, query.per_page)
    return Uploads([_record(row) for row in rows], total)


def get_upload(upload_id: str) -> UploadRecord:
    """An unfinished upload. Unlike tus's HEAD, this does not interrupt it."""
    return _record(or_404(uploads.receiving(upload_id), NO_SUCH_UPLOAD))


def update_upload(upload_id: str, body: UploadChanges) -> None:
    """Set its video's first visibility or collection. If it has finished, its video is changed."""
    if body.visibility is UNSET and body.collection is UNSET:
        get_upload(upload_id)
    elif (upload := uploads.receiving(upload_id)) and upload.replaces:
        message = "A replacement has its video's visibility and collections. Change the video."
        raise ApiError(Problem.CONFLICT, message)
    with db.atomic():
        if body.collection is not UNSET:
            _set_collection(upload_id, body.collection, protocol.folder_path(body.path))
        if body.visibility is not UNSET and not uploads.set_visibility(upload_id, body.visibility):
            raise ApiError(Problem.NOT_FOUND, NO_SUCH_UPLOAD)


def cancel_upload(upload_id: str) -> None:
    """Remove an unfinished upload and its bytes. One that has finished is refused, and stays."""
    if with_disk_reserve(completion.cancel, upload_id):
        return
    if video := Video.get_or_none(Video.id == upload_id):
        message = (
            f"“{video.title}” has finished uploading, and is now a video. Delete it if it is not wanted."
        )
        raise ApiError(Problem.CONFLICT, message)
    if Source.get_or_none(Source.id == upload_id):
        message = "The replacement has finished uploading. If it is not wanted, cancel it on its video."
        raise ApiError(Problem.CONFLICT, message)
    raise ApiError(Problem.NOT_FOUND, NO_SUCH_UPLOAD)


def _set_collection(upload_id: str, collection_id: str | None, path: str | None) -> None:
    """Of the upload, or else of its video. In this order, so that a finish cannot slip between the two."""
    if uploads.set_collection(upload_id, collection_id, path):
        if collection_id:
            joining.require_room(collection_id)
        return
    or_404(Video.get_or_none(Video.id == upload_id), NO_SUCH_UPLOAD)
    if collection_id:
        with refusing_members():
            joining.join(existing_collection(collection_id).id, upload_id, path)


def _record(upload: Upload) -> UploadRecord:
    details = protocol.video_details(upload.metadata)
    replaced = Video.get_or_none(Video.id == upload.replaces) if upload.replaces else None
    visibility = replaced.visibility if replaced else upload.visibility
    return from_row(
        UploadRecord,
        upload,
        title=replaced.title if replaced else details["title"],
        filename=details["filename"],
        visibility=visibility or details["visibility"],
        is_idle=upload.is_idle(slots.idle_seconds()),
    )
