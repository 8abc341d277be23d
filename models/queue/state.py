"""Whether the queue is paused or held, and which worker holds the lease on it."""

from typing import Self

from peewee import BooleanField, DoubleField, IntegerField, TextField, Value

from models.database import Table, database_clock


class QueueState(Table):
    """One row."""

    id = IntegerField(primary_key=True)
    is_paused = BooleanField()
    hold_reason = TextField(null=True)
    lease_holder = TextField(null=True)
    lease_until = DoubleField()

    worker_is_alive: bool

    class Meta:
        table_name = "queue_state"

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
