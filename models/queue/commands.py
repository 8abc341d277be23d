"""The changes of state that an operator asks for. They only write rows; the worker notices within a second.

Each says whether it applied, which it does not when the video is missing or in the wrong state.
"""

from peewee import fn

from models.database import db
from models.discards import discard
from models.library.edits import edit, locked
from models.queue.attempts import Attempt
from models.queue.order import WAITING, head_rank
from models.queue.replacing import drop_previous
from models.sources import Source, discard_unused
from models.streams import Stream, discard_draft
from models.uploads import terminate_replacements
from models.videos import Status, Video, video_prefix
from models.webhooks import announce

CANCELLED = "Processing was cancelled."


def retry(video_id: str) -> bool:
    return edit(video_id, processing_status=Status.QUEUED, processing_error=None)


def cancel(video_id: str) -> bool:
    """For a video that waits or runs, or whose previous source could not be put back."""
    with db.atomic():
        if not (video := locked(video_id)) or not (video.is_unfinished or video.is_putting_back):
            return False
        _give_up(video)
        return True


def delete_source(video_id: str, source_id: str) -> bool:
    """For its next or its previous one."""
    with db.atomic():
        if not (video := locked(video_id)):
            return False
        if is_previous := source_id == video.previous_source_id:
            drop_previous(video_id)
        if is_next := source_id == video.next_source_id:
            _give_up(video)
        return is_previous or is_next


def process_next(video_id: str) -> bool:
    """For a video that waits."""
    moved = Video.update(queue_rank=head_rank())
    return bool(moved.where(Video.id == video_id, WAITING).execute())


def delete(video_id: str) -> bool:
    with db.atomic():
        if not Video.delete().where(Video.id == video_id).execute():
            return False
        discard(video_id, video_prefix(video_id))
        terminate_replacements(video_id)
        Stream.delete().where(Stream.video_id == video_id).execute()
        # An open attempt stays until the worker has stopped it.
        Attempt.delete().where(Attempt.video_id == video_id, Attempt.is_open.is_null()).execute()
        return True


def _give_up(video: Video) -> None:
    """A video that has a stream goes back to it, and any other fails."""
    columns: dict[str, object] = {"processing_status": Status.FAILED, "processing_error": CANCELLED}
    if video.stream_id:
        columns = {"processing_status": Status.COMPLETED, "processing_error": None, "stream_warnings": None}
        columns["warnings"] = fn.COALESCE(Video.stream_warnings, Video.warnings)
    if source := Source.get_or_none(Source.id == video.next_source_id):
        notice = f"The replacement with “{source.filename or 'a new file'}” was cancelled."
        columns |= {"next_source_id": None, "queued_at": None, "work": None, "notice": notice}
    edit(video.id, queue_rank=0, **columns)
    discard_unused(video.id)
    discard_draft(video.id)
    announce(video.id)
