"""What the videos table asks about a selection that reaches beyond its page."""

from itertools import count
from typing import Annotated

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.catalog import find_videos
from models.videos import Video
from web.api.operations import Id
from web.errors import Problem, Refusal
from web.pages.queries import search_from
from web.routing import body, route

MAX_IDS = 2000
ROWS_AT_ONCE = 5000

Ids = Annotated[list[Id], msgspec.Meta(max_length=MAX_IDS)]


def matching_ids(request: Request) -> Response:
    """Of every video that a search finds now, so that one which arrives later is never acted on."""
    search = search_from(request, "q", "status")
    ids: dict[str, None] = {}
    for page in count(1):
        videos, _ = find_videos(search=search.q, status=search.status, page=page, per_page=ROWS_AT_ONCE)
        ids |= dict.fromkeys(video.id for video in videos)
        if len(videos) < ROWS_AT_ONCE:
            break
    return JSONResponse(list(ids))


def look_up(request: Request) -> Response:
    """The ID, title and status of those that still exist, newest first. The body is a list of IDs."""
    try:
        ids = msgspec.json.decode(body(request), type=Ids)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Refusal(Problem.INVALID, f"The body is not valid: {error}.") from None
    found = Video.select(Video.id, Video.title, Video.processing_status.alias("status"))
    newest_first = found.where(Video.id.in_(ids)).order_by(Video.created_at.desc(), Video.id.desc())
    return JSONResponse(list(newest_first.dicts()))


routes = [route("/admin/selection", get=matching_ids, post=look_up)]
