"""The pages that need no sign-in."""

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from tasks.audience import note_viewer
from web.descriptions import video_page
from web.identity import is_admin
from web.pages.playback import playback
from web.pages.queries import search_from, start_seconds
from web.pages.rendering import link, page, with_player
from web.pages.sharing import frame_size
from web.proxy import origin
from web.routing import public, route
from web.viewing import viewable


@public
def home(request: Request) -> Response:
    search = search_from(request, "page", visibility="public", per_page=24)
    return page("viewer/home.html", found=video_page(search, playable=True), is_admin=is_admin(request))


@public
def watch(request: Request) -> Response:
    return with_player(_player_page(request, "viewer/watch.html", is_admin=is_admin(request)))


@public
def embed(request: Request) -> Response:
    autoplay = request.query_params.get("autoplay") in ("1", "true")
    return with_player(_player_page(request, "viewer/embed.html", autoplay=autoplay), embeddable=True)


@public
def poll_playback(request: Request) -> Response:
    video, token = viewable(request, request.path_params["id"])
    if not (state := playback(video, token)).source_url:  # They wait for the first picture.
        note_viewer(video.id)
    return Response(msgspec.json.encode(state), media_type="application/json")


def _player_page(request: Request, template: str, **context: object) -> Response:
    video, token = viewable(request, request.path_params["id"])
    site = origin(request)
    return page(
        template,
        video=video,
        playback=playback(video, token),
        start=start_seconds(request.query_params.get("t", "")),
        origin=site,
        watch_url=link(f"{site}/watch/{video.id}", token=token),
        embed_url=link(f"{site}/embed/{video.id}", token=token),
        frame_size=frame_size(video),
        **context,
    )


routes = [
    route("/", get=home),
    route("/watch/{id}", get=watch),
    route("/watch/{id}/playback", get=poll_playback),
    route("/embed/{id}", get=embed),
]
