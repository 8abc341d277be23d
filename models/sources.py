"""A source is one uploaded original. It is kept for as long as its video points to it."""

from datetime import datetime
from typing import Self

from peewee import BigIntegerField, DoubleField, TextField, fn

from models.database import Table
from models.discards import discard
from models.fields import JSONField, UtcDateTime, now
from models.videos import Video

TO_ENCODE = fn.COALESCE(Video.next_source_id, Video.source_id)


class Source(Table):
    id = TextField(primary_key=True)  # Its upload's.
    video_id = TextField()
    key = TextField()
    filename = TextField(default="")
    size = BigIntegerField(default=0)
    import_key = TextField(null=True)
    created_at = UtcDateTime[datetime](default=now)
    expires_at = UtcDateTime[datetime | None](null=True)  # Set while it is its video's previous one.

    # What probing found.
    duration = DoubleField(null=True)
    info: dict[str, str] = JSONField(default=dict)

    @classmethod
    def to_encode(cls, video_id: str) -> Self | None:
        return cls.get_or_none(cls.id == Video.select(TO_ENCODE).where(Video.id == video_id))

    @classmethod
    def size_to_encode(cls, video_id: str) -> int:
        return source.size if (source := cls.to_encode(video_id)) else 0


def discard_unused(video_id: str) -> None:
    """Call it in the transaction that changes which sources the video points to."""
    video = Video.get_by_id(video_id)
    for source in list(Source.select().where(Source.video_id == video_id)):
        if source.id not in (video.source_id, video.next_source_id, video.previous_source_id):
            discard(video_id, source.key)
            source.delete_instance()
