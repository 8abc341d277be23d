"""oEmbed (https://oembed.com), for videos and collections."""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.library.collections import Collection
from models.videos import Video, video_prefix
from storage.base import StorageError
from web.auth.viewing import NO_SUCH_VIDEO, any_collection, kept_video, media_root, require_viewer
from web.delivery.posters import poster_size
from web.errors import ApiError, Problem, or_404
from web.headers import ANY_ORIGIN
from web.monitor import monitor
from web.pages.queries import start_seconds, start_text
from web.pages.rendering import link
from web.pages.viewer.sharing import COLLECTION_FRAME, FRAME_SIDE, embed_code, fitted, frame_size
from web.proxy import origin
from web.routing import public, route
from web.threads import IMAGES
from web.views.site import site_details

THUMBNAIL_TIMEOUT = 2  # Seconds.
PAGE_PATH = re.compile(r"/(?:watch|embed)/(?P<video>[\w-]+)|/c/(?P<collection>[\w-]+)(?:/embed)?")


@public
def oembed(request: Request) -> Response | Awaitable[Response]:
    if request.query_params.get("format", "json") != "json":
        raise ApiError(Problem.NOT_IMPLEMENTED, "oEmbed is offered as JSON only.")
    try:
        url = urlsplit(request.query_params["url"])  # It is never fetched.
    except (KeyError, ValueError):
        raise ApiError(Problem.INVALID, "`url` must be the address of a video's page.") from None
    query, named = dict(parse_qsl(url.query)), or_404(PAGE_PATH.fullmatch(url.path), NO_SUCH_VIDEO)
    if named["collection"]:
        return _of_collection(request, named["collection"], query)
    return _of_video(request, named["video"], query)


def _of_collection(request: Request, collection_id: str, query: dict[str, str]) -> Response:
    collection = any_collection(collection_id)
    token = require_viewer(request, collection, query.get("token", ""))
    (max_width, max_height), (width, height) = _limits(request), COLLECTION_FRAME
    embed_url = link(f"{origin(request)}/c/{collection.id}/embed", token=token, v=query.get("v"))
    size = fitted(COLLECTION_FRAME, max_width or width, max_height or height)
    return JSONResponse(_answer(request, collection, embed_url, size))


def _of_video(request: Request, video_id: str, query: dict[str, str]) -> Awaitable[Response]:
    video, site = kept_video(video_id), origin(request)
    token = require_viewer(request, video, query.get("token", ""))
    max_width, max_height = _limits(request)
    embed_url = link(f"{site}/embed/{video.id}", token=token, t=start_text(start_seconds(query.get("t", ""))))
    size = frame_size(video, max_width or FRAME_SIDE, max_height or FRAME_SIDE)
    answer = _answer(request, video, embed_url, size)

    async def with_thumbnail() -> Response:
        """It needs the store, and an answer without it is better than none."""
        if (poster := video.shown_poster) and not monitor.storage.fault:
            with suppress(StorageError, TimeoutError):
                reading = IMAGES.run(request, poster_size, video_prefix(video.id) + poster)
                wide, high = await asyncio.wait_for(reading, THUMBNAIL_TIMEOUT)
                if wide <= (max_width or wide) and high <= (max_height or high):  # The limits bind it too.
                    url = media_root(video.id, token, site) + poster
                    answer.update(thumbnail_url=url, thumbnail_width=wide, thumbnail_height=high)
        return JSONResponse(answer)

    return with_thumbnail()


def _answer(
    request: Request, item: Video | Collection, embed_url: str, size: tuple[int, int]
) -> dict[str, Any]:
    return {
        "version": "1.0",
        "type": "video",
        "title": item.title,
        "provider_name": site_details().name,
        "provider_url": f"{origin(request)}/",
        "html": embed_code(item, embed_url, size, may_grow=not any(_limits(request))),
        "width": size[0],
        "height": size[1],
    }


def _limits(request: Request) -> tuple[int, int]:
    """Zero for none."""

    def limit(name: str) -> int:
        if not re.fullmatch(r"[0-9]{0,6}", text := request.query_params.get(name, "")):
            raise ApiError(Problem.INVALID, f"`{name}` must be a number of pixels.")
        return int(text or 0)

    return limit("maxwidth"), limit("maxheight")


routes = [route("/oembed", get=oembed, headers=ANY_ORIGIN)]
