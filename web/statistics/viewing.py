"""A viewing: one person's time with one video, and how much of what their player reports is believed."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from models.statistics.tables import PARTS

LIFETIME = 12 * 3600  # Seconds after which the access rule must be asked again.
MAX_UNREPORTED = 300  # Seconds that may be reported late, as after an outage.
MAX_SPEED = 4  # The player's own menu ends at 2.

Part = Annotated[int, Meta(ge=0, lt=PARTS)]


class Report(Struct, frozen=True):
    """All of a viewing so far, so that one which is repeated, late or lost changes nothing."""

    ticket: str
    seconds: Annotated[float, Meta(ge=0, le=10 * LIFETIME)]  # By the clock, while the video moved.
    parts: Annotated[list[Part], Meta(max_length=PARTS)] = []


class Viewing(Struct, frozen=True, array_like=True, gc=False):
    """As far as it has been counted."""

    id: str
    video_id: str
    content_id: str
    duration: float
    referrer: str | None  # None if it goes on from another viewing, which counted as the play.
    opened_at: float
    counted_until: float  # Only the time that has passed since then can still be claimed.
    milliseconds: int = 0
    parts: int = 0  # A bit for each.

    def claim(self, report: Report, now: float) -> int:
        """The milliseconds that the report adds, as far as so many have passed."""
        passed = now - self._claimable_from(now)
        return max(0, min(round(report.seconds * 1000) - self.milliseconds, int(passed * 1000)))

    def after(self, report: Report, milliseconds: int, now: float) -> "Viewing":
        total, parts = self.milliseconds + milliseconds, self.parts
        # Someone who skips through a long video sees a little of many parts.
        parts_a_second = max(1, MAX_SPEED * PARTS / max(self.duration, 0.01))
        room = 1 + int(total / 1000 * parts_a_second) - parts.bit_count() if total else 0
        for part in [part for part in report.parts if not parts >> part & 1][: max(0, room)]:
            parts |= 1 << part
        counted_until = self._claimable_from(now) + milliseconds / 1000
        return replace(self, counted_until=counted_until, milliseconds=total, parts=parts)

    def _claimable_from(self, now: float) -> float:
        return max(self.counted_until, now - MAX_UNREPORTED)
