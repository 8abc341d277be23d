"""Who may see a video, and at which addresses."""

import time

from starlette.requests import Request

from models.videos import Video, Visibility
from web.auth.identity import is_admin
from web.auth.signing import signer
from web.errors import ApiError, Problem

NO_SUCH_VIDEO = "There is no such video, or it is private."


def existing(video_id: str) -> Video:
    """For the admin, who may see them all."""
    if video := Video.get_or_none(Video.id == video_id):
        return video
    raise ApiError(Problem.NOT_FOUND, "There is no such video.")


def viewable(request: Request, video_id: str) -> tuple[Video, str]:
    """The video of a page's request, and the `?token=` to carry along if it is a signed link."""
    token = request.query_params.get("token", "")
    if not (video := Video.get_or_none(Video.id == video_id)):
        raise ApiError(Problem.NOT_FOUND, NO_SUCH_VIDEO)
    admit(request, video.id, video.visibility, token)
    return video, token


def admit(request: Request, video_id: str, visibility: str, token: str) -> None:
    """A request with a token stands or falls by it. To a stranger, a private video looks like none at all."""
    is_private = visibility == Visibility.PRIVATE
    if not token:
        if is_private and not is_admin(request):
            raise ApiError(Problem.NOT_FOUND, NO_SUCH_VIDEO)
    elif not (expiry := _expiry(video_id, token)):
        raise ApiError(Problem.NOT_FOUND, NO_SUCH_VIDEO if is_private else "This link is not valid.")
    elif expiry <= time.time():
        raise ApiError(Problem.LINK_EXPIRED)


def link_token(video_id: str, expiry: int) -> str:
    """Opens one video until a time, in seconds since 1970."""
    return signer("link").sign(f"{video_id}.{expiry}").decode().removeprefix(f"{video_id}.")


def media_root(video_id: str, token: str = "", origin: str = "") -> str:
    """The token is in the path, so that the relative URLs in playlists and storyboards inherit it."""
    return f"{origin}/media/{video_id}{'~' if token else ''}{token}/"


def _expiry(video_id: str, token: str) -> int:
    """Zero for a token that was not made here for this video."""
    seconds = token.partition(".")[0]
    is_ours = token.count(".") == 1 and signer("link").validate(f"{video_id}.{token}")
    return int(seconds) if is_ours else 0
