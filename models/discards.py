"""Stored files that are to be removed. Nothing is ever removed for being unknown, only for being here."""

from peewee import TextField

from models.database import Table


class Discard(Table):
    prefix = TextField(primary_key=True)  # One key, or everything under it when it ends in a slash.
    video_id = TextField()


def discard(video_id: str, prefix: str) -> None:
    """Call it in the transaction that drops the last reference to the files."""
    Discard.insert(prefix=prefix, video_id=video_id).on_conflict_ignore().execute()
