"""Videos and collections as the public pages list them."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from models.library.collections import Collection
from models.library.contents import overviews
from models.library.listed import IN_PUBLIC_COLLECTION
from models.videos import Video
from web.auth.viewing import media_root
from web.views.collections import cover_url


class VideoCard(Struct, frozen=True):
    id: str
    title: str
    date: datetime
    duration: float | None
    poster_url: str | None


class CollectionCard(Struct, frozen=True):
    id: str
    title: str
    videos: int
    cover_url: str | None


def video_card(video: Video, token: str = "") -> VideoCard:
    poster = video.shown_poster
    poster_url = media_root(video.id, token) + poster if poster else None
    return VideoCard(video.id, video.title or "Untitled", video.date, video.duration, poster_url)


def collection_cards(collections: Sequence[Collection]) -> list[CollectionCard]:
    """Of public ones."""
    found = overviews([each.id for each in collections], IN_PUBLIC_COLLECTION)
    return [
        CollectionCard(each.id, each.title, found[each.id][0], cover_url(each, found[each.id][1]))
        for each in collections
        if each.id in found
    ]
