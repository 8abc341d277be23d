"""Which spans run: where a viewer waits, and else from the first hole on.

A viewer who is about to run out gets a span of the watched rung alone, which is about three times as quick
as the ladder. That costs any other rungs a second decode, so they rejoin once the viewer has a lead.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from media.plan.assignment import Assignment
from media.plan.checkpoint import Checkpoint
from media.plan.demand import Want
from media.plan.pace import Pace, Waste
from media.plan.spans import Group, Span, can_seek, encoded_rungs, groups, including, next_span, span_at

URGENT_SEGMENTS = 10  # So that one stretch of sound does not keep a core from the viewer's picture.
# One rung keeps so many busy. Other spans, however nice, then slow it by a fifth.
FEW_CORES = 4


class Schedule:
    def __init__(self, checkpoint: Checkpoint, slots: int, cores: int, now: float) -> None:
        """`slots` spans of the encoded rungs run here at once, and one of each other group."""
        plan = checkpoint.plan
        self.running: list[Assignment] = []
        self.frozen: list[Assignment] = []  # Those of them that stand still while a viewer is short.
        self._checkpoint, self._slots, self._cores = checkpoint, slots, cores
        self._groups, self._encoded = groups(plan), encoded_rungs(plan)
        self._pace, self._waste = Pace(plan, slots, cores), Waste(plan, slots, cores, now)
        self._is_in_order, self._updated_at = False, now

    def update(self, wants: Sequence[Want], remote_slots: int, now: float) -> None:
        """Bring `running` and `frozen` up to date."""
        for each in self.frozen:
            each.frozen_seconds += now - max(self._updated_at, each.since)
        self._updated_at = now
        pictures = [each for each in wants if each.rendition in self._encoded]
        is_waiting = any(each.due <= now for each in pictures)
        for group in self._groups:
            may_move = self.may_move(group)
            needed = self._serve(group, [each for each in wants if may_move and each.rendition in group], now)
            # Sound and copies are soon made, but would slow the picture that a viewer waits for.
            must_yield = may_move and group != self._encoded and (is_waiting or self._is_viewer_short())
            unneeded = [each for each in self._of(group) if each not in needed]
            if group == self._encoded:
                self.end(abandoned := [each for each in unneeded if each.is_urgent])
                self._waste.note_ended(abandoned, now)
            elif must_yield:  # A viewer's stretch runs on, since starting it again would cost more.
                self.end([each for each in unneeded if not each.is_urgent])
            if not must_yield:
                self._fill(group, remote_slots if self._is_shared(group) else 0, now)
        self._freeze(pictures, now)

    def note_made(self, assignment: Assignment, now: float) -> None:
        """It has made its present segment."""
        self._pace.note_made(assignment, now)
        span = assignment.span
        assignment.span, assignment.is_warm = replace(span, start=span.start + 1), True
        assignment.since, assignment.frozen_seconds = now, 0
        # One that was making the same has lost the race.
        self.end([each for each in self.running if not each.span.segments or each.span == span])

    def end(self, assignments: Sequence[Assignment]) -> None:
        self.running = [each for each in self.running if each not in assignments]

    def is_ahead(self, assignment: Assignment) -> bool:
        """Whether one of its renditions lacks an earlier segment."""
        return self._checkpoint.first_hole(assignment.span.renditions) < assignment.span.start

    def go_in_order(self) -> None:
        """From now on, as for a source that cannot seek."""
        self._is_in_order = True
        self.end([each for each in self.running if each.is_remote or self.is_ahead(each)])

    def may_move(self, names: Group) -> bool:
        return not self._is_in_order and can_seek(self._checkpoint.plan, names)

    def _serve(self, group: Group, wants: Sequence[Want], now: float) -> list[Assignment]:
        """Move spans to as many of the wants as there are slots for. Returns the spans that viewers need."""
        needed: list[Assignment] = []
        may_waste = self._waste.allows_more(now)
        # A move then helps one viewer at another's cost, and a rung alone would only add a decode.
        is_crowded = len({each.number for each in wants if each.due <= now}) > self._slots
        for want in wants:
            holder = self._holder_of(want)
            at_it = holder if holder and holder.span.start == want.number else None
            if holder and (at_it in needed or self._will_do(group, holder, want, now)):
                needed.append(holder)
                continue
            displaced = self._displaced(group, at_it, needed)
            if displaced is None or not (may_waste or all(each.is_urgent for each in displaced)):
                continue
            if group == self._encoded:
                self._waste.note_move(displaced, now, is_crowded=is_crowded)
            self.end(displaced)
            span, is_urgent = self._span_for(group, want, wants, now, may_waste and not is_crowded)
            needed.append(moved := Assignment(span, now, is_for_viewer=True, is_urgent=is_urgent))
            self._take_over(span)
            self.running.append(moved)
        return needed

    def _holder_of(self, want: Want) -> Assignment | None:
        return next((each for each in self.running if each.span.covers(want.rendition, want.number)), None)

    def _will_do(self, group: Group, holder: Assignment, want: Want, now: float) -> bool:
        """Whether a viewer may be left to the span that has the wanted segment."""
        span = holder.span
        if group != self._encoded and len(span.renditions) > 1:
            return False  # A track that is late, or has ended, holds back the others.
        if group == self._encoded and holder.is_urgent and span.renditions != group:
            return span.start == want.number and not self._pace.has_lead(want, now)
        is_starved = not holder.is_for_viewer and any(each.is_for_viewer for each in self._of(group))
        return (holder.is_remote or not is_starved) and self._pace.is_in_time(holder, want, now)

    def _displaced(
        self, group: Group, at_it: Assignment | None, needed: Sequence[Assignment]
    ) -> list[Assignment] | None:
        """What ends for a new span, first the one that it replaces. None if viewers need every slot."""
        replaced = [at_it] if at_it else []
        others = [each for each in self._of(group) if not each.is_remote and each is not at_it]
        spare = [each for each in others if each not in needed]
        if rivals := [each for each in spare if each.is_for_viewer]:  # They would compete for the cores.
            return replaced + rivals
        if len(others) < self._local_slots(group):
            return replaced
        return [*replaced, max(spare, key=lambda each: each.since)] if spare else None  # It loses the least.

    def _span_for(
        self, group: Group, want: Want, wants: Sequence[Want], now: float, may_waste: bool
    ) -> tuple[Span, bool]:
        """A span from the wanted segment on, and whether it is urgent."""
        later = [each.span for each in self.running if each.span.start > want.number]
        taken = including(self._checkpoint, later)
        if group != self._encoded:
            span = span_at(taken, (want.rendition,), want.number)
            return replace(span, stop=min(span.stop, span.start + URGENT_SEGMENTS)), True
        span = span_at(taken, group, want.number)
        # No segment is decoded a third time: one that has a rung already gets all the others.
        if may_waste and span.renditions == group and not self._pace.has_lead(want, now):
            watched = {each.rendition for each in wants if each.number == want.number}
            return replace(span, renditions=tuple(name for name in group if name in watched)), True
        return span, False

    def _fill(self, group: Group, remote_slots: int, now: float) -> None:
        local_slots = self._local_slots(group)
        for is_remote, slots in ((False, local_slots), (True, remote_slots)):
            while sum(each.is_remote == is_remote for each in self._of(group)) < slots:
                spans = [each.span for each in self._of(group)]
                idle = max(1, local_slots + remote_slots - len(spans))
                if span := next_span(self._checkpoint, spans, group, idle):
                    self._take_over(span)
                elif is_remote or not (span := self._only_remote(group)):
                    break
                self.running.append(Assignment(span, now, is_remote=is_remote))

    def _freeze(self, wants: Sequence[Want], now: float) -> None:
        is_served = any(each.is_for_viewer for each in self._of(self._encoded))
        is_short = is_served and not all(self._pace.has_lead(each, now) for each in wants)
        others = [each for each in self._of(self._encoded) if not (each.is_for_viewer or each.is_remote)]
        self.frozen = others if is_short and self._cores <= FEW_CORES else []

    def _only_remote(self, group: Group) -> Span | None:
        """One to race for, since an encoder that hangs must not hold up the last segments."""
        here = [each.span for each in self._of(group) if not each.is_remote]
        return next((each.span for each in self._of(group) if each.span not in here), None)

    def _take_over(self, new: Span) -> None:
        """Cut the spans that would make the same, where the new one starts."""
        for each in self.running:
            if any(each.span.covers(name, new.start) for name in new.renditions):
                each.span = replace(each.span, stop=new.start)
        self.end([each for each in self.running if not each.span.segments])

    def _of(self, group: Group) -> list[Assignment]:
        return [each for each in self.running if each.belongs_to(group)]

    def _is_viewer_short(self) -> bool:
        return any(each.is_urgent for each in self._of(self._encoded))

    def _is_shared(self, group: Group) -> bool:
        return group == self._encoded and self.may_move(group)

    def _local_slots(self, group: Group) -> int:
        return self._slots if self._is_shared(group) else 1
