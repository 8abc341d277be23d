"""Everything under /media: playlists, segments, pictures and captions."""

import re

from anyio import CapacityLimiter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from models.captions import Caption
from models.catalog import Exposure, exposure
from models.videos import IN_PROGRESS, Visibility, video_prefix
from tasks.audience import note_viewer
from tasks.services import services
from web.delivery import playlists
from web.delivery.files import media_type, rendered, stored_file
from web.errors import Problem, Refusal
from web.routing import public, route
from web.viewing import NO_SUCH_VIDEO, admit

# A video can turn private at any moment, so no shared cache may answer without asking. A browser may keep
# what it was given while the video was open, since a stored file never changes.
PRIVATE = "private, no-cache"
CHANGING = "public, no-cache"
IMMUTABLE = "public, max-age=31536000, s-maxage=0, immutable"

# Browsers never let a page read a wildcard's response to a request with cookies, so this opens nothing.
CORS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Content-Range, Accept-Ranges, ETag, Date",
}
REDIRECT_SECONDS = 60
THREADS = 4  # More would only contend for the interpreter, and each needs a database connection.

CAPTION = re.compile(r"captions/([\w-]+)\.(vtt|m3u8)", re.ASCII)
IN_STREAM = re.compile(r"(\w+)/(?:([\w-]+)/)?([\w-]+\.(?:m4s|mp4|m3u8|vtt|jpg|webp))", re.ASCII)


@public
def media(request: Request) -> Response:
    video_id, _, token = request.path_params["video"].partition("~")
    name = request.path_params["name"]
    if not (video := exposure(video_id)):
        raise Refusal(Problem.NOT_FOUND, NO_SUCH_VIDEO)
    admit(request, video_id, video.visibility, token)
    is_private = video.visibility == Visibility.PRIVATE

    if (text := _render(video_id, video, name)) is not None:
        return rendered(request, text, media_type(name), PRIVATE if is_private else CHANGING)
    if not _is_stored(video, name):
        raise Refusal(Problem.NOT_FOUND)
    key = video_prefix(video_id) + name
    if not is_private and (url := _bucket_url(request, key)):
        return RedirectResponse(url, 302)
    return stored_file(
        request, key, media_type(name), {"Cache-Control": PRIVATE if is_private else IMMUTABLE}
    )


@public
async def preflight(request: Request) -> Response:
    allowed = {"Access-Control-Allow-Headers": "*", "Access-Control-Max-Age": "86400"}
    return Response(status_code=204, headers=allowed)


def _render(video_id: str, video: Exposure, name: str) -> str | None:
    """The text of a file that is made on request."""
    if name == "master.m3u8" and video.stream_id:
        return playlists.master(video.stream_id)
    if match := CAPTION.fullmatch(name):
        language, kind = match.groups()
        caption = Caption.get_or_none(Caption.video_id == video_id, Caption.language == language)
        if caption and kind == "vtt":
            return caption.vtt
        return playlists.captions(video.stream_id, language) if caption and video.stream_id else None
    if (match := IN_STREAM.fullmatch(name)) and _is_on_show(video, match[1]):
        stream_id, rendition, file = match.groups()
        if file == playlists.GROWING and rendition:
            note_viewer(video_id)
            return playlists.growing(stream_id, rendition)
        if file == "preview.m3u8" and not rendition:
            return playlists.preview(stream_id)
    return None


def _is_stored(video: Exposure, name: str) -> bool:
    """Only what is named here is ever served, and the original is not."""
    match = IN_STREAM.fullmatch(name)
    return name == video.custom_poster or bool(match and _is_on_show(video, match[1]))


def _is_on_show(video: Exposure, stream_id: str) -> bool:
    is_preview = stream_id == video.draft_id and video.processing_status in IN_PROGRESS
    return is_preview or stream_id == video.stream_id


def _bucket_url(request: Request, key: str) -> str | None:
    """Not for private videos, since nothing can take a presigned URL back. It also refuses HEAD."""
    site = services()
    if site.settings.s3_redirect and key.endswith(".m4s") and request.method == "GET":
        return site.storage.presign(key, REDIRECT_SECONDS, media_type(key))
    return None


routes = [
    route(
        "/media/{video}/{name:path}",
        get=media,
        options=preflight,
        headers=CORS,
        threads=CapacityLimiter(THREADS),
    )
]
