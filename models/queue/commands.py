"""The changes of state that an operator asks for. They only write rows; the worker notices within a second.

Each says whether it applied, which it does not when the video is missing or in the wrong state.
"""

from peewee import fn

from models.database import db
from models.discards import discard
from models.queue.attempts import Attempt
from models.queue.order import head_rank
from models.streams import Stream, discard_draft
from models.videos import IN_PROGRESS, Status, Video, video_prefix
from models.webhooks import announce

CANCELLED = "Processing was cancelled."


def retry(video_id: str) -> bool:
    queued = Video.update(processing_status=Status.QUEUED, processing_error=None)
    return bool(queued.where(Video.id == video_id).execute())


def cancel(video_id: str) -> bool:
    """For a video that waits or runs. One that has a stream goes back to it, and any other fails."""
    restored = Video.update(
        processing_status=Status.COMPLETED,
        warnings=fn.COALESCE(Video.stream_warnings, Video.warnings),
        stream_warnings=None,
        queue_rank=0,
    ).where(Video.stream_id.is_null(False))
    failed = Video.update(processing_status=Status.FAILED, processing_error=CANCELLED, queue_rank=0)
    unfinished = (Video.id == video_id) & Video.processing_status.in_([Status.QUEUED, *IN_PROGRESS])
    with db.atomic():
        if not (restored.where(unfinished).execute() or failed.where(unfinished).execute()):
            return False
        discard_draft(video_id)
        announce(video_id)
        return True


def process_next(video_id: str) -> bool:
    """For a video that waits."""
    moved = Video.update(queue_rank=head_rank())
    return bool(moved.where(Video.id == video_id, Video.processing_status == Status.QUEUED).execute())


def delete(video_id: str) -> bool:
    with db.atomic():
        if not Video.delete().where(Video.id == video_id).execute():
            return False
        discard(video_id, video_prefix(video_id))
        Stream.delete().where(Stream.video_id == video_id).execute()
        # An open attempt stays until the worker has stopped it.
        Attempt.delete().where(Attempt.video_id == video_id, Attempt.is_open.is_null()).execute()
        return True
