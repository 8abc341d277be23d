"""A stream is one encode of a source, under a prefix of its own. Its segments are the checkpoint."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from secrets import token_hex
from typing import Any, Self

import msgspec
from peewee import (
    BigIntegerField,
    BooleanField,
    CompositeKey,
    DoubleField,
    IntegerField,
    TextField,
    chunked,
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
    headers = TextField(default="{}")  # JSON of the decoder's configuration, for each stored init segment
    has_poster = BooleanField(default=False)
    has_storyboard = BooleanField(default=False)
    is_indexed = BooleanField(default=False)  # Every rendition's sample index has been stored.
    expires_at = UtcDateTime[datetime | None](null=True)  # Set once a newer stream has taken its place.

    @classmethod
    def draft_of(cls, video_id: str) -> Self | None:
        return cls.get_or_none(cls.video_id == video_id, cls.is_draft)

    @property
    def prefix(self) -> str:
        return f"{video_prefix(self.video_id)}{self.id}/"

    @property
    def configurations(self) -> dict[str, bytes]:
        return msgspec.json.decode(self.headers, type=dict[str, bytes])

    def set_configurations(self, configurations: dict[str, bytes]) -> None:
        self.headers = msgspec.json.encode(configurations).decode()
        Stream.update(headers=self.headers).where(Stream.id == self.id).execute()

    def stored(self) -> list[tuple[str, int]]:
        """Each stored segment's rendition and number."""
        rows = StoredSegment.select(StoredSegment.rendition, StoredSegment.number)
        return list(db.execute(rows.where(StoredSegment.stream_id == self.id)))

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


def still_missing(places: Collection[tuple[str, str, int]]) -> set[tuple[str, str, int]]:
    """Of these segments, each by its stream's ID, its rendition and its number, those that a draft lacks."""
    stream_ids, names, numbers = map(set, zip(*places, strict=True))
    rows = StoredSegment.select(StoredSegment.stream_id, StoredSegment.rendition, StoredSegment.number)
    is_near = StoredSegment.rendition.in_(names) & StoredSegment.number.in_(numbers)
    stored = set(db.execute(rows.where(StoredSegment.stream_id.in_(stream_ids), is_near)))
    # Publishing deletes the rows, so they count only if the stream is still a draft afterwards.
    drafts = {
        each
        for (each,) in db.execute(Stream.select(Stream.id).where(Stream.id.in_(stream_ids), Stream.is_draft))
    }
    return {place for place in places if place[0] in drafts and place not in stored}


def awaiting_indexes(limit: int) -> list[str]:
    """The IDs of streams that may be downloaded, and may lack sample indexes."""
    unindexed = Stream.select(Stream.id).where(~Stream.is_indexed)
    videos = Video.select(Video.stream_id).where(Video.downloadable, Video.stream_id.in_(unindexed))
    return [stream_id for (stream_id,) in db.execute(videos.limit(limit))]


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
