"""Giving the password of a video or a collection.

The answer is a token, which an embed on another site carries in its addresses. A page of our own gets it as a
cookie too, so that it stays out of the address bar, and is not shared along with the link.
"""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.library.collections import Collection
from models.passwords import is_password
from models.videos import Video
from web.auth.access import Guarded, asks_for_password, is_open
from web.auth.sign_in import set_cookie
from web.auth.throttle import PasswordQueue
from web.auth.viewing import UNLOCKED_COOKIE, no_such
from web.auth.viewing_tokens import password_token
from web.errors import ApiError, Problem
from web.headers import ANY_ORIGIN
from web.proxy import client_network
from web.routing import cross_site, public, read_form, route
from web.threads import PAGES, connected

_queue = PasswordQueue(PAGES)


@public
@cross_site
async def unlock_video(request: Request) -> Response:
    return await _unlock(request, Video)


@public
@cross_site
async def unlock_collection(request: Request) -> Response:
    return await _unlock(request, Collection)


async def _unlock(request: Request, table: type[Video | Collection]) -> Response:
    password = (await read_form(request)).get("password", "")
    item = await PAGES.run(request, connected, _reachable, table, request.path_params["id"])
    # Each has its own count, so that a password which is known earns no more guesses at another.
    guesser = f"{client_network(request)} {item.id}"
    token = await _queue.check(guesser, lambda: _token_for(item, password))
    response = JSONResponse({"token": token})
    set_cookie(request, response, UNLOCKED_COOKIE, token, None, request.url.path.removesuffix("/unlock"))
    return response


def _reachable(table: type[Video | Collection], item_id: str) -> Guarded:
    item = table.get_or_none(table.id == item_id)
    if not (item and (asks_for_password(item) or is_open(item))):
        raise ApiError(Problem.NOT_FOUND, no_such(table))
    return item


def _token_for(item: Guarded, password: str) -> str:
    """If the password was removed while its form stood open, any will do."""
    if item.password_hash and not is_password(password, item.password_hash):
        raise ApiError(Problem.WRONG_PASSWORD)
    return password_token(item)


routes = [
    route("/watch/{id}/unlock", post=unlock_video, headers=ANY_ORIGIN),
    route("/c/{id}/unlock", post=unlock_collection, headers=ANY_ORIGIN),
]
