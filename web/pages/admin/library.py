"""The list of videos."""

from collections.abc import Sequence

from peewee import SQL, fn
from starlette.requests import Request
from starlette.responses import Response

from models.database import db
from models.library.catalog import FEW
from models.library.collections import Collection, Member
from models.videos import IN_PROGRESS, Video
from web.api.library.trash import get_trash
from web.api.uploads import UploadQuery, list_uploads
from web.commands import how_to_run
from web.pages.admin.layout import admin_page
from web.pages.admin.paging import PER_PAGE, to_last_page
from web.pages.admin.selection import MAX_IDS
from web.pages.queries import no_such, search_from
from web.proxy import origin
from web.routing import route
from web.views.descriptions import Search, summaries, video_page
from web.views.status import STAGES, queue_status

# The words for each sort's usual order, and for its reverse.
SORT_NAMES = {
    "date": ("Newest first", "Oldest first"),
    "title": ("Title, A to Z", "Title, Z to A"),
    "length": ("Longest first", "Shortest first"),
    "size": ("Largest first", "Smallest first"),
    "plays": ("Most played", "Least played"),
}
VIEW_COOKIE = "onereel_view"  # Set by static/js/admin/library/videos.js.


def videos_page(request: Request) -> Response:
    search = search_from(request, "q", "status", "collection", "sort", "order", "page", per_page=PER_PAGE)
    if search.sort not in SORT_NAMES:
        raise no_such("sort")
    filters = {"q": search.q, "status": search.status, "collection": search.collection}
    is_reversed = search.is_descending != Search(sort=search.sort).is_descending
    sorting = _sorting(search.sort, is_reversed)
    found = video_page(search, counts_all=False)
    if found.page > found.pages:
        return to_last_page(found.pages, "/admin", **filters, **sorting)
    running = Video.select().where(Video.processing_status.in_(IN_PROGRESS)).limit(1)
    return admin_page(
        "admin/videos.html",
        search=search,
        filters=filters,
        sorting=sorting,
        sorting_by=_sorting,
        sort_names=SORT_NAMES,
        found=found,
        is_counted=not search.q or found.total < FEW,
        is_grid=request.cookies.get(VIEW_COOKIE) == "grid",
        collection=Collection.get_or_none(Collection.id == search.collection) if search.collection else None,
        has_collections=Collection.select().exists(),
        memberships=_memberships([video.id for video in found.videos]),
        most_in_collection=MAX_IDS,
        trash=get_trash(),
        queue=queue_status(),
        uploads=list_uploads(UploadQuery()).uploads,
        how_to_run=how_to_run,
        usual_messages=STAGES,
        running=summaries(list(running)),
        origin=origin(request),
    )


def _sorting(sort: str, is_reversed: bool) -> dict[str, str | None]:
    """As the parameters of an address, which leaves out what is usual."""
    reverse = "desc" if sort == "title" else "asc"
    return {"sort": None if sort == "date" else sort, "order": reverse if is_reversed else None}


def _memberships(video_ids: Sequence[str]) -> dict[str, tuple[str, int]]:
    """Of each video that is in any collection: one's title, and how many there are."""
    rows = (
        Member.select(Member.video_id, fn.MIN(Collection.title), fn.COUNT(SQL("*")))
        .join(Collection, on=Collection.id == Member.collection_id)
        .where(Member.video_id.in_(video_ids))
        .group_by(Member.video_id)
    )
    return {video_id: (title, count) for video_id, title, count in db.execute(rows)}


routes = [route("/admin", get=videos_page)]
