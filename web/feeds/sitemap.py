"""What search engines are told: robots.txt, and a sitemap with Google's video extension."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from models.library.catalog import videos_by_id
from models.library.listed import count_listed, listed_collections, listed_ids
from web.errors import or_404
from web.feeds.documents import xml_document
from web.pages.queries import search_from
from web.proxy import origin
from web.routing import public, route
from web.views.descriptions import page_count

PER_PAGE = 200  # Of videos, and of collections. The protocol allows far more, but then none would be quick.
# Not the videos' pages: a robot that may not fetch an unlisted one would never see its `noindex`.
DISALLOWED = ("/admin", "/api/", "/login", "/uploads", "/*?q=", "/*&q=")


@public
async def robots(request: Request) -> Response:
    rules = "".join(f"Disallow: {path}\n" for path in DISALLOWED)
    return PlainTextResponse(f"User-agent: *\n{rules}\nSitemap: {origin(request)}/sitemap.xml\n")


@public
def sitemap(request: Request) -> Response:
    """A small site's is one file. A larger one's is an index of pages, on which older videos come first."""
    page = search_from(request, "page").page
    collections, all_collections = listed_collections(page=page, per_page=PER_PAGE)
    if "page" not in request.query_params:
        pages = page_count(max(count_listed(), all_collections), PER_PAGE)
        if pages > 1:
            return xml_document(request, "feeds/sitemap_index.xml", "application/xml", pages=pages)
    videos = videos_by_id(listed_ids(page, PER_PAGE, oldest_first=True))
    or_404(page == 1 or videos or collections)
    return xml_document(
        request, "feeds/sitemap.xml", "application/xml", page=page, videos=videos, collections=collections
    )


routes = [route("/robots.txt", get=robots), route("/sitemap.xml", get=sitemap)]
