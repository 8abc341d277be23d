"""The trash."""

import math
from datetime import datetime, timedelta

from starlette.requests import Request
from starlette.responses import Response

from models.fields import now
from web.api.library.trash import get_trash
from web.pages.admin.layout import admin_page
from web.pages.admin.paging import PER_PAGE, to_last_page
from web.pages.queries import search_from
from web.proxy import origin
from web.routing import route
from web.views.descriptions import video_page


def trash_page(request: Request) -> Response:
    search = search_from(request, "q", "page", trashed=True, sort="trashed", per_page=PER_PAGE)
    found = video_page(search)
    if found.page > found.pages:
        return to_last_page(found.pages, "/admin/trash", q=search.q)
    return admin_page(
        "admin/trash.html",
        search=search,
        found=found,
        trash=get_trash(),
        days_until=_days_until,
        origin=origin(request),
    )


def _days_until(moment: datetime) -> int:
    return max(0, math.ceil((moment - now()) / timedelta(days=1)))


routes = [route("/admin/trash", get=trash_page)]
