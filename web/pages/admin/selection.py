"""What a list of videos asks about a selection that reaches beyond its page."""

from typing import Annotated

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.database import db
from models.library.catalog import matching, ordering
from models.library.members import MAX_VIDEOS
from models.videos import Video
from web.api.operations import Id, parse_body
from web.pages.queries import search_from
from web.routing import route

MAX_IDS = MAX_VIDEOS  # So all that can go into one collection are put in order at once.
MAX_BODY = 256 * 1024

Ids = Annotated[list[Id], msgspec.Meta(max_length=MAX_IDS)]


def matching_ids(request: Request) -> Response:
    """Of every video that a search finds now, so that one which arrives later is never acted on."""
    search = search_from(request, "q", "status", "collection", "trashed")
    found = matching(
        search=search.q, status=search.status, collection=search.collection, trashed=search.trashed
    )
    return JSONResponse([video_id for (video_id,) in db.execute(found.select(Video.id))])


def look_up(request: Request) -> Response:
    """From a list of IDs, what an action must know of those that the list still has, in the list's order."""
    ids, search = parse_body(request, Ids), search_from(request, "sort", "order", "trashed")
    status = Video.processing_status.alias("status")
    is_replacing = Video.next_source_id.is_null(False).converter(bool).alias("is_replacing")
    found = matching(trashed=search.trashed).where(Video.id.in_(ids))
    found = found.select(Video.id, Video.title, Video.visibility, status, is_replacing)
    order = ordering(search.sort, search.is_descending)
    return JSONResponse(list(found.order_by(*order).dicts()))


routes = [route("/admin/selection", get=matching_ids, post=look_up, max_body=MAX_BODY)]
