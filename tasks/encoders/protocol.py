"""What the worker and an encoder say to each other about one span.

The worker sends an order through Huey, and keeps a ticket alive in Redis for as long as it wants the result.
The encoder stores segments under that ticket, never under their own keys, so one that is late spoils nothing.
"""

from importlib.metadata import version
from secrets import token_hex

import msgspec
from msgspec import Struct, field

from media.ffmpeg.capabilities import ffmpeg_version
from media.package.segments import Segment
from media.plan import Plan
from media.plan.spans import Span
from runtime.services import services
from storage.base import INCOMING

STAGING = f"{INCOMING}spans/"
SILENCE_SECONDS = 5  # after which either side takes the other to be gone
VERSION = version("onereel")  # Read once: an upgrade changes what is installed, but not what runs.


class Build(Struct, frozen=True):
    """Spans join only if the same code and the same FFmpeg made them."""

    onereel: str = VERSION
    ffmpeg: str = field(default_factory=ffmpeg_version)

    def objection_to(self, encoder: "Build") -> str | None:
        for name, ours, theirs in (
            ("Onereel", self.onereel, encoder.onereel),
            ("FFmpeg", self.ffmpeg, encoder.ffmpeg),
        ):
            if ours != theirs:
                return f"It has {name} {theirs} and the worker {ours}, so their segments might not join."
        return None


class Report(Struct, frozen=True):
    """With neither segments nor an error, it only says that the encoder is alive."""

    encoder: str
    segments: tuple[Segment, ...] = ()
    error: str | None = None
    is_videos_fault: bool = False  # Any other encoder would meet the same.


class Ticket(Struct, frozen=True):
    id: str = field(default_factory=lambda: token_hex(8))

    @property
    def prefix(self) -> str:
        return f"{STAGING}{self.id}/"

    def renew(self) -> None:
        with services().redis.pipeline() as both:
            both.set(self._key, 1, ex=SILENCE_SECONDS)
            both.expire(self._reports, SILENCE_SECONDS)  # The encoder may be done long before they are read.
            both.execute()

    def revoke(self) -> None:
        services().redis.delete(self._key, self._reports)

    def is_valid(self) -> bool:
        return bool(services().redis.exists(self._key))

    def report(self, report: Report) -> None:
        with services().redis.pipeline() as both:
            both.rpush(self._reports, msgspec.json.encode(report))
            both.expire(self._reports, SILENCE_SECONDS)
            both.execute()

    def next_report(self) -> Report | None:
        """Waits a second for one."""
        popped = services().redis.blpop([self._reports], timeout=1)
        return msgspec.json.decode(popped[1], type=Report) if popped else None

    @property
    def _key(self) -> str:
        return f"encoders:ticket:{self.id}"

    @property
    def _reports(self) -> str:
        return f"encoders:reports:{self.id}"


class Order(Struct, frozen=True):
    ticket: Ticket
    build: Build
    source_key: str
    plan: Plan
    span: Span
    headers: dict[str, bytes]  # Each rung's, which the encoder's must equal.
