"""What other sites get: the embed code, and oEmbed (https://oembed.com)."""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import suppress
from urllib.parse import parse_qsl, urlsplit

from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.videos import Video, video_prefix
from storage.base import StorageError
from web.auth.viewing import NO_SUCH_VIDEO, kept_video, media_root, require_viewer
from web.delivery.posters import poster_size
from web.errors import ApiError, Problem, or_404
from web.headers import ANY_ORIGIN
from web.monitor import monitor
from web.pages.queries import start_seconds, start_text
from web.pages.rendering import link
from web.proxy import origin
from web.routing import public, route
from web.threads import IMAGES

FRAME_SIDE = 640
THUMBNAIL_TIMEOUT = 2  # Seconds.
PAGE_PATH = re.compile(r"/(?:watch|embed)/([\w-]+)")
IFRAME = Markup(
    '<iframe src="{}" title="{}" width="{}" height="{}" style="{}" frameborder="0" '
    'allow="autoplay; fullscreen; picture-in-picture" allowfullscreen></iframe>'
)


def frame_size(video: Video, max_width: int = FRAME_SIDE, max_height: int = FRAME_SIDE) -> tuple[int, int]:
    """The video's own shape, as large as fits."""
    width, height = video.width or 16, video.height or 9
    scale = min(max_width / width, max_height / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def embed_code(video: Video, embed_url: str, size: tuple[int, int], *, may_grow: bool = True) -> str:
    """A frame as wide as its column. It has its `size` on sites that strip styles, as WordPress does.

    The result is a plain string, which a template escapes like any other.
    """
    width, height = size
    style = f"width: 100%; height: auto; aspect-ratio: {width} / {height}"
    if height >= width or not may_grow:  # In a wide column, an upright frame would outgrow the window.
        style += f"; max-width: {width}px"
    return str(IFRAME.format(embed_url, video.title, width, height, style))


@public
def oembed(request: Request) -> Awaitable[Response]:
    if request.query_params.get("format", "json") != "json":
        raise ApiError(Problem.NOT_IMPLEMENTED, "oEmbed is offered as JSON only.")
    video, token, start = _named_video(request)
    max_width, max_height = _limit(request, "maxwidth"), _limit(request, "maxheight")
    width, height = frame_size(video, max_width or FRAME_SIDE, max_height or FRAME_SIDE)
    site = origin(request)
    embed_url = link(f"{site}/embed/{video.id}", token=token, t=start_text(start))
    answer = {
        "version": "1.0",
        "type": "video",
        "title": video.title,
        "provider_name": "Onereel",
        "provider_url": f"{site}/",
        "html": embed_code(video, embed_url, (width, height), may_grow=not (max_width or max_height)),
        "width": width,
        "height": height,
    }

    async def with_thumbnail() -> Response:
        """It needs the store, and an answer without it is better than none."""
        if (poster := video.custom_poster or video.poster) and not monitor.storage.fault:
            with suppress(StorageError, TimeoutError):
                reading = IMAGES.run(request, poster_size, video_prefix(video.id) + poster)
                wide, high = await asyncio.wait_for(reading, THUMBNAIL_TIMEOUT)
                if wide <= (max_width or wide) and high <= (max_height or high):  # The limits bind it too.
                    url = media_root(video.id, token, site) + poster
                    answer.update(thumbnail_url=url, thumbnail_width=wide, thumbnail_height=high)
        return JSONResponse(answer)

    return with_thumbnail()


def _named_video(request: Request) -> tuple[Video, str, float]:
    """The video of the `url` parameter, with that URL's token and start. The URL is never fetched."""
    try:
        url = urlsplit(request.query_params["url"])
    except (KeyError, ValueError):
        raise ApiError(Problem.INVALID, "`url` must be the address of a video's page.") from None
    query, match = dict(parse_qsl(url.query)), or_404(PAGE_PATH.fullmatch(url.path), NO_SUCH_VIDEO)
    video = kept_video(match[1])
    return video, require_viewer(request, video, query.get("token", "")), start_seconds(query.get("t", ""))


def _limit(request: Request, name: str) -> int | None:
    text = request.query_params.get(name, "")
    if not re.fullmatch(r"[0-9]{0,6}", text):
        raise ApiError(Problem.INVALID, f"`{name}` must be a number of pixels.")
    return int(text or 0) or None


routes = [route("/oembed", get=oembed, headers=ANY_ORIGIN)]
