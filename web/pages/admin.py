"""The admin's pages. They only show: every change goes from the browser to the JSON API."""

from datetime import timedelta

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from models.access import MIN_PASSWORD_LENGTH, PASSWORD_IS_FIXED, Admin
from models.fields import now
from models.queue.replacing import PREVIOUS_KEPT_FOR
from models.videos import IN_PROGRESS, Video
from web.api.server import storage_in_use
from web.api.tokens import list_tokens
from web.api.uploads import UploadQuery, list_uploads
from web.api.webhooks import list_webhooks
from web.auth.viewing import existing
from web.commands import how_to_run
from web.monitor import monitor
from web.pages import selection
from web.pages.playback import playback
from web.pages.queries import search_from
from web.pages.rendering import link, page, with_player
from web.pages.sharing import embed_code, frame_size
from web.proxy import origin
from web.routing import route
from web.views.descriptions import SourceRecord, details, summaries, video_page
from web.views.status import STAGES, queue_status

NEWS_FOR = timedelta(hours=1)  # How long a video's page begins by saying that it was replaced.


def videos_page(request: Request) -> Response:
    search = search_from(request, "q", "status", "page", per_page=25)
    found = video_page(search)
    if found.page > found.pages:  # As after deleting all that was on the last page.
        last = found.pages if found.pages > 1 else None
        return RedirectResponse(link("/admin", page=last, q=search.q, status=search.status), 303)
    running = Video.select().where(Video.processing_status.in_(IN_PROGRESS)).limit(1)
    return _admin_page(
        "admin/videos.html",
        search=search,
        found=found,
        queue=queue_status(),
        uploads=list_uploads(UploadQuery()).uploads,
        how_to_run=how_to_run,
        usual_messages=STAGES,
        running=summaries(list(running)),
        origin=origin(request),
    )


def one_video_page(request: Request) -> Response:
    video, site = existing(request.path_params["id"]), origin(request)
    described, uploads = details(video), list_uploads(UploadQuery(per_page=200)).uploads
    response = _admin_page(
        "admin/video.html",
        video=described,
        uploads=[upload for upload in uploads if upload.replaces == video.id],
        cancellation=video.notice,
        is_newly_replaced=_is_newly_replaced(described.previous_source),
        kept_days=PREVIOUS_KEPT_FOR.days,
        playback=playback(video),
        origin=site,
        embed_code=embed_code(video, f"{site}/embed/{video.id}", frame_size(video)),
    )
    return with_player(response)


def settings_page(request: Request) -> Response:
    return _admin_page(
        "admin/settings.html",
        origin=origin(request),
        storage=storage_in_use(),
        tokens=list_tokens().tokens,
        webhooks=list_webhooks().webhooks,
        fixed_password=Admin.get().password_is_fixed and PASSWORD_IS_FIXED,
        min_password_length=MIN_PASSWORD_LENGTH,
    )


def _is_newly_replaced(previous: SourceRecord | None) -> bool:
    if not (previous and previous.expires_at):
        return False
    replaced_at = previous.expires_at - PREVIOUS_KEPT_FOR
    return now() - replaced_at < NEWS_FOR


def _admin_page(template: str, **context: object) -> Response:
    return page(template, storage_fault=monitor.storage.fault, is_disk_full=monitor.is_disk_full, **context)


routes = [
    route("/admin", get=videos_page),
    route("/admin/videos/{id}", get=one_video_page),
    route("/admin/settings", get=settings_page),
    *selection.routes,
]
