"""The pages that need no sign-in."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from web.auth.access import may_manage
from web.auth.identity import identify
from web.auth.viewing import kept_video, page_token, require_viewer
from web.errors import ApiError, Problem
from web.headers import ANY_ORIGIN
from web.pages.queries import search_from, start_seconds, start_text
from web.pages.rendering import link, page, with_player
from web.pages.viewer.playback import playback
from web.pages.viewer.sharing import frame_size
from web.proxy import origin
from web.routing import public, route
from web.views.descriptions import video_page


@public
def home(request: Request) -> Response:
    found = video_page(search_from(request, "page", visibility="public", per_page=24))
    if found.page > found.pages:
        raise ApiError(Problem.NOT_FOUND, f"There is no such page. The list ends on page {found.pages:,}.")
    return page("viewer/home.html", found=found, is_admin=may_manage(identify(request)))


@public
def watch(request: Request) -> Response:
    return with_player(_player_page(request, "viewer/watch.html", is_admin=may_manage(identify(request))))


@public
def embed(request: Request) -> Response:
    autoplay = request.query_params.get("autoplay") in ("1", "true")
    response = _player_page(request, "viewer/embed.html", autoplay=autoplay)
    return with_player(response, embed_origin=origin(request))


@public
def poll_playback(request: Request) -> Response:
    video = kept_video(request.path_params["id"])
    token = require_viewer(request, video, page_token(request))
    return Response(msgspec.json.encode(playback(video, token)), media_type="application/json")


def _player_page(request: Request, template: str, **context: object) -> Response:
    video = kept_video(request.path_params["id"])
    token = require_viewer(request, video, page_token(request))
    site, asked_start = origin(request), request.query_params.get("t", "")
    start = start_seconds(asked_start)
    return page(
        template,
        video=video,
        playback=playback(video, token),
        start=start if asked_start else None,  # With none, a viewer goes on from where they left off.
        origin=site,
        watch_url=link(f"{site}/watch/{video.id}", token=token),
        shared_url=link(f"{site}/watch/{video.id}", token=token, t=start_text(start)),
        embed_url=link(f"{site}/embed/{video.id}", token=token, t=start_text(start)),
        frame_size=frame_size(video),
        **context,
    )


routes = [
    route("/", get=home),
    route("/watch/{id}", get=watch),
    route("/watch/{id}/playback", get=poll_playback, headers=ANY_ORIGIN),
    route("/embed/{id}", get=embed),
]
