"""What the public site lists. These conditions are the access rule's `is_listed`, in SQL."""

from typing import Any

from peewee import SQL

from models.database import count, db
from models.library.catalog import page_of, search_page
from models.library.collections import Collection, find_collections, matching_collections
from models.library.contents import open_to_strangers, shows_any
from models.library.search import among_candidates, mentioning
from models.videos import DATE, Video, Visibility

# Word for word as its index has it, or else SQLite would not use that.
LISTED = SQL(
    "visibility = 'public' AND password_hash IS NULL AND trashed_at IS NULL AND manifest_url IS NOT NULL"
)
NEWEST_FIRST = (DATE.desc(), Video.id.desc())
IN_PUBLIC_COLLECTION = open_to_strangers(Visibility.PUBLIC)


def listed_videos(page: int, per_page: int, search: str = "") -> tuple[list[Video], int]:
    """A page of them, newest first, and how many there are on all pages."""
    found = Video.select(Video.id).where(LISTED)
    if search:
        found = found.where(mentioning(search), among_candidates(search))
        return search_page(found, NEWEST_FIRST, page, per_page, counts_all=False)
    return page_of(found.order_by(*NEWEST_FIRST), page, per_page)


def listed_ids(page: int, per_page: int, *, oldest_first: bool = False) -> list[str]:
    """For whoever needs no total, which takes a pass over them all."""
    order = (DATE, Video.id) if oldest_first else NEWEST_FIRST
    rows = Video.select(Video.id).where(LISTED).order_by(*order).paginate(page, per_page)
    return [video_id for (video_id,) in db.execute(rows)]


def count_listed() -> int:
    return count(Video.select().where(LISTED))


def listed_collections(*conditions: Any, **paging: Any) -> tuple[list[Collection], int]:
    return find_collections(*conditions, _is_listed(), **paging)


def newest_collections(search: str, most: int) -> list[Collection]:
    """With no total, which would look into every one."""
    return list(matching_collections(_is_listed(), search=search).limit(most))


def _is_listed() -> Any:
    """Not those that would show nothing."""
    is_public = (Collection.visibility == Visibility.PUBLIC) & Collection.password_hash.is_null()
    return is_public & shows_any(IN_PUBLIC_COLLECTION)
