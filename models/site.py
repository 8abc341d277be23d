"""The operator's site: how its public pages look, and where its videos may be embedded."""

from peewee import IntegerField, TextField

from models.database import Table
from models.fields import JSONField

MAX_NAME = 100


class Site(Table):
    """One row."""

    id = IntegerField(primary_key=True, default=1)
    name = TextField(default="Onereel")
    description = TextField(default="")
    accent = TextField(null=True)  # As #rrggbb.
    allowed_origins: list[str] = JSONField(default=list)  # With none, any is allowed.
    # IDs of images.
    logo = TextField(null=True)
    icon = TextField(null=True)

    class Meta:
        table_name = "site"
