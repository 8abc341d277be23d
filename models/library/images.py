"""The site's logo and icon, and the covers of collections. They are few and small, so they live here."""

from secrets import token_hex
from typing import Any, NamedTuple

from peewee import BlobField, TextField

from models.database import Table, db


class ImageFile(NamedTuple):
    content_type: str
    data: bytes


class Image(Table):
    id = TextField(primary_key=True, default=lambda: token_hex(8))  # New each time, so that it can be cached.
    content_type = TextField()
    data = BlobField()


def set_image(column: Any, row_id: object, file: ImageFile | None) -> None:
    """Point a column of one row at a new image or at none, and drop the one that it had."""
    table, is_row = column.model, column.model.id == row_id
    with db.atomic():
        if table.update(id=table.id).where(is_row).execute():  # Holds the row.
            Image.delete().where(Image.id == table.select(column).where(is_row)).execute()
            table.update({column: Image.create(**file._asdict()).id if file else None}).where(
                is_row
            ).execute()
