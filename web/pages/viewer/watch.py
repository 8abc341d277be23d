"""One video's page and its embed."""

from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from models.library.catalog import videos_by_id
from models.library.collections import holding
from models.library.listed import listed_collections, listed_ids
from models.videos import Video
from web.auth.access import is_listed
from web.auth.origins import limit_readers
from web.auth.viewing import kept_video, page_token, require_viewer
from web.auth.viewing_tokens import link_only
from web.headers import ANY_ORIGIN
from web.pages.queries import start_text
from web.pages.rendering import link, with_player
from web.pages.viewer.cards import video_card
from web.pages.viewer.layout import viewer_page
from web.pages.viewer.playback import playback
from web.pages.viewer.playing import playing
from web.pages.viewer.sharing import frame_size, video_object
from web.proxy import origin
from web.routing import public, route
from web.views.site import origins_for, site_details

MORE = 4


@public
def watch(request: Request) -> Response:
    video = kept_video(request.path_params["id"])
    context = _context(request, video)
    # What is shared by its link alone leads nowhere else.
    others = [each for each in listed_ids(1, MORE + 1) if each != video.id] if is_listed(video) else []
    context["more"] = [video_card(each) for each in videos_by_id(others[:MORE])]
    context["collections"] = (
        listed_collections(holding(video.id), per_page=MORE)[0] if is_listed(video) else []
    )
    return with_player(viewer_page(request, site_details(), "viewer/watch.html", **context))


@public
def embed(request: Request) -> Response:
    video, site = kept_video(request.path_params["id"]), site_details()
    allowed = request.state.allowed_origins = origins_for(video)
    response = viewer_page(request, site, "viewer/embed.html", **_context(request, video))
    return with_player(response, embed_origin=origin(request), framers=allowed)


@public
def poll_playback(request: Request) -> Response:
    video = kept_video(request.path_params["id"])
    token = require_viewer(request, video, page_token(request))
    limit_readers(request, origins_for(video))
    return Response(msgspec.json.encode(playback(video, token)), media_type="application/json")


def _context(request: Request, video: Video) -> dict[str, Any]:
    token, site = require_viewer(request, video, page_token(request)), origin(request)
    shared = link_only(token)
    context = playing(request, video, token, link(f"{site}/watch/{video.id}", token=shared))
    start = start_text(context["start"] or 0)
    return context | {
        "is_listed": is_listed(video),
        "oembed_url": link(f"{site}/watch/{video.id}", token=shared, t=start),
        "embed_url": link(f"{site}/embed/{video.id}", token=shared, t=start),
        "frame_size": frame_size(video),
        "video_object": video_object(video, context["playback"], site),
    }


routes = [
    route("/watch/{id}", get=watch),
    route("/watch/{id}/playback", get=poll_playback, headers=ANY_ORIGIN),
    route("/embed/{id}", get=embed),
]
