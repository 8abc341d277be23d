"""Making, editing and deleting collections."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from media.thumbnails.images import make_poster
from models.library import collections
from models.library.collections import Collection
from models.library.images import ImageFile, set_image
from models.videos import Visibility
from web.api.library.attachments import refusing
from web.api.library.fields import Description, Password, Title, as_columns
from web.api.operations import Id, Input, text
from web.auth.viewing import existing_collection
from web.errors import Problem
from web.views.collections import (
    CollectionDetails,
    CollectionSummary,
    collection_details,
    collection_summaries,
)
from web.views.descriptions import PageNumber, PerPage, Term, page_count

ImportKey = Annotated[str, text(300, min_length=1)]


class NewCollection(Input, frozen=True):
    title: Title
    description: Description = ""
    visibility: Visibility = Visibility.UNLISTED
    password: Password | None = None
    autoplay: bool = False
    import_key: Annotated[ImportKey, Meta(description="If one has it already, that is the answer")] | None = (
        None
    )


class CollectionChanges(Input, frozen=True):
    title: Title | UnsetType = UNSET
    description: Description | UnsetType = UNSET
    visibility: Visibility | UnsetType = UNSET
    password: Password | UnsetType | None = UNSET
    autoplay: bool | UnsetType = UNSET


class CollectionSearch(Input, frozen=True):
    q: Annotated[Term, Meta(description="Words that must all occur in the title or description")] = ""
    video: Annotated[Id, Meta(description="Only those that hold this video")] | None = None
    import_key: ImportKey | None = None
    page: PageNumber = 1
    per_page: PerPage = 50


class CollectionPage(Struct, frozen=True):
    collections: list[CollectionSummary]
    total: int
    page: int
    pages: int


def list_collections(query: CollectionSearch, origin: str) -> CollectionPage:
    """A page of collections, newest first."""
    conditions = [collections.holding(query.video)] if query.video else []
    if query.import_key:
        conditions.append(Collection.import_key == query.import_key)
    rows, total = collections.find_collections(
        *conditions, search=query.q, page=query.page, per_page=query.per_page
    )
    return CollectionPage(
        collection_summaries(rows, origin), total, query.page, page_count(total, query.per_page)
    )


def create_collection(body: NewCollection, origin: str) -> CollectionDetails:
    """Make an empty collection."""
    return collection_details(collections.create_collection(**as_columns(body)), origin)


def get_collection(collection_id: str, origin: str) -> CollectionDetails:
    """A collection, with the IDs of its videos."""
    return collection_details(existing_collection(collection_id), origin)


def update_collection(collection_id: str, body: CollectionChanges, origin: str) -> CollectionDetails:
    """Change the fields that are given."""
    collections.edit_collection(collection_id, **as_columns(body))
    return get_collection(collection_id, origin)


def delete_collection(collection_id: str) -> None:
    """Delete a collection. Its videos stay."""
    collections.delete_collection(existing_collection(collection_id).id)


def put_cover(collection_id: str, body: bytes, origin: str) -> CollectionDetails:
    """Show this image in place of the first video's poster."""
    existing_collection(collection_id)
    with refusing(Problem.UNREADABLE_FILE):
        set_image(Collection.cover, collection_id, ImageFile("image/jpeg", make_poster(body)))
    return get_collection(collection_id, origin)


def reset_cover(collection_id: str, origin: str) -> CollectionDetails:
    """Go back to the first video's poster."""
    set_image(Collection.cover, collection_id, None)
    return get_collection(collection_id, origin)
