"""Column types that read the same on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from uuid import uuid4

import msgspec
import peewee

Value = TypeVar("Value")

if TYPE_CHECKING:
    Field = peewee.Field
else:  # peewee's fields are generic only in its type stubs.

    class Field(peewee.Field, Generic[Value]):
        pass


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


class Json(Field[Value]):
    """A list or a dictionary, which no query looks into."""

    field_type = "TEXT"

    def db_value(self, value: Any) -> str:
        return msgspec.json.encode(value).decode()

    def python_value(self, value: str) -> Any:
        return msgspec.json.decode(value)
