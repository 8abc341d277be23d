"""The public lists: the home page with its search, and all collections."""

from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from models.library.catalog import FEW
from models.library.listed import listed_collections, listed_videos, newest_collections
from web.errors import ApiError, Problem
from web.pages.queries import search_from
from web.pages.viewer.cards import collection_cards, video_card
from web.pages.viewer.layout import viewer_page
from web.routing import public, route
from web.views.descriptions import page_count
from web.views.site import site_details

PER_PAGE = 24
COLLECTIONS_AT_HOME = 8


class Paging(NamedTuple):
    total: int
    page: int
    pages: int


@public
def home(request: Request) -> Response:
    search = search_from(request, "q", "page")
    videos, total = listed_videos(search.page, PER_PAGE, search.q)
    collections = newest_collections(search.q, COLLECTIONS_AT_HOME + 1) if search.page == 1 else []
    return viewer_page(
        request,
        site_details(),
        "viewer/home.html",
        q=search.q,
        found=paging(total, search.page, PER_PAGE),
        videos=[video_card(video) for video in videos],
        collections=collection_cards(collections[:COLLECTIONS_AT_HOME]),
        has_more_collections=len(collections) > COLLECTIONS_AT_HOME,
        is_counted=not search.q or total < FEW,
    )


@public
def collections(request: Request) -> Response:
    search = search_from(request, "q", "page")
    rows, total = listed_collections(search=search.q, page=search.page, per_page=PER_PAGE)
    found, cards = paging(total, search.page, PER_PAGE), collection_cards(rows)
    return viewer_page(
        request, site_details(), "viewer/collections.html", q=search.q, found=found, collections=cards
    )


def paging(total: int, page: int, per_page: int) -> Paging:
    if page > (pages := page_count(total, per_page)):
        raise ApiError(Problem.NOT_FOUND, f"There is no such page. The list ends on page {pages:,}.")
    return Paging(total, page, pages)


routes = [route("/", get=home), route("/c", get=collections)]
