"""All that a player is told about a video. Anyone who may watch gets it, so it holds no error's text."""

from msgspec import Struct

from media.package.playlists import CaptionLink
from media.plan import Chapter
from models.videos import Status, Video
from web.auth.viewing import existing, media_root
from web.pages.rendering import link
from web.views.chapters import chapters_of
from web.views.status import MediaUrls, media_urls
from web.views.streams import caption_links, plan_of, shown_stream

WAITING = "It will play here as soon as there is something to show."
STOPPED = "Processing has stopped. Its owner has to start it again."


class Playback(Struct, frozen=True, kw_only=True):
    is_finished: bool  # It stays so while the video is processed again.
    source_url: str | None
    stream_id: str | None
    content_id: str | None  # Streams with the same one show the same thing at the same time.
    message: str | None  # What is shown when there is no source.
    poster_url: str | None
    storyboard_url: str | None
    captions: list[CaptionLink]
    chapters: list[Chapter]
    rung_names: dict[int, str]  # By height. A rung is named after its box, which its picture may not fill.
    duration: float
    width: int
    height: int
    poll_url: str
    poll_seconds: float  # When to ask again.


def playback(video: Video, token: str = "") -> Playback:
    urls = media_urls(video, token)
    stream = shown_stream(video) if urls.manifest_url or urls.preview_url else None
    if stream and not stream.is_draft and stream.id != video.stream_id:  # Published since the row was read.
        urls = media_urls(existing(video.id), token)
    plan = plan_of(stream) if stream else None
    source_url = urls.manifest_url or urls.preview_url
    root = media_root(video.id, token)
    return Playback(
        is_finished=bool(urls.manifest_url),
        source_url=source_url,
        stream_id=stream.id if stream else None,
        content_id=stream.source_id if stream else None,
        message=None if source_url else STOPPED if video.processing_status == Status.FAILED else WAITING,
        poster_url=urls.poster_url,
        storyboard_url=urls.storyboard_url,
        captions=caption_links(video.id, root, with_revision=True) if source_url else [],
        chapters=chapters_of(video, plan)[0] if plan else [],
        rung_names={rung.height: rung.name for rung in plan.rungs} if plan else {},
        duration=plan.duration if plan else 0,
        width=plan.width if plan else 0,
        height=plan.height if plan else 0,
        poll_url=link(f"/watch/{video.id}/playback", token=token),
        poll_seconds=_poll_seconds(video, urls),
    )


def _poll_seconds(video: Video, urls: MediaUrls) -> float:
    """Often only in the moments before a first picture, when a late poll is time that a viewer waits."""
    if urls.manifest_url:
        return 15  # A player that loads nothing has no other way to learn of a replacement.
    if video.is_in_progress:
        return 1 if urls.preview_url else 0.2
    return 0.5 if video.processing_status == Status.QUEUED else 2
