"""Reading the videos: one, a page of them, or their totals."""

from typing import Any, NamedTuple

from peewee import NodeList, fn

from models.database import count, db, paged
from models.fields import now
from models.library.search import mentioning
from models.sources import Source
from models.streams import Stream
from models.videos import IN_PROGRESS, Video

PROCESSING = "processing"  # As a filter: any of the stages.
FEW = 500  # Up to this many matches, a search's page is sorted from their IDs.


class MediaAccess(NamedTuple):
    """What decides which of a video's files a request may have."""

    visibility: str
    processing_status: str
    stream_id: str | None
    poster: str | None
    custom_poster: str | None
    is_draft: bool | None  # Of the stream that was asked for. None if the video has no such stream now.

    @property
    def is_served(self) -> bool:
        return self.is_draft is not None and (not self.is_draft or self.processing_status in IN_PROGRESS)


def media_access(video_id: str, stream_id: str) -> MediaAccess | None:
    """In plain SQL, since it runs for every segment served."""
    query = (
        "SELECT visibility, processing_status, stream_id, poster, custom_poster, (SELECT is_draft "
        f"FROM streams WHERE id = {db.param} AND video_id = videos.id "
        f"AND (expires_at IS NULL OR expires_at > {db.param})) FROM videos WHERE id = {db.param}"
    )
    rows = db.execute_sql(query, (stream_id, Stream.expires_at.db_value(now()), video_id)).fetchall()
    return MediaAccess(*rows[0]) if rows else None


def find_videos(*, page: int = 1, per_page: int = 50, **filters: Any) -> tuple[list[Video], int]:
    """A page of them, newest first, and how many there are on all pages."""
    found = matching(**filters)
    if filters.get("search"):
        # Looking for a rare word in order of age would visit every row, at random. One scan is quicker.
        some = [video_id for (video_id,) in db.execute(found.select(Video.id).limit(FEW))]
        found = Video.select().where(Video.id.in_(some)) if len(some) < FEW else found
    return paged(found.order_by(Video.created_at.desc(), Video.id.desc()), page, per_page)


def matching(
    *,
    search: str = "",
    status: str | None = None,
    visibility: str | None = None,
    import_key: str | None = None,
    playable: bool = False,
) -> Any:
    """As a query."""
    conditions = mentioning(search)
    if status:
        conditions.append(Video.processing_status.in_(IN_PROGRESS if status == PROCESSING else [status]))
    if visibility:
        conditions.append(Video.visibility == visibility)
    if import_key is not None:
        first = Video.select(Video.id).where(Video.import_key == import_key)
        later = Source.select(Source.video_id).where(Source.import_key == import_key)
        conditions.append(Video.id.in_(first + later))
    if playable:
        conditions.append(Video.manifest_url.is_null(False))
    # In a row: `where` would nest them, and SQLite's parser gives up at about ninety.
    return Video.select().where(NodeList(conditions, " AND ")) if conditions else Video.select()


def stored_totals() -> tuple[int, int, int, int]:
    """How many videos there are, and the bytes of all originals, of the previous ones, and of the streams."""
    videos, streams = count(Video.select()), Video.select(fn.SUM(Video.stream_size)).scalar()
    originals = Source.select(fn.SUM(Source.size))
    previous = originals.where(Source.expires_at.is_null(False))
    return videos, int(originals.scalar() or 0), int(previous.scalar() or 0), int(streams or 0)
