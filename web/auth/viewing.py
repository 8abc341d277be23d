"""Holding a request for a video or a collection to the access rule, and the addresses of a video's files."""

from typing import Any

from starlette.requests import Request

from models.library.collections import Collection
from models.library.contents import WATCHABLE, collection_holding, open_to_strangers
from models.videos import KEPT, Video
from web.auth.access import Guarded, Stranger, asks_for_password, is_open, may_watch
from web.auth.identity import identify
from web.auth.viewing_tokens import holder_of
from web.errors import ApiError, Problem, or_404

NO_SUCH_VIDEO = "There is no such video, or it is private."
NO_SUCH_COLLECTION = "There is no such collection, or it is private."
UNLOCKED_COOKIE = "onereel_unlocked"  # Holds a password's token, for the path of one page.


def existing(video_id: str) -> Video:
    """For the admin, who may see them all."""
    return or_404(Video.get_or_none(Video.id == video_id), "There is no such video.")


def existing_collection(collection_id: str) -> Collection:
    return or_404(Collection.get_or_none(Collection.id == collection_id), "There is no such collection.")


def kept_video(video_id: str) -> Video:
    """The video of a viewer's page. One in the trash has none, even for the admin."""
    return or_404(Video.get_or_none(Video.id == video_id, KEPT), NO_SUCH_VIDEO)


def any_collection(collection_id: str) -> Collection:
    """For a viewer, who has yet to be held to the rule."""
    return or_404(Collection.get_or_none(Collection.id == collection_id), NO_SUCH_COLLECTION)


def no_such(table: type[Guarded]) -> str:
    return NO_SUCH_COLLECTION if table is Collection else NO_SUCH_VIDEO


def page_token(request: Request) -> str:
    return request.query_params.get("token") or request.cookies.get(UNLOCKED_COOKIE, "")


def viewable_collection(request: Request) -> tuple[Collection, str]:
    """The collection of a page's address, and the token to carry along."""
    found = any_collection(request.path_params["id"])
    return found, require_viewer(request, found, page_token(request))


def shown_in(collection: Collection, token: str) -> Any:
    """A condition on videos, for whoever `require_viewer` gave this token. The admin sees what viewers do."""
    return WATCHABLE if token or not is_open(collection) else open_to_strangers(collection.visibility)


def require_viewer(request: Request, item: Guarded, token: str) -> str:
    """Gives the token if that is what opened it. To a stranger, what is private looks like nothing at all.

    A request with a signed link stands or falls by it.
    """
    collection_id, _, own = token.rpartition("~")
    is_id = collection_id.isprintable() and collection_id
    within = collection_holding(item.id, collection_id) if is_id else None
    holder = holder_of(own if within else token, within or item) if token else Stranger()
    if within and isinstance(holder, Stranger):  # So that its player learns of the collection's new password.
        require_viewer(request, within, "")
    if holder and may_watch(holder, item, within):
        return "" if isinstance(holder, Stranger) else token
    if holder and may_watch(identify(request), item):  # Last, which spares most segments a query.
        return ""
    if asks_for_password(item):
        raise ApiError(Problem.PASSWORD_REQUIRED)
    raise ApiError(Problem.NOT_FOUND, "This link is not valid." if is_open(item) else no_such(type(item)))


def media_root(video_id: str, token: str = "", origin: str = "") -> str:
    """The token is in the path, so that the relative URLs in playlists and storyboards inherit it."""
    return f"{origin}/media/{video_id}{'~' if token else ''}{token}/"
