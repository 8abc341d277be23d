"""The list of collections, and one collection's page."""

from collections import Counter
from typing import Any

from peewee import Case
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.database import db
from models.library.catalog import videos_by_id
from models.library.collections import Collection
from models.library.contents import WATCHABLE, videos_in
from models.library.search import mentioning
from models.videos import KEPT, Video
from web.api.library.collections import CollectionSearch, list_collections
from web.auth.viewing import existing_collection, shown_in
from web.pages.admin.layout import admin_page
from web.pages.admin.paging import to_last_page
from web.pages.queries import search_from
from web.pages.viewer.sharing import COLLECTION_FRAME, embed_code
from web.proxy import origin
from web.routing import route
from web.views.collections import collection_summaries
from web.views.descriptions import VideoPage, page_count, summaries

PER_PAGE = 100
# Why strangers would not see a video. A change of its visibility mends only some of these.
OBSTACLE = Case(
    None, [(~WATCHABLE, "failed"), (Video.password_hash.is_null(False), "password")], Video.visibility
)
MENDABLE = ("private", "unlisted")


def collections_page(request: Request) -> Response:
    search = search_from(request, "q", "page")
    found = list_collections(CollectionSearch(q=search.q, page=search.page, per_page=24), "")
    if found.page > found.pages:
        return to_last_page(found.pages, request.url.path, q=search.q)
    return admin_page("admin/collections.html", search=search, found=found, origin=origin(request))


def one_collection_page(request: Request) -> Response:
    collection, site = existing_collection(request.path_params["id"]), origin(request)
    search, only_hidden = search_from(request, "q", "page"), bool(request.query_params.get("hidden"))
    query = {"q": search.q, "hidden": int(only_hidden)}
    columns = Video.id, OBSTACLE, _is_hidden(collection), mentioning(search.q, for_admin=True)
    rows = db.execute(
        videos_in(collection.id, KEPT, *columns)
    ).fetchall()  # One pass, as it may be thousands.
    hidden = {each: obstacle for each, obstacle, is_hidden, _ in rows if is_hidden}
    listed = [each for each, _, is_hidden, matches in rows if matches and (is_hidden or not only_hidden)]
    if search.page > (pages := page_count(len(listed), PER_PAGE)):
        return to_last_page(pages, request.url.path, **query)
    videos = summaries(videos_by_id(listed[(search.page - 1) * PER_PAGE :][:PER_PAGE]))
    (described,) = collection_summaries([collection])
    return admin_page(
        "admin/collection.html",
        collection=described,
        found=VideoPage(videos, len(listed), search.page, pages),
        query=query,
        per_page=PER_PAGE,
        positions={row[0]: position for position, row in enumerate(rows, 1)},
        hidden=hidden,
        hidden_counts=Counter(hidden.values()),
        counts=Counter(obstacle for _, obstacle, _, _ in rows),
        mendable=MENDABLE,
        origin=site,
        embed_code=embed_code(collection, site + described.embed_url, COLLECTION_FRAME),
    )


def hidden_videos(request: Request) -> Response:
    """Those that strangers would see, if they had the collection's visibility."""
    collection = existing_collection(request.path_params["id"])
    is_mendable = KEPT & _is_hidden(collection) & OBSTACLE.in_(MENDABLE)
    rows = videos_in(collection.id, is_mendable, Video.id, Video.title, Video.visibility)
    return JSONResponse({"visibility": collection.visibility, "videos": list(rows.dicts())})


def _is_hidden(collection: Collection) -> Any:
    return ~shown_in(collection, "")


routes = [
    route("/admin/collections", get=collections_page),
    route("/admin/collections/{id}", get=one_collection_page),
    route("/admin/collections/{id}/hidden", get=hidden_videos),
]
