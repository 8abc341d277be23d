"""A video as one ordinary MP4, put together from its stream's stored files while it is sent."""

import re
from contextlib import aclosing
from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from media.filenames import is_blank
from media.package.mp4 import Extent
from models.database import db
from models.streams import Stream
from models.videos import Video
from storage.base import StorageError
from web.delivery.chunks import Chunks, from_storage
from web.delivery.download_layouts import Choice, layouts
from web.delivery.files import assembled_file, attachment
from web.errors import ApiError, Problem, or_404
from web.routing import Answer
from web.views.downloads import renditions_by_size

MAX_NAME = 200  # Bytes. File systems take 255, and a browser adds to a name that is in use.
UNFIT_FOR_A_NAME = re.compile(r'[\\/:*?"<>|\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+')
COPIED = 16 * 1024  # Bytes of a layout at a time, so that a slow viewer keeps no more of it.


def answer(request: Request, video_id: str, stream_id: str, cache_control: str) -> Answer:
    """Call it from a thread that holds no database connection, once access is granted."""
    with db.connection_context():
        columns = Stream.select(Stream.id, Stream.video_id, Stream.variants)
        stream = or_404(columns.where(Stream.id == stream_id).get_or_none())
        title = Video.select(Video.title).where(Video.id == video_id).scalar() or ""
    sizes = renditions_by_size(stream)
    largest = or_404(next(iter(sizes), None))
    if (size := request.query_params.get("size", largest)) not in sizes:
        raise ApiError(Problem.INVALID, f"`size` must be one of {', '.join(sizes)}.")
    headers = {
        "Content-Type": "video/mp4",
        "Content-Disposition": attachment(file_name(title, "" if size == largest else f" ({size})")),
        "Cache-Control": cache_control,
    }
    return _send(request, Choice(stream.id, stream.prefix, sizes[size]), headers)


def file_name(title: str, suffix: str = "") -> str:
    """One that every system takes, and that is neither hidden nor shown backwards."""
    name = UNFIT_FOR_A_NAME.sub(" ", title).encode()[:MAX_NAME].decode(errors="ignore").strip(" .")
    return f"{'video' if is_blank(name) else name}{suffix}.mp4"


async def _send(request: Request, choice: Choice, headers: dict[str, str]) -> Response:
    layout = await layouts.get(request, choice)
    return assembled_file(request, layout.mp4.size, partial(_read, choice), headers | {"ETag": layout.etag})


async def _read(choice: Choice, span: range) -> Chunks:
    while span:
        part = await _first_part(choice, span)
        span = span[len(part) :]
        if isinstance(part, bytes):
            yield part
            continue
        try:
            async with aclosing(from_storage(choice.prefix + part.name, part.span)) as chunks:
                async for chunk in chunks:
                    yield chunk
        except StorageError:
            layouts.forget(choice)  # If an index was lost, the next request makes it again.
            raise


async def _first_part(choice: Choice, span: range) -> bytes | Extent:
    part = next((await layouts.again(choice)).mp4.parts(span))
    return part if isinstance(part, Extent) else bytes(part[:COPIED])
