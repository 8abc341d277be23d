"""Everything under /media: playlists, segments, pictures, captions and downloads."""

import re

import msgspec
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from media.package.playlists import INDEX
from models.database import db
from models.library.media_access import MediaAccess, media_access
from models.videos import video_prefix
from runtime.services import services
from runtime.viewers import Place
from web.auth.access import is_open
from web.auth.origins import limit_readers
from web.auth.viewing import NO_SUCH_VIDEO, require_viewer
from web.delivery import captions, download, playlists, previews
from web.delivery.files import stored_file
from web.delivery.posters import poster_width, small_poster
from web.delivery.texts import Text, takes_gzip, text_file
from web.delivery.waiting import waiting_room
from web.errors import ApiError, Problem, or_404
from web.headers import ANY_ORIGIN, is_limited
from web.routing import Answer, public, route
from web.threads import MEDIA, STORE_READS

MEDIA_TYPES = {
    "m3u8": "application/vnd.apple.mpegurl",
    "m4s": "video/mp4",
    "mp4": "video/mp4",
    "vtt": "text/vtt; charset=utf-8",
    "jpg": "image/jpeg",
    "webp": "image/webp",
}

# A video can turn private at any moment, so no shared cache may answer without asking. A browser may keep
# what it was given while the video was open, since a stored file never changes.
PRIVATE = "private, no-cache"
CHANGING = "public, no-cache"
IMMUTABLE = "public, max-age=31536000, s-maxage=0, immutable"

# Browsers never let a page read a wildcard's response to a request with cookies, so this opens nothing.
CORS = ANY_ORIGIN | {"Access-Control-Expose-Headers": "Content-Range, Accept-Ranges, ETag, Date, Retry-After"}
REDIRECT_SECONDS = 60

CAPTION = re.compile(r"captions/([\w-]{1,64})\.(vtt|m3u8)", re.ASCII)
IN_STREAM = re.compile(rf"\w+/(?:([\w-]{{1,64}})/)?([\w-]{{1,64}}\.(?:{'|'.join(MEDIA_TYPES)}))", re.ASCII)


@public
async def media(request: Request) -> Answer:
    return await MEDIA.run(request, _answer, request)


def _answer(request: Request) -> Answer:
    """One trip to a thread serves the database and the disk: a second costs a fifth of the throughput."""
    video_id, _, token = request.path_params["video"].partition("~")
    name = request.path_params["name"]
    with db.connection_context():
        video = or_404(media_access(video_id, stream_id=name.partition("/")[0]), NO_SUCH_VIDEO)
        require_viewer(request, video, token)
        limit_readers(request, origins := msgspec.json.decode(video.allowed_origins))
        text = _render(video_id, video, name)
        awaited = previews.awaited(name) if video.is_draft and video.is_served else None
    if awaited:
        return _once_stored(request, awaited)
    changing, immutable = (CHANGING, IMMUTABLE) if is_open(video) else (PRIVATE, PRIVATE)

    if name == "video.mp4" and video.downloadable and video.stream_id:
        return download.answer(request, video_id, video.stream_id, changing)
    if text:
        return text_file(request, text, _media_type(name), changing)
    # Only what is named here is ever served, and the original is not.
    if name != video.custom_poster and not (IN_STREAM.fullmatch(name) and video.is_served):
        raise ApiError(Problem.NOT_FOUND)
    key = video_prefix(video_id) + name
    if name.endswith((".m3u8", ".vtt")) and takes_gzip(request) and "range" not in request.headers:
        return _stored_text(request, key, immutable)
    if name in (video.custom_poster, video.poster) and (width := request.query_params.get("width")):
        return small_poster(request, key, poster_width(width), immutable)
    if is_open(video) and not is_limited(origins) and (url := _bucket_url(request, key)):
        return RedirectResponse(url, 302)
    return stored_file(request, key, _media_type(name), {"Cache-Control": immutable})


async def _once_stored(request: Request, place: Place) -> Answer:
    """It is then judged afresh, since the video may have turned private meanwhile."""
    await waiting_room.wait(request, place)
    return await MEDIA.run(request, _answer, request)


@public
async def preflight(request: Request) -> Response:
    allowed = {"Access-Control-Allow-Headers": "*", "Access-Control-Max-Age": "86400"}
    return Response(status_code=204, headers=allowed)


def _render(video_id: str, video: MediaAccess, name: str) -> Text | None:
    """A file that is made on request."""
    text = None
    if name == "master.m3u8" and video.stream_id:
        text = playlists.master(video.stream_id)
    elif match := CAPTION.fullmatch(name):
        language, kind = match.groups()
        revision = captions.revision_of(video_id, language)
        if revision is not None and kind == "vtt":
            return captions.vtt(video_id, language, revision)
        if revision is not None and video.stream_id:
            text = playlists.captions(video.stream_id, language)
    elif (match := IN_STREAM.fullmatch(name)) and video.is_served:
        stream_id, (rendition, file) = name.partition("/")[0], match.groups()
        if file == INDEX and rendition and video.is_draft:
            return previews.playlist(stream_id, rendition)
        if file == previews.MASTER and not rendition:
            text = previews.master(stream_id)
    return Text(text) if text else None


async def _stored_text(request: Request, key: str, cache_control: str) -> Response:
    def read() -> Response:
        text = b"".join(services().storage.read(key)).decode()
        return text_file(request, Text(text), _media_type(key), cache_control)

    return await STORE_READS.run(request, read)


def _media_type(name: str) -> str:
    return MEDIA_TYPES[name.rpartition(".")[2]]


def _bucket_url(request: Request, key: str) -> str | None:
    """Only for what is open to all, since nothing can take a presigned URL back. It also refuses HEAD."""
    site = services()
    if site.settings.s3_redirect and key.endswith(".m4s") and request.method == "GET":
        return site.storage.presign(key, REDIRECT_SECONDS, _media_type(key))
    return None


routes = [route("/media/{video}/{name:path}", get=media, options=preflight, headers=CORS)]
