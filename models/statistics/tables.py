"""The tables. A video, a collection and the site each have sums of their own, so no page adds up videos."""

from collections.abc import Iterator
from contextlib import contextmanager

from peewee import BigIntegerField, CompositeKey, TextField

from models.database import Table, db, is_sqlite
from models.fields import JSONField

SITE = "site"  # The site's subject.
ANY_CONTENT = ""  # The content of a collection's curve, and the site's.
PARTS = 100  # Of equal length, in a retention curve.
DIRECT, OTHER = "(direct)", "(other)"  # In place of a host.
ADVISORY_LOCK = int.from_bytes(b"plays")


class Subject(Table):
    """What statistics are of. It has the ID of its video or collection, and is deleted with that."""

    id = TextField(primary_key=True)
    video_id = TextField(null=True)
    collection_id = TextField(null=True)


class SummedVideo(Table):
    """The collection's sums include all of this video's."""

    collection_id = TextField()
    video_id = TextField()

    class Meta:
        primary_key = CompositeKey("video_id", "collection_id")


class DailyPlay(Table):
    subject_id = TextField()
    day = TextField()  # In UTC, as 2027-01-31.
    plays = BigIntegerField()
    milliseconds = BigIntegerField()

    class Meta:
        primary_key = CompositeKey("subject_id", "day")


class DailyReferrer(Table):
    subject_id = TextField()
    day = TextField()
    host = TextField()
    plays = BigIntegerField()

    class Meta:
        primary_key = CompositeKey("subject_id", "day", "host")


class RetentionCurve(Table):
    """A video has one for each content that it has had, since the parts of one are not those of another."""

    subject_id = TextField()
    content_id = TextField()
    counts: list[int] = JSONField()  # The viewings that saw each part, and last, those that saw any.

    class Meta:
        primary_key = CompositeKey("subject_id", "content_id")


@contextmanager
def sole_writer() -> Iterator[None]:
    """A transaction during which no other changes statistics."""
    with db.atomic():
        if not is_sqlite():
            db.execute_sql("SELECT pg_advisory_xact_lock(%s)", (ADVISORY_LOCK,))
        yield
