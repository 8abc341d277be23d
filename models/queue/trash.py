"""The trash. A video in it is closed to viewers and passed over by the queue, and keeps all that it has."""

from datetime import datetime, timedelta

from peewee import SQL, fn

from models.database import db
from models.fields import now
from models.library.edits import edit, locked
from models.queue.attempts import Attempt, Outcome
from models.queue.commands import delete
from models.sources import Source
from models.uploads import terminate_replacements
from models.videos import TRASHED, Status, Video

KEPT_FOR = timedelta(days=30)
BATCH = 100  # Videos deleted in one transaction, so that others may write in between.


def trash(video_id: str) -> bool:
    """One that is being processed stops with its segments kept, and goes on if it is restored."""
    with db.atomic():
        if not (video := locked(video_id)) or video.is_trashed:
            return False
        edit(video_id, trashed_at=now())
        if video.is_in_progress:
            edit(video_id, processing_status=Status.QUEUED)
            is_undecided = (Attempt.video_id == video_id) & Attempt.is_open & Attempt.outcome.is_null()
            Attempt.update(outcome=Outcome.SUSPENDED, error=None).where(is_undecided).execute()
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
    originals = Source.select(fn.SUM(Source.size)).where(Source.video_id == Video.id)
    sums = Video.select(fn.COUNT(SQL("*")), fn.SUM(Video.stream_size + fn.COALESCE(originals, 0)))
    videos, size = db.execute(sums.where(TRASHED)).fetchone()
    return videos, int(size or 0)
