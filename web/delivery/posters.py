"""Posters at the sizes that lists show them in. A stored one never changes, so what is made of it is kept."""

from functools import lru_cache

from starlette.requests import Request
from starlette.responses import Response

from media.thumbnails.images import image_size, shrink
from runtime.services import services
from web.delivery.files import digest, is_cached
from web.errors import ApiError, Problem
from web.threads import IMAGES

WIDTHS = (160, 320, 480, 720)  # Only these, so that nobody can ask for endless new ones.


def poster_width(asked: str) -> int:
    if asked not in map(str, WIDTHS):
        raise ApiError(Problem.INVALID, f"`width` must be one of {', '.join(map(str, WIDTHS))}.")
    return int(asked)


async def small_poster(request: Request, key: str, width: int, cache_control: str) -> Response:
    headers = {"ETag": f'"{digest(key.encode())}-{width}"', "Cache-Control": cache_control}
    if is_cached(request, headers["ETag"]):
        return Response(status_code=304, headers=headers)
    jpeg = await IMAGES.run(request, _shrunk, key, width)
    return Response(jpeg, headers=headers, media_type="image/jpeg")


@lru_cache(maxsize=1024)
def poster_size(key: str) -> tuple[int, int]:
    with services().storage.read(key, 0, 65536) as header:
        return image_size(header.read())


@lru_cache(maxsize=256)
def _shrunk(key: str, width: int) -> bytes:
    with services().storage.read(key) as poster:
        return shrink(poster.read(), width)
