"""The list of videos."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from models.videos import IN_PROGRESS, Video
from web.api.uploads import UploadQuery, list_uploads
from web.commands import how_to_run
from web.pages.admin.layout import admin_page
from web.pages.queries import search_from
from web.pages.rendering import link
from web.proxy import origin
from web.routing import route
from web.views.descriptions import summaries, video_page
from web.views.status import STAGES, queue_status


def videos_page(request: Request) -> Response:
    search = search_from(request, "q", "status", "page", per_page=25)
    found = video_page(search)
    if found.page > found.pages:  # As after deleting all that was on the last page.
        last = found.pages if found.pages > 1 else None
        return RedirectResponse(link("/admin", page=last, q=search.q, status=search.status), 303)
    running = Video.select().where(Video.processing_status.in_(IN_PROGRESS)).limit(1)
    return admin_page(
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


routes = [route("/admin", get=videos_page)]
