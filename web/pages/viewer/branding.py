"""The files that give the public pages the operator's looks: the accent, the logo and icon, and covers."""

import re
from functools import lru_cache

from starlette.requests import Request
from starlette.responses import Response

from media.thumbnails.images import shrink
from models.library.images import Image, ImageFile
from models.site import Site
from web.auth.access import is_open
from web.auth.viewing import viewable_collection
from web.delivery import IMMUTABLE, PRIVATE
from web.delivery.files import from_memory, is_cached
from web.delivery.posters import poster_width
from web.errors import or_404
from web.headers import ANY_ORIGIN
from web.pages.assets import FOR_EVER, STYLES
from web.pages.viewer.accent import accent_styles
from web.routing import public, route

# An SVG that is opened by itself is a document.
INERT = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"}


@public
async def accent(request: Request) -> Response:
    """The address says it all, so it needs no database, and an error's page can use it."""
    colour = or_404(re.fullmatch(r"[0-9a-f]{6}", request.path_params["colour"]))[0]
    return Response(accent_styles(colour), headers={"Cache-Control": FOR_EVER}, media_type=STYLES)


@public
def site_image(request: Request) -> Response:
    image_id, site = request.path_params["image"], Site.get()
    or_404(image_id in (site.logo, site.icon))
    return _image(request, image_id, None, FOR_EVER)


@public
def cover(request: Request) -> Response:
    collection, _ = viewable_collection(request)
    image_id, width = request.path_params["image"], request.query_params.get("width")
    or_404(image_id == collection.cover)
    cache_control = IMMUTABLE if is_open(collection) else PRIVATE
    return _image(request, image_id, poster_width(width) if width else None, cache_control)


def _image(request: Request, image_id: str, width: int | None, cache_control: str) -> Response:
    headers = {"ETag": f'"{image_id}-{width or 0}"', "Cache-Control": cache_control}
    if is_cached(request, headers["ETag"]):
        return Response(status_code=304, headers=headers)
    file = _shrunk(image_id, width) if width else _stored(image_id)
    return from_memory(file.data, {**headers, **INERT, "Content-Type": file.content_type})


@lru_cache(maxsize=16)
def _stored(image_id: str) -> ImageFile:
    image = or_404(Image.get_or_none(Image.id == image_id))
    return ImageFile(image.content_type, bytes(image.data))


@lru_cache(maxsize=256)
def _shrunk(image_id: str, width: int) -> ImageFile:
    return ImageFile("image/jpeg", shrink(_stored(image_id).data, width))


routes = [
    route("/site/accent/{colour}.css", get=accent, headers=ANY_ORIGIN),
    route("/site/images/{image}", get=site_image, headers=ANY_ORIGIN),
    route("/c/{id}/covers/{image}.jpg", get=cover),
]
