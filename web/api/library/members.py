"""The videos of a collection, and their order."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from msgspec import Meta

from models.library import members
from models.library.catalog import videos_by_id
from models.library.contents import ids_in
from models.videos import KEPT
from web.api.library.collections import get_collection
from web.api.operations import Id, Input
from web.auth.viewing import existing_collection
from web.errors import ApiError, Problem
from web.views.collections import CollectionDetails
from web.views.descriptions import Order, PageNumber, PerPage, VideoPage, page_count, summaries

MAX_BODY = 512 * 1024


class MemberQuery(Input, frozen=True):
    page: PageNumber = 1
    per_page: PerPage = 50


class Members(Input, frozen=True):
    ids: Annotated[list[Id], Meta(description=f"In order, up to {members.MAX_VIDEOS:,}")]


class Placement(Members, frozen=True):
    before: Annotated[Id, Meta(description="The video that they go in front of")] | None = None


class Sorting(Input, frozen=True):
    by: Literal["title", "date"]
    order: Order = "asc"


def list_members(collection_id: str, query: MemberQuery, origin: str) -> VideoPage:
    """A page of a collection's videos, in its order."""
    ids = ids_in(existing_collection(collection_id).id, KEPT)
    videos = videos_by_id(ids[(query.page - 1) * query.per_page :][: query.per_page])
    return VideoPage(summaries(videos, origin), len(ids), query.page, page_count(len(ids), query.per_page))


def set_members(collection_id: str, body: Members, origin: str) -> CollectionDetails:
    """Make these the collection's videos, in this order."""
    with refusing_members():
        members.replace(collection_id, body.ids)
    return get_collection(collection_id, origin)


def place_members(collection_id: str, body: Placement, origin: str) -> CollectionDetails:
    """Put videos in front of another, or at the end. Any that are in the collection are moved there."""
    with refusing_members():
        members.place(collection_id, body.ids, body.before)
    return get_collection(collection_id, origin)


def remove_member(collection_id: str, video_id: str) -> None:
    """Take a video out of a collection. The video stays."""
    members.remove(existing_collection(collection_id).id, {video_id})


def sort_members(collection_id: str, body: Sorting, origin: str) -> CollectionDetails:
    """Put a collection in the order of its videos' titles, with 2 before 10, or of their dates."""
    members.sort(collection_id, body.by, descending=body.order == "desc")
    return get_collection(collection_id, origin)


@contextmanager
def refusing_members() -> Iterator[None]:
    try:
        yield
    except members.MembersRefused as error:
        raise ApiError(Problem.INVALID, str(error)) from error
