"""RSS 2.0, with what podcast apps look for. Longer lists go on in further pages (RFC 5005)."""

from datetime import datetime
from email.utils import format_datetime
from functools import partial

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from models.library.catalog import videos_by_id
from models.library.contents import ids_in
from models.library.listed import listed_ids
from models.streams import Stream
from models.videos import Video
from web.auth.access import is_listed
from web.auth.viewing import media_root, shown_in, viewable_collection
from web.auth.viewing_tokens import link_only, member_token
from web.delivery import MEDIA_TYPES
from web.feeds.documents import xml_document
from web.headers import ANY_ORIGIN
from web.pages.queries import search_from
from web.pages.rendering import link
from web.proxy import origin
from web.routing import public, route
from web.views.collections import cover_url
from web.views.downloads import downloads_of
from web.views.markdown import as_html, as_text
from web.views.site import site_details

PER_PAGE = 200


class Enclosure(Struct, frozen=True):
    url: str
    type: str
    length: int  # Zero if it is not known.


class Item(Struct, frozen=True):
    video: Video
    url: str
    date: str
    html: str
    enclosure: Enclosure
    poster_url: str | None


@public
def site_feed(request: Request) -> Response:
    site, base, page = site_details(origin(request)), origin(request), search_from(request, "page").page
    ids = listed_ids(page, PER_PAGE)
    return _feed(
        request,
        author=site.name,
        title=site.name,
        description=as_text(site.description),
        url=f"{base}/",
        page_url=partial(link, f"{base}/feed.xml"),
        page=page,
        has_more=len(ids) == PER_PAGE and bool(listed_ids(page + 1, PER_PAGE)),
        image_url=site.icon_url or site.logo_url,
        is_listed=True,
        is_serial=False,
        items=_items(ids, {each: f"{base}/watch/{each}" for each in ids}, "", base),
    )


@public
def collection_feed(request: Request) -> Response:
    """It has what the collection's page has, in the same order, once that can be played."""
    (collection, token), base = viewable_collection(request), origin(request)
    page, address = search_from(request, "page").page, f"{base}/c/{collection.id}"
    every = ids_in(collection.id, shown_in(collection, token) & Video.manifest_url.is_null(False))
    # From the end, where a subscriber's new episodes are. Some apps read only the first page.
    end = max(0, len(every) - (page - 1) * PER_PAGE)
    ids = every[(skipped := max(0, end - PER_PAGE)) : end]
    urls = {each: link(address, token=link_only(token), v=each) for each in ids}
    items = _items(ids, urls, member_token(collection.id, token), base)
    cover = cover_url(collection, None, base)
    response = _feed(
        request,
        author=site_details().name,
        title=collection.title,
        description=as_text(collection.description),
        url=link(address, token=link_only(token)),
        page_url=partial(link, f"{address}/feed.xml", token=token),
        page=page,
        has_more=skipped > 0,
        skipped=skipped,
        image_url=link(cover, token=token) if cover else next((each.poster_url for each in items), None),
        is_listed=is_listed(collection) and not token,
        is_serial=True,
        items=items,
    )
    if token or not is_listed(collection):
        response.headers["X-Robots-Tag"] = "noindex"
    return response


def _feed(request: Request, **context: object) -> Response:
    return xml_document(request, "feeds/rss.xml", "application/rss+xml", **context)


def _items(video_ids: list[str], urls: dict[str, str], token: str, base: str) -> list[Item]:
    videos = videos_by_id(video_ids)
    wanted = Stream.id.in_([video.stream_id for video in videos if video.downloadable])
    streams = {stream.video_id: stream for stream in Stream.select().where(wanted)}
    items = []
    for video in videos:
        root, poster = media_root(video.id, token, base), video.shown_poster
        html = str(as_html(video.description, urls[video.id], video.duration or 0))
        enclosure = _enclosure(streams.get(video.id), root)
        items.append(
            Item(video, urls[video.id], _date(video.date), html, enclosure, poster and root + poster)
        )
    return items


def _enclosure(downloadable: Stream | None, root: str) -> Enclosure:
    """A feed must not hand out a file that the watch page does not."""
    if downloadable and (sizes := downloads_of(downloadable, root)):
        return Enclosure(f"{root}video.mp4", MEDIA_TYPES["mp4"], sizes[0].bytes)
    return Enclosure(f"{root}master.m3u8", MEDIA_TYPES["m3u8"], 0)


def _date(moment: datetime) -> str:
    return format_datetime(moment, usegmt=True)


routes = [
    route("/feed.xml", get=site_feed, headers=ANY_ORIGIN),
    route("/c/{id}/feed.xml", get=collection_feed, headers=ANY_ORIGIN),
]
