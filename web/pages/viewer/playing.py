"""What every page with a player is told of its video, be it alone or in a collection."""

from typing import Any

from starlette.requests import Request

from models.videos import Video
from web.auth.viewing import media_root
from web.headers import is_limited
from web.pages.queries import start_seconds
from web.pages.viewer.playback import playback
from web.views.downloads import downloads_of
from web.views.markdown import as_html
from web.views.site import origins_for
from web.views.streams import shown_stream


def playing(request: Request, video: Video, token: str, shared_url: str) -> dict[str, Any]:
    """`token` opens the video's files. `shared_url` is the page's address as a viewer may pass it on."""
    asked_start, state = request.query_params.get("t", ""), playback(video, token)
    stream = shown_stream(video) if video.downloadable and video.stream_id else None
    return {
        "video": video,
        "playback": state,
        "start": start_seconds(asked_start) if asked_start else None,  # Or else where the viewer left off.
        "autoplay": request.query_params.get("autoplay") in ("1", "true"),
        "description": as_html(video.description, shared_url, state.duration),
        "downloads": downloads_of(stream, media_root(video.id, token)) if stream else [],
        "shared_url": shared_url,
        "is_limited": is_limited(origins_for(video)),
    }
