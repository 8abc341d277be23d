"""What the videos table asks about a selection that reaches beyond its page."""

from typing import Annotated

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.database import db
from models.library.catalog import matching
from models.videos import Video
from web.api.operations import Id, parse_body
from web.pages.queries import search_from
from web.routing import route

MAX_IDS = 2000

Ids = Annotated[list[Id], msgspec.Meta(max_length=MAX_IDS)]


def matching_ids(request: Request) -> Response:
    """Of every video that a search finds now, so that one which arrives later is never acted on."""
    search = search_from(request, "q", "status")
    found = matching(search=search.q, status=search.status).select(Video.id)
    return JSONResponse([video_id for (video_id,) in db.execute(found)])


def look_up(request: Request) -> Response:
    """From a list of IDs, what an action must know of those that still exist, newest first."""
    ids = parse_body(request, Ids)
    status = Video.processing_status.alias("status")
    is_replacing = Video.next_source_id.is_null(False).converter(bool).alias("is_replacing")
    found = Video.select(Video.id, Video.title, Video.visibility, status, is_replacing)
    newest_first = found.where(Video.id.in_(ids)).order_by(Video.created_at.desc(), Video.id.desc())
    return JSONResponse(list(newest_first.dicts()))


routes = [route("/admin/selection", get=matching_ids, post=look_up)]
