"""The changes of state that the worker makes, from claiming a video to closing its attempt.

Those that take an attempt raise `Stale`, and change nothing, once it no longer speaks for its video.
"""

from itertools import pairwise
from typing import Any

from peewee import fn

from models.database import db
from models.fields import now
from models.queue import replacing
from models.queue.attempts import Attempt, Outcome
from models.queue.order import WAITING, head, head_rank
from models.sources import Source
from models.streams import StoredSegment, Stream, discard_draft, retire_published
from models.videos import IN_PROGRESS, Status, Video
from models.webhooks import announce

RESUMABLE = (Outcome.SUSPENDED, Outcome.LOST)


def claim(video: Video) -> Attempt | None:
    """Open an attempt if the video still heads the queue. Raises IntegrityError if one is open."""
    claimed = Video.update(
        processing_status=Status.PREPARING,
        processing_error=None,
        notice=None,
        queue_rank=0,
        stream_warnings=fn.COALESCE(Video.stream_warnings, Video.warnings),
    )
    with db.atomic():
        if head() == video and claimed.where(Video.id == video.id, WAITING).execute():
            size = Source.size_to_encode(video.id)
            return Attempt.create(video_id=video.id, source_size=size, work=video.work or 0)
    return None


def advance(attempt: Attempt) -> None:
    """To the next stage, if there is one."""
    if stage := dict(pairwise(IN_PROGRESS)).get(Status(attempt.stage)):
        with attempt.fence():
            attempt.update_video(processing_status=stage)
            attempt.record(stage=stage, retries=0, retry_at=None, error=None)


def warn(attempt: Attempt, warning: str) -> None:
    with attempt.fence():
        warnings = Video.get_by_id(attempt.video_id).warnings
        attempt.update_video(warnings=list(dict.fromkeys([*warnings, warning])))


def complete(attempt: Attempt, draft: Stream, **columns: Any) -> None:
    """Make the draft the video's stream, and its source the video's source, in place of any earlier ones."""
    with attempt.fence():
        video = Video.get_by_id(draft.video_id)
        if video.next_source_id:
            replacing.swap(video)
        retire_published(video)
        Stream.update(is_draft=False).where(Stream.id == draft.id).execute()
        StoredSegment.delete().where(StoredSegment.stream_id == draft.id).execute()
        attempt.record(outcome=Outcome.COMPLETED, error=None)
        attempt.update_video(
            processing_status=Status.COMPLETED,
            stream_id=draft.id,
            stream_warnings=None,
            # It names no stream, so that it outlives every later encode.
            manifest_url=f"/media/{draft.video_id}/master.m3u8",
            **columns,
        )
        announce(video.id)
        if video.next_source_id:
            announce(video.id, "video.replaced")


def fail(attempt: Attempt, message: str, outcome: Outcome = Outcome.FAILED) -> None:
    with attempt.fence():
        attempt.record(outcome=outcome, error=message)
        attempt.update_video(processing_status=Status.FAILED, processing_error=message)
        announce(attempt.video_id)


def suspend(attempt: Attempt) -> None:
    """Return the video to the head of the queue, with its stored segments."""
    with attempt.fence():
        attempt.record(outcome=Outcome.SUSPENDED, error=None)
        attempt.update_video(processing_status=Status.QUEUED, queue_rank=head_rank())


def close(attempt: Attempt) -> str | None:
    """End an attempt and return its outcome, or None if it had ended before."""
    with db.atomic():
        current = Attempt.get_or_none(Attempt.id == attempt.id, Attempt.is_open)
        if current is None:
            return None
        outcome = current.outcome or Outcome.STOPPED
        Attempt.update(is_open=None, ended_at=now(), outcome=outcome).where(
            Attempt.id == attempt.id
        ).execute()
        if outcome not in RESUMABLE:
            discard_draft(attempt.video_id)
        if not Video.select().where(Video.id == attempt.video_id).exists():
            Attempt.delete().where(Attempt.video_id == attempt.video_id).execute()
        return outcome


def fail_abandoned(message: str) -> list[str]:
    """Fail the videos that are marked in progress while no attempt is open, and return their IDs."""
    abandoned = Video.processing_status.in_(IN_PROGRESS)
    if not Video.select().where(abandoned).exists():
        return []
    with db.atomic():
        failed = Video.update(processing_status=Status.FAILED, processing_error=message).where(abandoned)
        video_ids = [video.id for video in failed.returning(Video.id).execute()]
        for video_id in video_ids:
            announce(video_id)
        return video_ids
