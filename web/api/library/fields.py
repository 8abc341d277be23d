"""The fields that videos, collections and the site share, and the columns that they are stored as."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct
from msgspec.structs import asdict

from media.filenames import MAX_TITLE, is_blank
from models.passwords import hash_password
from models.videos import MAX_DESCRIPTION
from web.api.operations import text
from web.auth.origins import MAX_ORIGINS, as_origins
from web.errors import ApiError, Problem

MIN_VIEWING_PASSWORD = 4

Title = Annotated[str, text(MAX_TITLE), Meta(description="Not blank")]
Description = Annotated[str, text(MAX_DESCRIPTION), Meta(description="Simple Markdown")]
Password = Annotated[str, text(1000), Meta(description="What viewers must give. Null removes it")]
Origins = Annotated[
    list[Annotated[str, text(100)]],
    Meta(max_length=MAX_ORIGINS, description="Sites that may embed, such as https://*.example.com"),
]


def as_columns(changes: Struct, **readers: Callable[[Any], Any]) -> dict[str, Any]:
    """Of the fields that are given. A reader checks its field, unless null, and gives what to store."""
    known: Mapping[str, Callable[[Any], Any]] = _READERS | readers
    columns = {
        name: known[name](value) if name in known and value is not None else value
        for name, value in asdict(changes).items()
        if value is not UNSET
    }
    return {"password_hash" if name == "password" else name: value for name, value in columns.items()}


def visible(what: str) -> Callable[[str], str]:
    def read(words: str) -> str:
        if is_blank(words):
            raise ApiError(
                Problem.INVALID, f"A {what} cannot be blank. Give it at least one visible character."
            )
        return words

    return read


def _hashed(password: str) -> str:
    """An empty one is refused and not taken for none, since a slip must not open anything."""
    if len(password) < MIN_VIEWING_PASSWORD:
        raise ApiError(Problem.INVALID, f"A password needs at least {MIN_VIEWING_PASSWORD} characters.")
    return hash_password(password)


_READERS: dict[str, Callable[[Any], Any]] = {
    "title": visible("title"),
    "password": _hashed,
    "allowed_origins": as_origins,
}
