"""Spans: runs of missing segments that can be made in any order, and on any machine."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from media.plan import AudioRendition, Plan
from media.plan.checkpoint import Checkpoint

MAX_SEGMENTS = 150  # bounds the command line, which lists their starts, and the frames that fill a pause
MAX_WORK = 120  # in seconds of one core. A launch and a seek then cost about 1%.
MAX_AUDIO = 24 * 3600  # seconds, over all tracks: about ten minutes of work
UNEVEN = 1.15  # times a fair share. Past it, fewer spans with more threads are done sooner.
# Bare streams have no timestamps to seek by.
UNSEEKABLE = ("h264", "hevc", "mpegvideo", "m4v", "obu", "gif", "apng")

Group = tuple[str, ...]  # renditions that one FFmpeg can make together


class Span(Struct, frozen=True):
    """It lies within one period."""

    renditions: Group
    start: int
    stop: int

    @property
    def segments(self) -> range:
        return range(self.start, self.stop)

    def covers(self, name: str, number: int) -> bool:
        return name in self.renditions and number in self.segments


def encoded_rungs(plan: Plan) -> Group:
    return tuple(rung.name for rung in plan.rungs if not rung.passthrough)


def groups(plan: Plan) -> list[Group]:
    """The encoded rungs, which are nearly all of the work, then the copied one and the sound.

    Tracks that cannot seek go apart, so that they keep no viewer from those that can.
    """
    copied = tuple(rung.name for rung in plan.rungs if rung.passthrough)
    seeking = tuple(track.name for track in plan.audio if track.seeks_by)
    in_order = tuple(track.name for track in plan.audio if not track.seeks_by)
    return [each for each in (encoded_rungs(plan), copied, seeking, in_order) if each]


def can_seek(plan: Plan, names: Group) -> bool:
    """If not, every span reads its period from the start, and so they had better go in order."""
    return all(
        each.seeks_by if isinstance(each, AudioRendition) else plan.container not in UNSEEKABLE
        for each in plan.only(names).renditions
    )


def work_of(plan: Plan, names: Group, start: int, stop: int) -> float:
    """Of making these renditions together, from one segment up to another."""
    return plan.only(names).work * (plan.boundaries[stop] - plan.boundaries[start]) / plan.frames


def span_at(taken: Checkpoint, group: Group, start: int, shares: int = 1) -> Span:
    """Of those renditions that lack this segment, for as long as the same ones do.

    `taken` has what is stored or being made. The span is at most one of so many `shares` of the rest.
    """
    plan = taken.plan
    names = tuple(name for name in group if taken.lacks(name, start))
    changes = [
        taken.next_stored(name, start) if name in names else taken.next_missing(name, start) for name in group
    ]
    stop = min(*changes, bisect_left(plan.boundaries, plan.period_end(plan.period_of(start))))
    if plan.only(names).audio:
        return Span(names[: max(1, int(MAX_AUDIO / plan.duration))], start, stop)
    frames = (plan.frames - min(map(taken.stored_frames, names))) / shares
    if can_seek(plan, names):
        frames = min(frames, plan.frames * MAX_WORK / plan.only(names).work)
    fair = max(start + 1, nearest_boundary(plan, plan.boundaries[start] + frames))
    return Span(names, start, min(stop, fair, start + MAX_SEGMENTS))


def nearest_boundary(plan: Plan, frame: float) -> int:
    before = min(plan.segment_at(frame), plan.segment_count - 1)
    return min(before, before + 1, key=lambda number: abs(plan.boundaries[number] - frame))


def even_slots(plan: Plan, most: int) -> int:
    """How many spans a video should be shared among. A short one may lack the right boundaries."""
    for slots in range(most, 1, -1):
        cuts = (nearest_boundary(plan, plan.frames * share / slots) for share in range(slots + 1))
        longest = max(plan.boundaries[stop] - plan.boundaries[start] for start, stop in pairwise(cuts))
        if longest * slots <= UNEVEN * plan.frames:
            return slots
    return 1


def next_span(checkpoint: Checkpoint, running: Sequence[Span], group: Group, idle: int) -> Span | None:
    """For one of so many idle slots: the first hole, or else the second half of the longest that runs."""
    plan, taken = checkpoint.plan, including(checkpoint, running)
    if (start := taken.first_hole(group)) < plan.segment_count:
        return span_at(taken, group, start, shares=idle)
    longest = max(running, key=lambda span: len(span.segments), default=None)
    if longest and (half := len(longest.segments) // 2):
        return Span(longest.renditions, longest.stop - half, longest.stop)
    return None


def including(checkpoint: Checkpoint, spans: Sequence[Span]) -> Checkpoint:
    taken = checkpoint.copy()
    for span in spans:
        for name in span.renditions:
            taken.add(name, span.segments)
    return taken
