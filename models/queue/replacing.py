"""Giving a video a new source: it waits as the next one, becomes the current one, and is then the previous.

`queue`, `swap` and `drop_previous` belong in a transaction that holds the video's row.
"""

from datetime import timedelta

from models.database import db
from models.fields import now
from models.library.captions import Caption
from models.library.edits import edit, locked
from models.sources import Source, discard_unused
from models.streams import Stream, discard_draft
from models.videos import Status, Video

PREVIOUS_KEPT_FOR = timedelta(days=30)


def queue(video_id: str, source_id: str) -> None:
    """Behind all that waits. It stops whatever else was being encoded for this video."""
    edit(
        video_id,
        next_source_id=source_id,
        processing_status=Status.QUEUED,
        processing_error=None,
        notice=None,
        queue_rank=0,
        queued_at=now(),
        work=None,
    )
    discard_draft(video_id)
    discard_unused(video_id)


def swap(video: Video) -> None:
    """What came from the earlier source closes at once, since it was taken out on purpose."""
    source = Source.get_by_id(video.next_source_id)
    Source.update(expires_at=None).where(Source.id == source.id).execute()
    Source.update(expires_at=now() + PREVIOUS_KEPT_FOR).where(Source.id == video.source_id).execute()
    edit(
        video.id,
        previous_source_id=video.source_id,
        source_id=source.id,
        next_source_id=None,
        filename=source.filename,
        size=source.size,
        queued_at=None,
    )
    discard_unused(video.id)
    for stream in list(Stream.select().where(Stream.video_id == video.id, Stream.source_id != source.id)):
        stream.discard()
    Caption.delete().where(Caption.video_id == video.id, Caption.is_embedded).execute()


def put_back(video_id: str, source_id: str) -> bool:
    """Queue the previous source. It stays the previous one meanwhile, so that cancelling does not lose it."""
    with db.atomic():
        if not (video := locked(video_id)) or video.previous_source_id != source_id:
            return False
        if not (video.is_putting_back and video.is_unfinished):
            queue(video_id, source_id)
        return True


def drop_previous(video_id: str) -> None:
    edit(video_id, previous_source_id=None)
    discard_unused(video_id)


def expire_previous() -> None:
    for source in list(Source.select(Source.id, Source.video_id).where(Source.expires_at <= now())):
        with db.atomic():
            if (video := locked(source.video_id)) and video.previous_source_id == source.id:
                drop_previous(video.id)
            Source.update(expires_at=None).where(Source.id == source.id).execute()  # It is being put back.
