"""A video is what people link to. Its row is also its place in the queue."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from peewee import BigIntegerField, BooleanField, DoubleField, IntegerField, TextField, fn

from models.database import Table
from models.fields import JSONField, UtcDateTime, new_id, now

MAX_DESCRIPTION = 10_000


class Status(StrEnum):
    QUEUED = "queued"
    PREPARING = "preparing"
    TRANSCODING = "transcoding"
    GENERATING_STORYBOARD = "generating_storyboard"
    CREATING_MANIFEST = "creating_manifest"
    UPLOADING_TO_STORAGE = "uploading_to_storage"
    FINALIZING = "finalizing"
    COMPLETED = "completed"
    FAILED = "failed"


IN_PROGRESS: tuple[Status, ...] = tuple(Status)[1:-2]  # From PREPARING to FINALIZING, in order.


class Visibility(StrEnum):
    PRIVATE = "private"
    UNLISTED = "unlisted"
    PUBLIC = "public"


class Video(Table):
    """Never `save()` one: the worker and plain SQL change rows at any time. Update the columns you mean."""

    id = TextField(primary_key=True, default=new_id)
    title = TextField(default="")
    description = TextField(default="")
    visibility = TextField(default=Visibility.UNLISTED)
    import_key = TextField(null=True)  # From its first upload.
    created_at = UtcDateTime[datetime](default=now)
    published_at = UtcDateTime[datetime | None](null=True)  # The date that the operator gave it.
    trashed_at = UtcDateTime[datetime | None](null=True)
    chapters: list[dict[str, Any]] | None = JSONField(null=True)  # As the operator edited them.
    downloadable = BooleanField(default=False)
    allowed_origins: list[str] = JSONField(default=list)  # With none, the site's hold.
    password_hash = TextField(null=True)
    plays = BigIntegerField(default=0)  # A copy of its statistics' total, to sort by.

    # Kept by library/search.py. A trigger clears the first when they are outdated.
    search_text = TextField(null=True)
    search_filename = TextField(null=True)
    sort_title = TextField(null=True)

    processing_status = TextField(default=Status.QUEUED)
    processing_error = TextField(null=True)
    warnings: list[str] = JSONField(default=list)
    notice = TextField(null=True)  # Why a replacement came to nothing, until the next encode.
    queue_rank = IntegerField(default=0)  # Below zero: moved ahead of older videos.
    queued_at = UtcDateTime[datetime | None](null=True)  # When its next source came, in place of its age.
    work = DoubleField(null=True)  # What encoding it is expected to cost, for the ETA.

    source_id = TextField(null=True)
    next_source_id = TextField(null=True)  # A replacement that waits, runs or has failed.
    previous_source_id = TextField(null=True)
    # Copied from the current source, so that lists and searches read one table.
    filename = TextField(default="")
    size = BigIntegerField(default=0)

    # The stream that viewers get. These stay as they are while the video is processed again.
    stream_id = TextField(null=True)
    stream_size = BigIntegerField(default=0)
    manifest_url = TextField(null=True)
    duration = DoubleField(null=True)
    width = IntegerField(null=True)
    height = IntegerField(null=True)
    stream_warnings = TextField(null=True)  # What `warnings` was, while it speaks of a later attempt.

    # Names below the video's prefix.
    poster = TextField(null=True)
    custom_poster = TextField(null=True)
    storyboard = TextField(null=True)

    @property
    def date(self) -> datetime:
        return self.published_at or self.created_at

    @property
    def shown_poster(self) -> str | None:
        return self.custom_poster or self.poster

    @property
    def is_trashed(self) -> bool:
        return self.trashed_at is not None

    @property
    def is_in_progress(self) -> bool:
        return self.processing_status in IN_PROGRESS

    @property
    def is_putting_back(self) -> bool:
        return self.next_source_id is not None and self.next_source_id == self.previous_source_id

    @property
    def is_unfinished(self) -> bool:
        return self.processing_status not in (Status.COMPLETED, Status.FAILED)


DATE = fn.COALESCE(Video.published_at, Video.created_at)
KEPT = Video.trashed_at.is_null()  # Not in the trash.
TRASHED = Video.trashed_at.is_null(False)


def video_prefix(video_id: str) -> str:
    """Every stored byte of a video lies under this."""
    return f"videos/{video_id}/"
