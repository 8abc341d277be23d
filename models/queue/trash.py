"""The trash. A video in it is closed to viewers and passed over by the queue, and keeps all that it has."""

from datetime import datetime, timedelta

from peewee import SQL, Case, fn

from models.database import db
from models.fields import now
from models.library.edits import locked
from models.queue.commands import delete
from models.sources import Source
from models.uploads import terminate_replacements
from models.videos import IN_PROGRESS, KEPT, Status, Video

KEPT_FOR = timedelta(days=30)
BATCH = 100  # Videos deleted in one transaction, so that others may write in between.

TRASHED = Video.trashed_at.is_null(False)


def trash(video_id: str) -> bool:
    """One that is being processed stops, and waits its turn again if it is restored."""
    is_running = Video.processing_status.in_(IN_PROGRESS)
    status = Case(None, [(is_running, Status.QUEUED)], Video.processing_status)
    with db.atomic():
        trashed = Video.update(trashed_at=now(), processing_status=status).where(Video.id == video_id, KEPT)
        if not trashed.execute():
            return False
        terminate_replacements(video_id)
        return True


def restore(video_id: str) -> bool:
    return bool(Video.update(trashed_at=None).where(Video.id == video_id, TRASHED).execute())


def empty(before: datetime) -> None:
    """Delete for good all that was put in by then."""
    due = Video.select(Video.id).where(TRASHED, Video.trashed_at <= before).limit(BATCH)
    while video_ids := sorted(video_id for (video_id,) in db.execute(due)):
        with db.atomic():
            for video_id in video_ids:
                if (video := locked(video_id)) and video.is_trashed:  # It may just have been restored.
                    delete(video_id)


def expire_trash() -> None:
    empty(now() - KEPT_FOR)


def trash_totals() -> tuple[int, int]:
    """How many videos it holds, and the bytes of their originals and streams."""
    videos, streams = db.execute(
        Video.select(fn.COUNT(SQL("*")), fn.SUM(Video.stream_size)).where(TRASHED)
    ).fetchone()
    originals = Source.select(fn.SUM(Source.size)).where(
        Source.video_id.in_(Video.select(Video.id).where(TRASHED))
    )
    return videos, int(streams or 0) + int(originals.scalar() or 0)
