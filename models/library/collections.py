"""A collection is an ordered list of videos, with a page of its own. A video may be in any number."""

from datetime import datetime
from typing import Any

from peewee import BooleanField, CompositeKey, IntegerField, TextField

from models.database import Table, db, paged
from models.fields import UtcDateTime, new_id, now
from models.library.images import set_image
from models.library.search import containing, fold
from models.videos import Visibility


class Collection(Table):
    id = TextField(primary_key=True, default=new_id)
    title = TextField()
    description = TextField(default="")
    search_text = TextField(default="")
    visibility = TextField(default=Visibility.UNLISTED)
    password_hash = TextField(null=True)
    autoplay = BooleanField(default=False)  # The next video starts when one ends.
    cover = TextField(null=True)  # An image's ID.
    import_key = TextField(null=True)  # Names the folder that it was made from.
    created_at = UtcDateTime[datetime](default=now)

    is_trashed = False  # Only videos go to the trash.


class Member(Table):
    """It stays while its video is in the trash, so that the video returns to its place."""

    collection_id = TextField()
    video_id = TextField()
    position = IntegerField()
    path = TextField(null=True)  # Within the folder that the video came from.

    class Meta:
        table_name = "collection_videos"
        primary_key = CompositeKey("video_id", "collection_id")


def create_collection(**columns: Any) -> Collection:
    """If one already has the `import_key`, that one is given as it is."""
    new = Collection(**columns)
    new.search_text = _search_text(new)
    Collection.insert(new.__data__).on_conflict_ignore().execute()
    return Collection.get(Collection.import_key == new.import_key) if new.import_key else new


def edit_collection(collection_id: str, **columns: object) -> bool:
    """Whether it exists. Inside a transaction it also holds its row, even with no columns."""
    is_row = Collection.id == collection_id
    with db.atomic():
        if not Collection.update(id=Collection.id, **columns).where(is_row).execute():
            return False
        if columns.keys() & {"title", "description"}:
            Collection.update(search_text=_search_text(Collection.get(is_row))).where(is_row).execute()
        return True


def delete_collection(collection_id: str) -> bool:
    """Its videos stay."""
    with db.atomic():
        set_image(Collection.cover, collection_id, None)
        return bool(Collection.delete().where(Collection.id == collection_id).execute())


def find_collections(
    *conditions: Any, search: str = "", page: int = 1, per_page: int = 50
) -> tuple[list[Collection], int]:
    """A page of them, newest first, and how many there are on all pages."""
    return paged(matching_collections(*conditions, search=search), page, per_page)


def matching_collections(*conditions: Any, search: str = "") -> Any:
    found = Collection.select().where(containing(search, Collection.search_text), *conditions)
    return found.order_by(Collection.created_at.desc(), Collection.id)


def holding(video_id: str) -> Any:
    """A condition on collections."""
    return Collection.id.in_(Member.select(Member.collection_id).where(Member.video_id == video_id))


def _search_text(collection: Collection) -> str:
    return fold(f"{collection.title}\n{collection.description}")
