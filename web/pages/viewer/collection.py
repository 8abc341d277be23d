"""A collection's page and its embed: one of its videos, with the list beside it."""

from functools import partial
from typing import Any, NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from models.database import db
from models.library.catalog import videos_by_id
from models.library.contents import videos_in
from models.library.search import mentioning
from models.videos import Video
from web.auth.access import is_listed, is_open
from web.auth.origins import limit_readers
from web.auth.viewing import kept_video, shown_in, viewable_collection
from web.auth.viewing_tokens import link_only, member_token
from web.errors import ApiError, Problem
from web.headers import ANY_ORIGIN
from web.pages.queries import search_from
from web.pages.rendering import link, with_player
from web.pages.viewer.cards import video_card
from web.pages.viewer.home import paging
from web.pages.viewer.layout import viewer_page
from web.pages.viewer.playing import playing
from web.pages.viewer.sharing import COLLECTION_FRAME
from web.proxy import origin
from web.routing import public, route
from web.views.collections import cover_url
from web.views.site import origins_for, site_details

PER_PAGE = 50
NOT_IN_IT = "That video is not in this collection, or is private."
CARD = (
    Video.id,
    Video.title,
    Video.published_at,
    Video.created_at,
    Video.duration,
    Video.poster,
    Video.custom_poster,
)


class Totals(NamedTuple):
    videos: int
    duration: float


@public
def collection_page(request: Request) -> Response:
    return with_player(viewer_page(request, site_details(), "viewer/collection.html", **_context(request)))


@public
def collection_embed(request: Request) -> Response:
    """Its own script may read it, to turn the list's pages, though a sandboxed frame has no origin."""
    site = site_details()
    request.state.allowed_origins = site.allowed_origins
    context = _context(request)
    allowed = origins_for(context["video"]) if context["video"] else site.allowed_origins
    limit_readers(request, allowed)
    response = viewer_page(request, site, "viewer/collection_embed.html", **context)
    return with_player(response, embed_origin=origin(request), framers=allowed)


def _context(request: Request) -> dict[str, Any]:
    collection, token = viewable_collection(request)
    search, chosen = search_from(request, "q", "page"), request.query_params.get("v")
    columns = Video.id, Video.duration, mentioning(search.q)  # In one pass, as there may be thousands.
    rows = db.execute(videos_in(collection.id, shown_in(collection, token), *columns)).fetchall()
    ids = [video_id for video_id, _, _ in rows]
    if chosen and chosen not in ids:
        raise ApiError(Problem.NOT_FOUND, NOT_IN_IT)
    index = ids.index(chosen) if chosen else 0
    address = f"{origin(request)}/c/{collection.id}"
    shared = partial(link, address, token=link_only(token))
    cover = cover_url(collection, None)
    context = {
        "collection": collection,
        "totals": Totals(len(rows), sum(duration or 0 for _, duration, _ in rows)),
        "is_listed": is_listed(collection) and not token,
        "is_chosen": bool(chosen),
        "number": index + 1,
        # A token that came in a cookie stays there.
        "token": token if "token" in request.query_params else "",
        "path": request.scope["path"],
        "cover_url": cover and link(cover, token=token),
        "collection_url": shared(),
        "embed_url": link(f"{address}/embed", token=link_only(token), v=chosen),
        "feed_url": link(f"{address}/feed.xml", token=token) if token or is_open(collection) else None,
        "frame_size": COLLECTION_FRAME,
        "video": None,
    }
    if not ids:
        return context
    files_token = member_token(collection.id, token)
    context |= playing(request, kept_video(ids[index]), files_token, shared(v=ids[index]))
    before, after = ids[max(0, index - 1) : index], ids[index + 1 : index + 2]
    for name, neighbour in (("previous", before), ("next", after)):
        context[name] = next((video_card(each, files_token) for each in videos_by_id(neighbour, *CARD)), None)
    # The page of the list that was asked for, or else the one that the playing video is on.
    page = search.page if search.q or request.query_params.get("page") else index // PER_PAGE + 1
    numbers = {video_id: number for number, (video_id, _, matches) in enumerate(rows, 1) if matches}
    listed = videos_by_id(list(numbers)[(page - 1) * PER_PAGE :][:PER_PAGE], *CARD)
    return context | {
        "filter": search.q,
        "found": paging(len(numbers), page, PER_PAGE),
        "entries": [(numbers[each.id], video_card(each, files_token)) for each in listed],
    }


routes = [
    route("/c/{id}", get=collection_page),
    route("/c/{id}/embed", get=collection_embed, headers=ANY_ORIGIN),
]
