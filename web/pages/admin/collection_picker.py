"""What the collection picker offers for the words typed into it."""

from peewee import Case, fn
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.database import paged
from models.library.collections import Collection
from models.library.contents import overviews
from models.library.search import containing, fold
from models.videos import KEPT
from web.pages.queries import search_from
from web.routing import route

OFFERED = 20


def offered_collections(request: Request) -> Response:
    """The newest, or else the closest matches, so that a title typed in full always comes first."""
    words = search_from(request, "q").q
    starts = fn.SUBSTR(Collection.search_text, 1, len(fold(words))) == fold(words)
    closest = [Case(None, [(starts, 0)], 1), fn.LENGTH(Collection.title)] if words else []
    found = Collection.select(
        Collection.id, Collection.title, Collection.visibility, Collection.password_hash
    )
    found = found.where(containing(words, Collection.search_text))
    rows, total = paged(found.order_by(*closest, Collection.created_at.desc(), Collection.id), 1, OFFERED)
    contents = overviews([each.id for each in rows], KEPT)
    offered = [
        {
            "id": each.id,
            "title": each.title,
            "visibility": each.visibility,
            "has_password": bool(each.password_hash),
            "video_count": contents[each.id][0],
        }
        for each in rows
        if each.id in contents  # Or it has just been deleted.
    ]
    return JSONResponse({"collections": offered, "total": total})


routes = [route("/admin/collection-picker", get=offered_collections)]
