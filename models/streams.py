"""A stream is one encode of a source, under a prefix of its own. Its segments are the checkpoint."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from secrets import token_hex
from typing import Any, Self

from peewee import (
    BigIntegerField,
    BooleanField,
    CompositeKey,
    DoubleField,
    IntegerField,
    TextField,
    chunked,
    fn,
)

from models.database import Table, db
from models.discards import discard
from models.fields import UtcDateTime, now
from models.videos import Video, video_prefix

KEPT_AT_LEAST = timedelta(hours=1)


class Stream(Table):
    id = TextField(primary_key=True, default=lambda: token_hex(8))
    video_id = TextField()
    source_id = TextField(null=True)
    is_draft = BooleanField(default=True)  # A draft that outlives its attempt is the mark for resuming.
    fingerprint = TextField()
    plan = TextField()  # JSON of a media.plan.Plan
    variants = TextField(default="[]")  # JSON of the measured media.package.variants.Variant values
    has_poster = BooleanField(default=False)
    has_storyboard = BooleanField(default=False)
    expires_at = UtcDateTime[datetime | None](null=True)  # Set once a newer stream has taken its place.

    @classmethod
    def draft_of(cls, video_id: str) -> Self | None:
        return cls.get_or_none(cls.video_id == video_id, cls.is_draft)

    @property
    def prefix(self) -> str:
        return f"{video_prefix(self.video_id)}{self.id}/"

    def checkpoint(self) -> dict[str, int]:
        """How many segments of each rendition are stored."""
        last = StoredSegment.select(StoredSegment.rendition, fn.MAX(StoredSegment.number).alias("number"))
        rows = last.where(StoredSegment.stream_id == self.id).group_by(StoredSegment.rendition)
        return {row.rendition: row.number + 1 for row in rows}

    def segments(self) -> list[dict[str, Any]]:
        """In order. Only a draft has any: a final stream's playlists say all that there is to know."""
        rows = StoredSegment.select().where(StoredSegment.stream_id == self.id)
        return list(rows.order_by(StoredSegment.rendition, StoredSegment.number).dicts().execute())

    def add_segments(self, rows: list[dict[str, Any]]) -> None:
        for some in chunked(rows, 1000):  # SQLite takes only so many values in a statement.
            StoredSegment.insert_many([{"stream_id": self.id, **row} for row in some]).execute()

    def revise(self, plan: str, dropped: Sequence[str] = ()) -> None:
        """Adopt a plan under which the stored segments are still right, but for those of some renditions."""
        Stream.update(plan=plan).where(Stream.id == self.id).execute()
        for name in dropped:
            StoredSegment.delete().where(
                StoredSegment.stream_id == self.id, StoredSegment.rendition == name
            ).execute()
            discard(self.video_id, f"{self.prefix}{name}/")

    def discard(self) -> None:
        discard(self.video_id, self.prefix)
        self.delete_instance()


class StoredSegment(Table):
    stream_id = TextField()
    rendition = TextField()
    number = IntegerField()
    duration = DoubleField()
    size = BigIntegerField()
    codecs = TextField()
    keyframe_end = BigIntegerField(default=0)

    class Meta:
        table_name = "segments"
        primary_key = CompositeKey("stream_id", "rendition", "number")


def retire_published(video: Video) -> None:
    """Keep the video's stream only for long enough that whoever has just begun it can finish."""
    expiry = now() + max(timedelta(seconds=video.duration or 0), KEPT_AT_LEAST)
    is_published = (Stream.video_id == video.id) & ~Stream.is_draft & Stream.expires_at.is_null()
    Stream.update(expires_at=expiry).where(is_published).execute()


def discard_expired() -> None:
    for stream in list(Stream.select(Stream.id, Stream.video_id).where(Stream.expires_at <= now())):
        with db.atomic():
            stream.discard()


def discard_draft(video_id: str) -> None:
    if draft := Stream.draft_of(video_id):
        draft.discard()
