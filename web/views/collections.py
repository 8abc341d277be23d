"""A collection as the admin and programs see it: in a list, and in full."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import asdict

from models.library.collections import Collection
from models.library.contents import ids_in, overviews
from models.videos import KEPT, Visibility
from web.auth.viewing import media_root, shown_in
from web.views.records import from_row


class CollectionSummary(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    description: str
    visibility: Visibility
    has_password: bool
    autoplay: bool
    import_key: str | None
    created_at: datetime
    video_count: int
    cover_url: Annotated[str | None, Meta(description="Its own cover, or else the first poster")]
    has_custom_cover: bool
    url: str
    embed_url: str
    feed_url: str


class CollectionDetails(CollectionSummary, frozen=True, kw_only=True):
    video_ids: Annotated[list[str], Meta(description="In order, without those in the trash")]
    hidden_video_ids: Annotated[list[str], Meta(description="Those that its page does not show to viewers")]


def collection_summaries(collections: Sequence[Collection], origin: str = "") -> list[CollectionSummary]:
    found = overviews([each.id for each in collections], KEPT)
    return [_summary(each, *found.get(each.id, (0, None)), origin) for each in collections]


def collection_details(collection: Collection, origin: str = "") -> CollectionDetails:
    (summary,) = collection_summaries([collection], origin)
    video_ids, shown = ids_in(collection.id, KEPT), set(ids_in(collection.id, shown_in(collection, "")))
    hidden = [each for each in video_ids if each not in shown]
    return CollectionDetails(**asdict(summary), video_ids=video_ids, hidden_video_ids=hidden)


def cover_url(collection: Collection, poster: str | None, origin: str = "") -> str | None:
    """`poster` is as `overviews` gives it. Either address takes `?width=`."""
    if collection.cover:
        return f"{origin}/c/{collection.id}/covers/{collection.cover}.jpg"
    video_id, _, name = (poster or "").partition("/")
    return media_root(video_id, origin=origin) + name if poster else None


def _summary(collection: Collection, videos: int, poster: str | None, origin: str) -> CollectionSummary:
    url = f"{origin}/c/{collection.id}"
    return from_row(
        CollectionSummary,
        collection,
        has_password=bool(collection.password_hash),
        video_count=videos,
        cover_url=cover_url(collection, poster, origin),
        has_custom_cover=bool(collection.cover),
        url=url,
        embed_url=f"{url}/embed",
        feed_url=f"{url}/feed.xml",
    )
