"""The pages of statistics."""

from typing import cast

from starlette.requests import Request
from starlette.responses import Response

from models.library.collections import Collection
from models.statistics.reading import first_day
from models.statistics.tables import DIRECT, OTHER
from models.videos import Video
from web.auth.viewing import existing, existing_collection
from web.pages.admin.layout import admin_page
from web.pages.queries import no_such
from web.proxy import origin
from web.routing import route
from web.statistics import charts
from web.statistics.periods import PeriodName, PeriodQuery, period_of
from web.statistics.summary import scope_of, statistics

PERIODS = {"7d": "7 days", "30d": "30 days", "90d": "90 days", "365d": "12 months", "all": "All time"}
USUAL_PERIOD = "30d"
NOT_HOSTS = {DIRECT: "Direct, or this site", OTHER: "Other sites"}


def site_statistics_page(request: Request) -> Response:
    return _page(request, None, kind="site", api="/api/site")


def video_statistics_page(request: Request) -> Response:
    video = existing(request.path_params["id"])
    return _page(request, video, kind="video", api=f"/api/videos/{video.id}")


def collection_statistics_page(request: Request) -> Response:
    collection = existing_collection(request.path_params["id"])
    return _page(request, collection, kind="collection", api=f"/api/collections/{collection.id}")


def _page(request: Request, item: Video | Collection | None, **context: object) -> Response:
    period = request.query_params.get("period") or USUAL_PERIOD
    if period not in PERIODS:
        raise no_such("period")
    scope = scope_of(item)
    found = statistics(scope, period_of(PeriodQuery(cast(PeriodName, period)), scope.subject_id))
    return admin_page(
        "admin/statistics.html",
        item=item,
        origin=origin(request),
        found=found,
        has_history=bool(first_day(scope.subject_id)),
        period=period,
        periods=PERIODS,
        not_hosts=NOT_HOSTS,
        plays_chart=charts.plays_chart(found.days),
        retention_chart=charts.retention_chart(found.retention, scope.duration),
        watch_time=charts.watch_time,
        between=charts.between,
        **context,
    )


routes = [
    route("/admin/statistics", get=site_statistics_page),
    route("/admin/videos/{id}/statistics", get=video_statistics_page),
    route("/admin/collections/{id}/statistics", get=collection_statistics_page),
]
