"""What is to be added to one subject's statistics."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from models.statistics.tables import ANY_CONTENT


@dataclass(slots=True)
class Counts:
    plays: Counter[tuple[str, str]] = field(default_factory=Counter)  # By day and referrer.
    milliseconds: Counter[str] = field(default_factory=Counter)  # By day.
    # By content, and then by place in `RetentionCurve.counts`.
    curves: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, other: "Counts", *, as_one_curve: bool = False) -> None:
        self.plays.update(other.plays)
        self.milliseconds.update(other.milliseconds)
        for content_id, curve in other.curves.items():
            self.curves[ANY_CONTENT if as_one_curve else content_id].update(curve)

    @property
    def size(self) -> int:
        """How many numbers it holds."""
        return len(self.plays) + len(self.milliseconds) + sum(map(len, self.curves.values()))
