"""Which spans run: where a viewer waits, and else from the first hole on.

A viewer who is about to run out gets a span of the watched rung alone, which is about three times as quick
as the ladder. That costs the other rungs a second decode, so it ends once the viewer has a lead.
"""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from media.plan.checkpoint import Checkpoint
from media.plan.demand import Want
from media.plan.spans import (
    Group,
    Span,
    can_seek,
    encoded_rungs,
    groups,
    including,
    next_span,
    span_at,
    work_of,
)

START_SECONDS = 0.4  # for FFmpeg to launch, seek and fill its lookahead
MARGIN = 1.1  # segments of one video differ in cost
LEAD = 1.3
# Moving for viewers may waste this share of the time, or of the time that the video should take if that is
# still to come, up to the burst. Past that they wait for a span to end, so no seeking can starve the encode.
WASTE_SHARE, WASTE_BURST = 0.25, 15
URGENT_SEGMENTS = 20  # So that one stretch of sound does not keep a core from the viewer's picture.


class Assignment(Struct, eq=False):
    """A span that runs. It shrinks from the start as it is made, and from the end when another takes over."""

    span: Span
    since: float  # when it began its present segment
    is_for_viewer: bool = False  # it has every core, and the others get what it leaves
    is_urgent: bool = False  # it runs only for as long as that viewer needs it
    is_remote: bool = False
    is_warm: bool = False  # it has made a segment


class Schedule:
    def __init__(self, checkpoint: Checkpoint, slots: int, cores: int, now: float) -> None:
        """`slots` spans of the encoded rungs run here at once, and one each of the sound and the copy."""
        self.running: list[Assignment] = []
        self.is_in_order = False  # as for a source that cannot seek
        self._checkpoint, self._plan, self._slots = checkpoint, checkpoint.plan, slots
        self._encoded = encoded_rungs(self._plan)
        self._seconds_per_work = {False: slots / cores, True: 1 / min(cores, 3)}  # by `is_for_viewer`
        self._started, self._wasted = now, 0.0
        self._burst = min(WASTE_BURST, 2 * START_SECONDS + WASTE_SHARE * self._plan.work / cores)

    def update(self, wants: Sequence[Want], remote_slots: int, now: float) -> None:
        """Bring `running` up to date."""
        for group in groups(self._plan):
            own = [want for want in wants if want.rendition in group] if self._can_seek(group) else []
            needed = self._serve(group, own, now)
            # Sound and copies are soon made, but would slow the picture that a viewer waits for.
            must_yield = group != self._encoded and self._can_seek(group) and self._is_viewer_short()
            self._end(
                [each for each in self._of(group) if (each.is_urgent or must_yield) and each not in needed]
            )
            if not must_yield:
                self._fill(
                    group, remote_slots if group == self._encoded and self._can_seek(group) else 0, now
                )

    def note_made(self, assignment: Assignment, number: int, now: float) -> None:
        span = assignment.span
        if assignment.is_warm and not assignment.is_remote and span.renditions[0] in self._encoded:
            measured = (now - assignment.since) / work_of(self._plan, span.renditions, number, number + 1)
            pace = self._seconds_per_work
            pace[assignment.is_for_viewer] = (pace[assignment.is_for_viewer] + measured) / 2
        assignment.span, assignment.since, assignment.is_warm = replace(span, start=number + 1), now, True
        for other in self.running:  # One that was making the same has lost the race.
            if other.span == span:
                other.span = replace(span, stop=span.start)
        self._end([each for each in self.running if not each.span.segments])

    def _serve(self, group: Group, wants: Sequence[Want], now: float) -> list[Assignment]:
        """Move spans to as many of the wants as there are slots for. Returns the spans that viewers need."""
        needed: list[Assignment] = []
        may_waste = self._wasted <= self._burst + WASTE_SHARE * (now - self._started)
        for want in wants:
            holder = next(
                (each for each in self.running if each.span.covers(want.rendition, want.number)), None
            )
            is_at_it = holder is not None and holder.span.start == want.number
            if holder and (self._is_in_time(holder, want, now) or (is_at_it and holder in needed)):
                needed.append(holder)
                continue
            ended = [holder] if holder and is_at_it else []
            others = [each for each in self._of(group) if not each.is_remote and each not in ended]
            spare = [each for each in others if each not in needed]
            if former := [each for each in spare if each.is_for_viewer]:  # They would compete for the cores.
                ended += former
            elif len(others) >= self._local_slots(group):
                if not spare:
                    continue
                ended.append(max(spare, key=lambda each: each.since))  # It loses the least.
            if not may_waste and not all(each.is_urgent for each in ended):
                continue
            if group == self._encoded:
                lost = ((now - each.since) / (1 if each.is_for_viewer else self._slots) for each in ended)
                self._wasted += START_SECONDS + sum(lost)
            self._end(ended)
            needed.append(self._start_for(group, want, wants, now, may_waste))
        return needed

    def _start_for(
        self, group: Group, want: Want, wants: Sequence[Want], now: float, may_waste: bool
    ) -> Assignment:
        later = [each.span for each in self.running if each.span.start > want.number]
        span = span_at(including(self._checkpoint, later), group, want.number)
        if group != self._encoded:
            span = replace(span, stop=min(span.stop, span.start + URGENT_SEGMENTS))
        # No segment is decoded a third time: one that has a rung already gets all the others.
        elif may_waste and span.renditions == group and not self._has_lead(want, now):
            watched = {each.rendition for each in wants if each.number == want.number}
            span = replace(span, renditions=tuple(name for name in group if name in watched))
        else:
            return self._start(Assignment(span, now, is_for_viewer=True))
        return self._start(Assignment(span, now, is_for_viewer=True, is_urgent=True))

    def _is_in_time(self, holder: Assignment, want: Want, now: float) -> bool:
        """Whether it gets to the segment by when that is due, or no later than a new span would."""
        span, alone = holder.span, self._seconds((want.rendition,), want.number)
        if holder.is_remote:  # It may be lost at any moment.
            return span.start == want.number and want.due - now > 2 * (START_SECONDS + alone)
        if holder.is_urgent and span.renditions[0] in self._encoded and span.renditions != self._encoded:
            return span.start == want.number and not self._has_lead(want, now)
        if not holder.is_for_viewer and any(each.is_for_viewer for each in self._of(span.renditions)):
            return False
        launch = 0 if holder.is_warm else START_SECONDS
        each = max(
            self._seconds(span.renditions, span.start, holder.is_for_viewer), now - holder.since - launch
        )
        ready = holder.since + launch + each * (want.number - span.start + 1)
        return ready <= max(want.due, now + 2 * START_SECONDS + alone)

    def _has_lead(self, want: Want, now: float) -> bool:
        """Enough for the ladder with some to spare, so that a slow one does not go back and forth."""
        return want.due - now > START_SECONDS + LEAD * self._seconds(self._encoded, want.number)

    def _fill(self, group: Group, remote_slots: int, now: float) -> None:
        for is_remote, slots in ((False, self._local_slots(group)), (True, remote_slots)):
            while sum(each.is_remote == is_remote for each in self._of(group)) < slots:
                own = self._of(group)
                idle = max(1, self._local_slots(group) + remote_slots - len(own))
                span = next_span(self._checkpoint, [each.span for each in own], group, idle)
                if not span and not is_remote:  # An encoder that hangs must not hold up the last segments.
                    here = [each.span for each in own if not each.is_remote]
                    span = next((each.span for each in own if each.span not in here), None)
                if not span:
                    break
                self._start(Assignment(span, now, is_remote=is_remote))

    def _start(self, new: Assignment) -> Assignment:
        for each in self.running:
            span = each.span
            if span.start < new.span.start < span.stop and set(span.renditions) & set(new.span.renditions):
                each.span = replace(span, stop=new.span.start)
        self.running.append(new)
        return new

    def _end(self, assignments: Sequence[Assignment]) -> None:
        self.running = [each for each in self.running if each not in assignments]

    def _of(self, group: Group) -> list[Assignment]:
        return [each for each in self.running if each.span.renditions[0] in group]

    def _is_viewer_short(self) -> bool:
        return any(each.is_urgent for each in self._of(self._encoded))

    def _can_seek(self, group: Group) -> bool:
        return not self.is_in_order and can_seek(self._plan, group)

    def _local_slots(self, group: Group) -> int:
        return self._slots if group == self._encoded and self._can_seek(group) else 1

    def _seconds(self, names: Group, number: int, is_for_viewer: bool = True) -> float:
        return MARGIN * self._seconds_per_work[is_for_viewer] * work_of(self._plan, names, number, number + 1)
