"""Which missing segments viewers wait for, and by when each needs its own.

A player asks for a segment as soon as it has the one before, and does not say how much it has left to play.
So that is worked out from when it was given each.
"""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from media.plan.checkpoint import Checkpoint

FOLLOW_SECONDS = 1  # in which a player that has been given a segment asks for the next

SegmentName = tuple[str, int]  # its rendition and its number


class Want(Struct, frozen=True):
    rendition: str
    number: int
    due: float  # when its viewer runs out


Expectations = dict[SegmentName, tuple[Want, float]]  # by kind and number, and until when


class Demand:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint, self._plan = checkpoint, checkpoint.plan
        self._kinds = {each.name: each.kind for each in self._plan.renditions}
        self._asked: dict[SegmentName, Want] = {}
        self._expected: Expectations = {}
        self._given_up: Expectations = {}
        self._track = next((each.name for each in self._plan.audio), None)  # the one last asked for
        self._due: dict[SegmentName, float] = {}  # by kind, since a player may change its rung

    def wants(self, asked: Collection[SegmentName], now: float) -> list[Want]:
        """The most urgent first. After those that are asked for come those that are expected to be."""
        lacks = self._checkpoint.lacks
        for name, number in self._asked.keys() - asked:
            self._given_up[self._kinds[name], number] = self._asked[name, number], now + FOLLOW_SECONDS
        self._asked = {
            (name, number): self._asked.get((name, number))
            or Want(name, number, max(now, self._due.get((self._kinds[name], number), now)))
            for name, number in asked
            if lacks(name, number)
        }
        waiting = sorted(self._asked.values(), key=lambda want: (want.due, want.number))
        heard = (want.rendition for want in waiting if self._kinds[want.rendition] == "audio")
        self._track = next(heard, self._track)
        self._expected = self._still_to_come(self._expected, now)
        # A player that gave up on a request often repeats it, unless it has just sought another place.
        sought = {self._kinds[want.rendition] for want in waiting if now - FOLLOW_SECONDS < want.due <= now}
        given_up = self._still_to_come(self._given_up, now)
        self._given_up = {place: each for place, each in given_up.items() if place[0] not in sought}
        wants = [*waiting, *(want for want, _ in (self._given_up | self._expected).values())]
        return [*wants, *self._sound_for(waiting)]

    def note_stored(self, name: str, number: int, now: float) -> None:
        """Call it once the checkpoint has the segment."""
        if not (want := self._asked.pop((name, number), None)):
            return
        kind, seconds, boundaries = self._kinds[name], self._plan.seconds, self._plan.boundaries
        # A viewer who came by a seek may have landed at the segment's very end.
        has_all_of_it = number == 0 or self._due.pop((kind, number), None) is not None
        following = self._checkpoint.next_missing(name, number)
        due = max(want.due, now) + seconds(boundaries[following] - boundaries[number + (not has_all_of_it)])
        self._due[kind, following] = due
        if following == number + 1:
            self._expected[kind, following] = Want(name, following, due), now + FOLLOW_SECONDS

    def _sound_for(self, waiting: Sequence[Want]) -> list[Want]:
        """hls.js asks for sound only once it has the picture, and would then wait for a second FFmpeg."""
        return [
            replace(want, rendition=self._track)
            for want in waiting
            if self._track and self._kinds[want.rendition] == "video"
            if self._checkpoint.lacks(self._track, want.number)
        ]

    def _still_to_come(self, expectations: Expectations, now: float) -> Expectations:
        arrived = {(self._kinds[name], number) for name, number in self._asked}
        return {
            place: (want, until)
            for place, (want, until) in expectations.items()
            if now < until and place not in arrived and self._checkpoint.lacks(want.rendition, want.number)
        }
