"""Holding a request for a video to the access rule, and the addresses at which a video is seen."""

import time
from collections.abc import Mapping

from starlette.requests import Request

from models.videos import Video
from web.auth.access import LinkHolder, Stranger, may_watch
from web.auth.identity import identify, signer
from web.errors import ApiError, Problem, or_404

NO_SUCH_VIDEO = "There is no such video, or it is private."


def existing(video_id: str) -> Video:
    """For the admin, who may see them all."""
    return or_404(Video.get_or_none(Video.id == video_id), "There is no such video.")


def viewable(request: Request, video_id: str, query: Mapping[str, str]) -> tuple[Video, str]:
    """The video of a page's address, and the `?token=` to carry along if it is a signed link."""
    token = query.get("token", "")
    video = or_404(Video.get_or_none(Video.id == video_id), NO_SUCH_VIDEO)
    require_viewer(request, video.id, video.visibility, token)
    return video, token


def require_viewer(request: Request, video_id: str, visibility: str, token: str) -> None:
    """A request with a token stands or falls by it. To a stranger, a private video looks like none at all."""
    is_open = may_watch(Stranger(), video_id, visibility)
    if is_open and not token:  # Which spares each segment a query.
        return
    principal = _signed_link(video_id, token) if token else identify(request)
    if not (principal and may_watch(principal, video_id, visibility)):
        raise ApiError(Problem.NOT_FOUND, "This link is not valid." if is_open else NO_SUCH_VIDEO)


def link_token(video_id: str, expiry: int) -> str:
    """Opens one video until a time, in seconds since 1970."""
    return signer("link").sign(f"{video_id}.{expiry}").decode().removeprefix(f"{video_id}.")


def media_root(video_id: str, token: str = "", origin: str = "") -> str:
    """The token is in the path, so that the relative URLs in playlists and storyboards inherit it."""
    return f"{origin}/media/{video_id}{'~' if token else ''}{token}/"


def _signed_link(video_id: str, token: str) -> LinkHolder | None:
    """None for a token that was not made here for this video."""
    if token.count(".") != 1 or not signer("link").validate(f"{video_id}.{token}"):
        return None
    if int(token.partition(".")[0]) <= time.time():
        raise ApiError(Problem.LINK_EXPIRED)
    return LinkHolder(video_id)
