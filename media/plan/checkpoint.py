"""How far a plan has come: the segments that are stored, with any holes between them."""

from collections.abc import Iterable
from copy import copy
from itertools import compress, pairwise

from media.plan import Plan


class Checkpoint:
    def __init__(self, plan: Plan, stored: Iterable[tuple[str, int]] = ()) -> None:
        """`stored` has a rendition's name and a segment's number for each."""
        self.plan = plan
        self._lengths = [end - start for start, end in pairwise(plan.boundaries)]
        self._flags = {each.name: bytearray(plan.segment_count) for each in plan.renditions}
        for name, number in stored:
            self.add(name, range(number, number + 1))

    def add(self, name: str, numbers: range) -> None:
        if name in self._flags:
            self._flags[name][numbers.start : numbers.stop] = b"\1" * len(numbers)

    def copy(self) -> "Checkpoint":
        other = copy(self)
        other._flags = {name: flags.copy() for name, flags in self._flags.items()}
        return other

    def lacks(self, name: str, number: int) -> bool:
        """False too for a segment that the plan does not have."""
        return name in self._flags and 0 <= number < self.plan.segment_count and not self._flags[name][number]

    def next_missing(self, name: str, start: int = 0) -> int:
        """The plan's `segment_count` if there is none, here and in `next_stored`."""
        return self._flags[name].find(0, start) % (self.plan.segment_count + 1)

    def next_stored(self, name: str, start: int) -> int:
        return self._flags[name].find(1, start) % (self.plan.segment_count + 1)

    def first_hole(self, names: Iterable[str]) -> int:
        return min(map(self.next_missing, names), default=self.plan.segment_count)

    def stored_frames(self, name: str) -> int:
        return sum(compress(self._lengths, self._flags[name]))

    @property
    def is_done(self) -> bool:
        return self.first_hole(self._flags) == self.plan.segment_count

    @property
    def progress(self) -> float:
        """The share of the plan's work that is stored, from 0 to 1."""
        costs = self.plan.costs()
        done = sum(cost * (self.stored_frames(name) / self.plan.frames) for name, cost in costs.items())
        return done / sum(costs.values())
