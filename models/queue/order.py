"""The order of the queue, and how much work lies ahead of each video in it."""

from collections.abc import Iterable

import msgspec
from peewee import SQL, Case, Tuple, fn

from models.videos import KEPT, Status, Video

ARRIVAL = fn.COALESCE(Video.queued_at, Video.created_at)
ORDER = (Video.queue_rank, ARRIVAL, Video.id)
WAITING = (Video.processing_status == Status.QUEUED) & KEPT


def head() -> Video | None:
    return Video.select().where(WAITING).order_by(*ORDER).get_or_none()


def head_rank() -> int:
    """A rank that puts a video in front of all that wait."""
    return int(Video.select(fn.MIN(Video.queue_rank)).where(WAITING).scalar() or 0) - 1


class Backlog(msgspec.Struct, frozen=True):
    """The waiting videos up to and including one of them."""

    videos: int = 0
    work: float = 0
    unestimated_bytes: int = 0  # Of the videos whose work nobody has estimated yet.


def backlogs(videos: Iterable[Video]) -> dict[str, Backlog]:
    """For each of these videos that waits, in one pass over the queue however many they are."""
    waiting = [video for video in videos if video.processing_status == Status.QUEUED and not video.is_trashed]
    if not waiting:
        return {}
    waiting.sort(key=lambda video: (video.queue_rank, video.queued_at or video.created_at, video.id))
    first, last, place = _place(waiting[0]), _place(waiting[-1]), Tuple(*ORDER)
    unestimated = Case(None, [(Video.work.is_null(), Video.size)], 0)
    totals = [fn.COUNT(SQL("*")), fn.SUM(fn.COALESCE(Video.work, 0)), fn.SUM(unestimated)]

    # Running totals are dear, so all that lies ahead of the first is summed plainly.
    ahead = Video.select(*totals).where(WAITING, place < first).scalar(as_tuple=True)
    running = [total.over(order_by=ORDER).alias(f"total{n}") for n, total in enumerate(totals)]
    between = Video.select(Video.id, *running).where(WAITING, place >= first, place <= last)
    asked = between.select_from(SQL("*")).where(between.c.id.in_([video.id for video in waiting]))
    return {
        video_id: Backlog(ahead[0] + count, (ahead[1] or 0) + work, int((ahead[2] or 0) + size))
        for video_id, count, work, size in asked.tuples()
    }


def _place(video: Video) -> Tuple:
    # SQLite compares times as text, so take the time as it was written, perhaps by hand.
    return Tuple(video.queue_rank, Video.select(ARRIVAL).where(Video.id == video.id), video.id)
