"""Column types that read the same on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Generic, TypeVar
from uuid import uuid4

import peewee
from playhouse import sqlite_ext

Value = TypeVar("Value")

if TYPE_CHECKING:
    Field = peewee.Field
else:  # peewee's fields are generic only in its type stubs.

    class Field(peewee.Field, Generic[Value]):
        pass


# It keeps JSON in a TEXT column, through a `json()` that PostgreSQL has too. `peewee.JSONField` would need
# SQLite 3.38, and JSONB columns, which do not keep the order of keys.
JSONField = sqlite_ext.JSONField


def new_id() -> str:
    return str(uuid4())


def now() -> datetime:
    return datetime.now(UTC)


class UtcDateTime(Field[Value]):
    """A time in UTC. SQLite keeps it as text that sorts; a time typed there without a zone is UTC."""

    field_type = "DATETIME"

    def db_value(self, value: datetime | None) -> str | None:
        return value.astimezone(UTC).isoformat(" ", "microseconds") if value else None

    def python_value(self, value: datetime | str | None) -> datetime | None:
        moment = datetime.fromisoformat(value) if isinstance(value, str) else value
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC) if moment else None
