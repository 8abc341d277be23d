"""Whether an upload may begin or go on: its size, the store, a slot, and room on the disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.filesize import decimal

from models.fields import now
from models.queue.trash import trash_totals
from models.uploads import Upload, admitting
from models.videos import KEPT, Video
from runtime.disk import spare_bytes
from runtime.services import services
from web.errors import ApiError, Problem
from web.tus import joining, protocol, slots

NOTHING_TO_REPLACE = "There is no such video to replace. It may be in the trash, or deleted."


def begin(length: int | None, metadata: str, sending: int | None, lifetime: float) -> Upload:
    """`sending` is the size of the request's own body, if that is known."""
    upload = Upload(length=length, metadata=metadata, expires_at=now() + timedelta(seconds=lifetime))
    upload.replaces = protocol.replaced_video_id(metadata)
    if upload.replaces and not Video.get_or_none(Video.id == upload.replaces, KEPT):
        raise ApiError(Problem.NOT_FOUND, NOTHING_TO_REPLACE)
    if not upload.replaces:
        upload.collection_id, upload.path = protocol.destination(metadata)
    if upload.collection_id:
        joining.require_room(upload.collection_id)
    require_fit(upload.length, sending or 0)
    services().storage.verify()
    with _admitted(upload, length or sending or 0):
        upload.save(force_insert=True)
    return upload


def resume(upload: Upload, length: int | None, sending: int | None) -> None:
    """`length` is one that the request declares."""
    lifetime = services().settings.upload_expiry
    if length is not None and (upload.length not in (None, length) or length < upload.received):
        raise ApiError(Problem.INVALID, "Upload-Length must not change, nor be less than what has arrived.")
    require_fit(upload.length if length is None else length, upload.received + (sending or 0))
    if upload.length is None and length is not None:
        with admitting(upload, slots.idle_seconds()) as others:
            require_room(length - upload.received, others)
            upload.record(lifetime, is_active=False, length=length)
    if not upload.is_complete:
        require_room(sending or 0, [])
        if upload.is_idle(slots.idle_seconds()):
            readmit(upload, lifetime)
        else:
            _take_slot(upload)


def readmit(upload: Upload, lifetime: float) -> None:
    """For one that has been idle, so that its slot and its room may have gone to others."""
    with _admitted(upload, upload.remaining):
        upload.record(lifetime)


def require_fit(length: int | None, end: int) -> None:
    """Refuse an upload that is too large, or bytes that would reach past its end."""
    limit = services().settings.max_upload_bytes
    if max(length or 0, 0 if length else end) > limit:
        message = f"The file is larger than this server's limit of {decimal(limit)} ({limit:,} bytes)."
        raise ApiError(Problem.TOO_LARGE, message, {"Tus-Max-Size": str(limit)})
    if length is not None and end > length:
        raise ApiError(Problem.TOO_LARGE, f"The request goes past the upload's length of {length:,} bytes.")


def require_room(size: int, others: list[Upload]) -> None:
    settings = services().settings
    if settings.s3_bucket:
        return
    promised = sum(other.remaining for other in others)
    room = spare_bytes(settings) - promised
    if size > room:
        beside = " beside the uploads under way" if promised else ""
        message = f"The server's disk has room for {decimal(max(room, 0))}{beside}, which is not enough."
        message += " Emptying the trash would make more." if trash_totals()[0] else ""
        raise ApiError(Problem.DISK_FULL, message)


@contextmanager
def _admitted(upload: Upload, size: int) -> Iterator[None]:
    """With a slot, and room for this many bytes, in the transaction that is to mark the upload as active."""
    has_slot = _take_slot(upload)
    try:
        with admitting(upload, slots.idle_seconds()) as others:
            # While Redis is away, the rows keep the limit.
            if not has_slot and len(others) >= services().settings.upload_slots:
                raise _no_slot()
            require_room(size, others)
            yield
    except BaseException:
        slots.free(upload.id)
        raise


def _take_slot(upload: Upload) -> bool:
    """False when Redis is away."""
    if (taken := slots.take(upload.id)) is False:
        raise _no_slot()
    return bool(taken)


def _no_slot() -> ApiError:
    return ApiError(Problem.NO_UPLOAD_SLOT, headers={"Retry-After": "5"})
