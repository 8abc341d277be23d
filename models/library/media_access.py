"""What decides which of a video's files a request may have."""

from datetime import datetime
from typing import NamedTuple

from models.database import db
from models.fields import now
from models.streams import Stream
from models.videos import IN_PROGRESS


class MediaAccess(NamedTuple):
    id: str
    visibility: str
    password_hash: str | None
    trashed_at: datetime | str | None
    downloadable: bool
    processing_status: str
    stream_id: str | None
    poster: str | None
    custom_poster: str | None
    allowed_origins: str  # JSON. The site's, unless the video has its own.
    is_draft: bool | None  # Of the stream that was asked for. None if the video has no such stream now.

    @property
    def is_trashed(self) -> bool:
        return self.trashed_at is not None

    @property
    def is_served(self) -> bool:
        return self.is_draft is not None and (not self.is_draft or self.processing_status in IN_PROGRESS)


def media_access(video_id: str, stream_id: str) -> MediaAccess | None:
    """In plain SQL, since it runs for every segment served."""
    query = (
        "SELECT id, visibility, password_hash, trashed_at, downloadable, processing_status, stream_id, "
        "poster, custom_poster, COALESCE(NULLIF(allowed_origins, '[]'), (SELECT allowed_origins FROM site)), "
        f"(SELECT is_draft FROM streams WHERE id = {db.param} AND video_id = videos.id "
        f"AND (expires_at IS NULL OR expires_at > {db.param})) FROM videos WHERE id = {db.param}"
    )
    rows = db.execute_sql(query, (stream_id, Stream.expires_at.db_value(now()), video_id)).fetchall()
    return MediaAccess(*rows[0]) if rows else None
