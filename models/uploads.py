"""Uploads, and every change of their state. The row is the truth about how many bytes have arrived."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from enum import StrEnum
from secrets import token_hex
from typing import Any, Self

from peewee import BigIntegerField, TextField, fn

from models.database import Table, db, is_sqlite, paged
from models.discards import discard
from models.fields import UtcDateTime, new_id, now
from models.library.edits import edit
from models.queue import replacing
from models.sources import Source
from models.videos import KEPT, Video, video_prefix

ADMISSION_LOCK = int.from_bytes(b"uploads")
# A request that was still writing when its upload ended has stopped by then, so nothing more can appear.
SETTLING = timedelta(minutes=2)


class State(StrEnum):
    RECEIVING = "receiving"
    FINISHED = "finished"
    TERMINATED = "terminated"


class Upload(Table):
    id = TextField(primary_key=True, default=new_id)  # It becomes the source's, and a new video's.
    replaces = TextField(null=True)  # The video that it is the next source of, in place of making one.
    state = TextField(default=State.RECEIVING)
    metadata = TextField(default="")  # The header, as it was sent.
    visibility = TextField(null=True)  # Chosen later, in place of the metadata's.
    collection_id = TextField(null=True)  # The one that its video is to join, if that is still there.
    path = TextField(null=True)  # From the folder that it came in, which places it in the collection.
    length = BigIntegerField(null=True)  # Unknown while it is deferred.
    received = BigIntegerField(default=0)
    pieces = TextField(default="")  # With `received`, storage's checkpoint.
    holder = TextField(default=lambda: token_hex(8))  # The one request that may add bytes.
    active_at = UtcDateTime[datetime](default=now)  # When it was last admitted, or last got a byte.
    expires_at = UtcDateTime[datetime]()  # When its pieces, and then the row, are removed.

    @property
    def video_id(self) -> str:
        return self.replaces or self.id

    @property
    def key(self) -> str:
        return video_prefix(self.video_id) + (f"original-{self.id}" if self.replaces else "original")

    @property
    def is_complete(self) -> bool:
        return self.received == self.length

    @property
    def remaining(self) -> int:
        return (self.length or self.received) - self.received

    @classmethod
    def take(cls, upload_id: str) -> Self | None:
        """The upload as a client may see it. Whichever request held it can add nothing from now on."""
        with db.atomic():
            cls.update(holder=token_hex(8)).where(cls.id == upload_id, RECEIVING).execute()
            upload = cls.get_or_none(cls.id == upload_id)
        if upload and upload.state == State.RECEIVING:
            return upload if upload.is_complete or upload.expires_at > now() else None
        # A client that saw every byte there would report success, with a link that opens nothing.
        is_kept = fn.EXISTS(Video.select(Video.id).where(Video.id == Source.video_id, KEPT))
        source = Source.get_or_none(Source.id == upload_id, is_kept)
        if not source or (upload and upload.state == State.TERMINATED):
            return None
        # A finished upload lasts as long as its source, which is longer than its row.
        return upload or cls(id=source.id, state=State.FINISHED, length=source.size, received=source.size)

    def is_idle(self, seconds: float) -> bool:
        return self.active_at <= now() - timedelta(seconds=seconds)

    def is_held(self) -> bool:
        return Upload.select().where(self._is_held()).exists()

    def record(self, lifetime: float, *, is_active: bool = True, **columns: Any) -> bool:
        """Note progress, and so put off expiry. False if the upload has ended or has another holder."""
        columns["expires_at"] = now() + timedelta(seconds=lifetime)
        if is_active:
            columns["active_at"] = now()
        if not Upload.update(**columns).where(self._is_held()).execute():
            return False
        for name, value in columns.items():
            setattr(self, name, value)
        return True

    def finish(self, details: Mapping[str, str | None]) -> bool:
        """End it, and queue its video if there still is one. However many try, only one call ever does."""
        with db.atomic():
            if self.replaces and not edit(self.replaces):  # The video's row first, as deleting takes them.
                discard(self.replaces, self.key)
                self.state = State.TERMINATED
                return self._end(RECEIVING)
            finished = Upload.update(state=State.FINISHED, received=self.length, pieces="")
            if is_first := bool(finished.where(Upload.id == self.id, RECEIVING).execute()):
                self._queue(details)
        self.state = State.FINISHED
        return is_first

    def _queue(self, details: Mapping[str, str | None]) -> None:
        # Read only now that the row is locked, since it may have changed during the last request.
        if chosen := Upload.select(Upload.visibility).where(Upload.id == self.id).scalar():
            details = {**details, "visibility": chosen}
        if not self.replaces:
            Video.create(id=self.id, source_id=self.id, size=self.length, **details)
        names = {name: details[name] for name in ("filename", "import_key") if name in details}
        Source.create(id=self.id, video_id=self.video_id, key=self.key, size=self.length, **names)
        if self.replaces:
            replacing.queue(self.replaces, self.id)

    def terminate(self) -> bool:
        """False if its last byte arrived meanwhile: then it is bound to become a video."""
        return self._end(~AWAITS_FINISHING)

    def cancel(self) -> bool:
        """The same, but False also if it has ended."""
        return self._end(RECEIVING & ~AWAITS_FINISHING)

    def _end(self, condition: Any) -> bool:
        terminated = Upload.update(state=State.TERMINATED, metadata="", expires_at=now() + SETTLING)
        return bool(terminated.where(Upload.id == self.id, condition).execute())

    def _is_held(self) -> Any:
        return (Upload.id == self.id) & (Upload.holder == self.holder) & RECEIVING


RECEIVING = Upload.state == State.RECEIVING
AWAITS_FINISHING = RECEIVING & Upload.length.is_null(False) & (Upload.received == Upload.length)


@contextmanager
def admitting(upload: Upload, idle_seconds: float) -> Iterator[list[Upload]]:
    """A transaction that one process at a time may be in, with the other uploads that are under way."""
    with db.atomic():
        if not is_sqlite():
            db.execute_sql("SELECT pg_advisory_xact_lock(%s)", (ADMISSION_LOCK,))
        is_active = Upload.active_at > now() - timedelta(seconds=idle_seconds)
        others = Upload.select(Upload.id, Upload.length, Upload.received).where(Upload.id != upload.id)
        yield list(others.where(RECEIVING, is_active))


def receiving(upload_id: str) -> Upload | None:
    return Upload.get_or_none(Upload.id == upload_id, RECEIVING)


def receiving_page(page: int, per_page: int) -> tuple[list[Upload], int]:
    """Most lately active first, and how many there are on all pages."""
    return paged(
        Upload.select().where(RECEIVING).order_by(Upload.active_at.desc(), Upload.id), page, per_page
    )


def set_visibility(upload_id: str, visibility: str) -> bool:
    """Of the upload, or else of its video. In this order, so that a finish cannot slip between the two."""
    changed = Upload.update(visibility=visibility).where(Upload.id == upload_id, RECEIVING)
    return bool(changed.execute()) or edit(upload_id, visibility=visibility)


def set_collection(upload_id: str, collection_id: str | None, path: str | None) -> bool:
    """False if it has ended."""
    changed = Upload.update(collection_id=collection_id, path=path)
    return bool(changed.where(Upload.id == upload_id, RECEIVING).execute())


def terminate_replacements(video_id: str) -> None:
    """Of a video that is deleted. One that has all its bytes finds that out as it finishes."""
    for upload in list(Upload.select(Upload.id).where(Upload.replaces == video_id, RECEIVING)):
        upload.terminate()


def unfinished() -> list[Upload]:
    """Those that have all their bytes and no video, because their last request died."""
    return list(Upload.select().where(AWAITS_FINISHING).order_by(Upload.active_at))


def expire() -> list[Upload]:
    """End those whose time is up. Gives every upload of which nothing need be kept."""
    is_due = Upload.expires_at <= now()
    due = Upload.select(Upload.id, Upload.replaces).where(is_due, ~AWAITS_FINISHING)
    if not due.exists():
        return []
    Upload.update(state=State.TERMINATED).where(is_due, RECEIVING, ~AWAITS_FINISHING).execute()
    return list(due.where(~RECEIVING))


def ended_among(upload_ids: list[str]) -> list[str]:
    return [row.id for row in Upload.select(Upload.id).where(Upload.id.in_(upload_ids), ~RECEIVING)]
