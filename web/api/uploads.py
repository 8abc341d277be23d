"""Uploads that have not yet become videos."""

from msgspec import Struct

from models.uploads import State, Upload


class UploadRecord(Struct, frozen=True):
    id: str
    length: int | None
    received: int


class Uploads(Struct, frozen=True):
    uploads: list[UploadRecord]


def list_uploads() -> Uploads:
    """The unfinished uploads, most lately active first."""
    rows = Upload.select().where(Upload.state == State.RECEIVING).order_by(Upload.active_at.desc())
    return Uploads([UploadRecord(row.id, row.length, row.received) for row in rows])
