"""Captions, as WebVTT. They are small and change often, so they live here and not in a stream."""

from peewee import CompositeKey, TextField

from models.database import Table


class Caption(Table):
    video_id = TextField()
    language = TextField()  # A BCP 47 tag.
    label = TextField()
    vtt = TextField()

    class Meta:
        table_name = "captions"
        primary_key = CompositeKey("video_id", "language")


class UnscreenedCaption(Table):
    """One that came from the video's own file, and has yet to be checked for telemetry."""

    video_id = TextField()
    language = TextField()

    class Meta:
        table_name = "unscreened_captions"
        primary_key = CompositeKey("video_id", "language")
