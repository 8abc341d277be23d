"""Whether the queue is paused or held, which worker holds the lease on it, and who helps."""

from typing import Self

import msgspec
from peewee import BooleanField, DoubleField, IntegerField, TextField, Value

from models.database import Table, database_clock


class Encoder(msgspec.Struct, frozen=True):
    """Another machine that makes spans for the worker."""

    name: str
    cores: int
    slots: int  # How many spans it makes at once.
    problem: str | None = None  # Why it is not helping.


class QueueState(Table):
    """One row."""

    id = IntegerField(primary_key=True)
    is_paused = BooleanField()
    hold_reason = TextField(null=True)
    lease_holder = TextField(null=True)
    lease_until = DoubleField()
    worker_cores = IntegerField()
    encoders = TextField()  # JSON of Encoder values

    worker_is_alive: bool

    class Meta:
        table_name = "queue_state"

    @classmethod
    def read(cls) -> Self:
        return cls.select(
            cls, (cls.lease_until > database_clock()).cast("INTEGER").alias("worker_is_alive")
        ).get()

    @property
    def listed_encoders(self) -> list[Encoder]:
        """Only a worker keeps the list true."""
        return msgspec.json.decode(self.encoders, type=list[Encoder]) if self.worker_is_alive else []

    @property
    def helpers(self) -> list[Encoder]:
        return [each for each in self.listed_encoders if not each.problem]

    @property
    def speed_up(self) -> float:
        return 1 + sum(each.cores for each in self.helpers) / self.worker_cores


def set_paused(is_paused: bool) -> None:
    """A paused queue finishes the running video and starts no other."""
    QueueState.update(is_paused=is_paused).execute()


def set_hold(reason: str | None) -> None:
    QueueState.update(hold_reason=reason).execute()


def set_encoders(worker_cores: int, encoders: list[Encoder]) -> None:
    QueueState.update(worker_cores=worker_cores, encoders=msgspec.json.encode(encoders).decode()).execute()


def take_lease(worker: str, seconds: float) -> bool:
    """Take or renew the lease, unless another worker's has yet to run out."""
    free = (QueueState.lease_holder == worker) | (QueueState.lease_until <= database_clock())
    taken = QueueState.update(lease_holder=worker, lease_until=Value(seconds) + database_clock())
    return bool(taken.where(free).execute())


def release_lease(worker: str) -> None:
    QueueState.update(lease_holder=None, lease_until=0).where(QueueState.lease_holder == worker).execute()
