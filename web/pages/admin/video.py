"""One video's page."""

from datetime import timedelta

from starlette.requests import Request
from starlette.responses import Response

from models.fields import now
from models.queue.replacing import PREVIOUS_KEPT_FOR
from web.api.uploads import UploadQuery, list_uploads
from web.auth.viewing import existing
from web.headers import is_limited
from web.pages.admin.layout import admin_page
from web.pages.rendering import with_player
from web.pages.viewer.playback import playback
from web.pages.viewer.sharing import embed_code, frame_size
from web.proxy import origin
from web.routing import route
from web.views.chapters import as_lines
from web.views.descriptions import SourceRecord, details
from web.views.site import origins_for

NEWS_FOR = timedelta(hours=1)  # How long a video's page begins by saying that it was replaced.


def one_video_page(request: Request) -> Response:
    video, site = existing(request.path_params["id"]), origin(request)
    described, uploads = details(video), list_uploads(UploadQuery(per_page=200)).uploads
    allowed = origins_for(video)
    response = admin_page(
        "admin/video.html",
        video=described,
        uploads=[upload for upload in uploads if upload.replaces == video.id],
        cancellation=video.notice,
        is_newly_replaced=_is_newly_replaced(described.previous_source),
        kept_days=PREVIOUS_KEPT_FOR.days,
        playback=playback(video),
        chapter_lines=as_lines(described.chapters),
        embedders=allowed if is_limited(allowed) else [],
        origin=site,
        embed_code=embed_code(video, f"{site}/embed/{video.id}", frame_size(video)),
    )
    return with_player(response)


def _is_newly_replaced(previous: SourceRecord | None) -> bool:
    if not (previous and previous.expires_at):
        return False
    replaced_at = previous.expires_at - PREVIOUS_KEPT_FOR
    return now() - replaced_at < NEWS_FOR


routes = [route("/admin/videos/{id}", get=one_video_page)]
