"""The order of the queue, whether it is paused or held, and which worker holds the lease on it."""

from collections.abc import Iterable
from typing import Self

import msgspec
from peewee import SQL, BooleanField, Case, DoubleField, IntegerField, TextField, Tuple, Value, fn

from models.database import Table, database_clock
from models.videos import Status, Video

ORDER = (Video.queue_rank, Video.created_at, Video.id)
WAITING = Video.processing_status == Status.QUEUED


def head() -> Video | None:
    return Video.select().where(WAITING).order_by(*ORDER).get_or_none()


def head_rank() -> int:
    """A rank that puts a video in front of all that wait."""
    return int(Video.select(fn.MIN(Video.queue_rank)).where(WAITING).scalar() or 0) - 1


class Backlog(msgspec.Struct, frozen=True):
    """The waiting videos up to and including one of them."""

    videos: int = 0
    work: float = 0
    unsurveyed_bytes: int = 0  # Of the videos whose work nobody has estimated yet.


def backlogs(videos: Iterable[Video]) -> dict[str, Backlog]:
    """For each of these videos that waits, in one pass over the queue however many they are."""
    waiting = [video for video in videos if video.processing_status == Status.QUEUED]
    if not waiting:
        return {}
    waiting.sort(key=lambda video: (video.queue_rank, video.created_at, video.id))
    first, last, place = _place(waiting[0]), _place(waiting[-1]), Tuple(*ORDER)
    unsurveyed = Case(None, [(Video.work.is_null(), Video.size)], 0)
    totals = [fn.COUNT(SQL("*")), fn.SUM(fn.COALESCE(Video.work, 0)), fn.SUM(unsurveyed)]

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
    twin = Video.alias()
    return Tuple(video.queue_rank, twin.select(twin.created_at).where(twin.id == video.id), video.id)


class QueueState(Table):
    """One row."""

    id = IntegerField(primary_key=True)
    is_paused = BooleanField()
    hold_reason = TextField(null=True)
    lease_holder = TextField(null=True)
    lease_until = DoubleField()

    worker_is_alive: bool

    @classmethod
    def read(cls) -> Self:
        return cls.select(
            cls, (cls.lease_until > database_clock()).cast("INTEGER").alias("worker_is_alive")
        ).get()


def set_paused(is_paused: bool) -> None:
    """A paused queue finishes the running video and starts no other."""
    QueueState.update(is_paused=is_paused).execute()


def set_hold(reason: str | None) -> None:
    QueueState.update(hold_reason=reason).execute()


def take_lease(worker: str, seconds: float) -> bool:
    """Take or renew the lease, unless another worker's has yet to run out."""
    free = (QueueState.lease_holder == worker) | (QueueState.lease_until <= database_clock())
    taken = QueueState.update(lease_holder=worker, lease_until=Value(seconds) + database_clock())
    return bool(taken.where(free).execute())


def release_lease(worker: str) -> None:
    QueueState.update(lease_holder=None, lease_until=0).where(QueueState.lease_holder == worker).execute()
