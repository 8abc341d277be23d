"""What the public site lists. These conditions are the access rule's `is_listed`, in SQL."""

from typing import Any

from peewee import SQL

from models.database import count, db
from models.library.catalog import narrowed, page_of
from models.library.collections import Collection, find_collections
from models.library.contents import open_to_strangers, shows_any
from models.library.search import mentioning
from models.videos import DATE, Video, Visibility

# Word for word as its index has it, or else SQLite would not use that.
LISTED = SQL(
    "visibility = 'public' AND password_hash IS NULL AND trashed_at IS NULL AND manifest_url IS NOT NULL"
)
IN_PUBLIC_COLLECTION = open_to_strangers(Visibility.PUBLIC)


def listed_videos(page: int, per_page: int, search: str = "") -> tuple[list[Video], int]:
    """A page of them, newest first, and how many there are on all pages."""
    found = Video.select(Video.id).where(LISTED)
    if search:
        found = narrowed(found.where(mentioning(search)))
    return page_of(found.order_by(DATE.desc(), Video.id.desc()), page, per_page)


def listed_ids(page: int, per_page: int, *, oldest_first: bool = False) -> list[str]:
    """For whoever needs no total, which takes a pass over them all."""
    order = (DATE, Video.id) if oldest_first else (DATE.desc(), Video.id.desc())
    rows = Video.select(Video.id).where(LISTED).order_by(*order).paginate(page, per_page)
    return [video_id for (video_id,) in db.execute(rows)]


def count_listed() -> int:
    return count(Video.select().where(LISTED))


def listed_collections(*conditions: Any, **paging: Any) -> tuple[list[Collection], int]:
    """Not those that would show nothing."""
    is_listed = (Collection.visibility == Visibility.PUBLIC) & Collection.password_hash.is_null()
    return find_collections(is_listed, *conditions, shows_any(IN_PUBLIC_COLLECTION), **paging)
