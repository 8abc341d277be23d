"""Captions, as WebVTT. They are small and change often, so they live here and not in a stream."""

from peewee import BooleanField, CompositeKey, TextField

from models.database import Table
from models.fields import new_id


class PerLanguage(Table):
    """The key of each table that has a row for a video's language."""

    video_id = TextField()
    language = TextField()  # A BCP 47 tag.

    class Meta:
        primary_key = CompositeKey("video_id", "language")


class Caption(PerLanguage):
    label = TextField()
    vtt = TextField()
    revision = TextField(default=new_id)  # New with every change of `vtt`, so that it can be cached.
    source_id = TextField(null=True)  # The video's when they were saved, which their times are meant for.
    is_embedded = BooleanField(default=False)  # It came from inside the source, and goes with it.


class RemovedCaption(PerLanguage):
    """A language that the admin took out, and that the video's own file must not bring back."""


class UnscreenedCaption(PerLanguage):
    """One that came from the video's own file, and has yet to be checked for telemetry."""
