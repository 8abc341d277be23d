"""An attempt is one run of the pipeline for one video, and the fence around all that the run writes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from typing import Any, Self

from peewee import BigIntegerField, BooleanField, DoubleField, IntegerField, TextField, fn

from models.database import Table, db
from models.fields import JSONField, UtcDateTime, new_id, now
from models.videos import IN_PROGRESS, Status, Video


class Outcome(StrEnum):
    COMPLETED = "completed"
    FAILED = "failed"
    STOPPED = "stopped"  # Its video was cancelled, deleted or queued again.
    SUSPENDED = "suspended"  # Its video went back to the head of the queue.
    LOST = "lost"  # Its worker died.


class Stale(BaseException):
    """The attempt no longer speaks for its video. Not an Exception, so that no library swallows it."""


class Attempt(Table):
    id = TextField(primary_key=True, default=new_id)
    video_id = TextField()
    source_size = BigIntegerField(null=True, default=0)  # Of the file that it encodes, for the ETA.
    # True or NULL, and unique: the database itself admits one open attempt, whatever Redis forgets.
    is_open = BooleanField(null=True, unique=True, default=True)
    started_at = UtcDateTime[datetime](default=now)
    ended_at = UtcDateTime[datetime | None](null=True)
    stage = TextField(default=Status.PREPARING)
    outcome = TextField(null=True)
    error = TextField(null=True)  # Why it failed, or why it waits for a retry.
    retries = IntegerField(default=0)  # Used since it last made progress.
    retry_at = UtcDateTime[datetime | None](null=True)
    timings: dict[str, float] = JSONField(default=dict)  # Seconds of work in each stage.
    helped_seconds = DoubleField(default=0)  # That encoding would have taken besides, with no other encoder.

    work = DoubleField(default=0)  # The whole plan's, of which the next two are fractions.
    resumed_from = DoubleField(default=0)
    progress = DoubleField(default=0)
    progressed_at = UtcDateTime[datetime | None](null=True)
    preview: list[str] = JSONField(default=list)  # The draft's renditions that viewers can play.

    @classmethod
    def open(cls) -> Self | None:
        return cls.get_or_none(cls.is_open == True)  # noqa: E712

    def is_live(self) -> bool:
        return bool(Video.select().where(self._live_video()).exists())

    @contextmanager
    def fence(self) -> Iterator[None]:
        """A transaction that holds the video's row, and is entered only while the attempt is live."""
        with db.atomic():
            if not Video.update(id=Video.id).where(self._live_video()).execute():
                raise Stale
            yield

    def record(self, **columns: Any) -> None:
        with self.fence():
            Attempt.update(**columns).where(Attempt.id == self.id).execute()
        for name, value in columns.items():
            setattr(self, name, value)

    def update_video(self, **columns: Any) -> None:
        if not Video.update(**columns).where(self._live_video()).execute():
            raise Stale

    def _live_video(self) -> Any:
        # Both halves are needed: plain SQL changes the status alone, and a retry brings the status back.
        is_open = fn.EXISTS(Attempt.select().where(Attempt.id == self.id, Attempt.is_open))
        return (Video.id == self.video_id) & Video.processing_status.in_(IN_PROGRESS) & is_open
