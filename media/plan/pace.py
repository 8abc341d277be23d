"""How long spans take on this machine, and how much of its time moving them for viewers may waste."""

from collections.abc import Iterable

from media.plan import Plan
from media.plan.assignment import Assignment
from media.plan.demand import Want
from media.plan.spans import Group, encoded_rungs, work_of

START_SECONDS = 0.4  # for FFmpeg to launch, seek and fill its lookahead
MARGIN = 1.1  # segments of one video differ in cost
LEAD = 1.3
# Moving for viewers may waste this share of the time. Past that they wait for a span to end, so no seeking
# can starve the encode. A seek every ten seconds wastes about 0.3.
WASTE_SHARE = 0.4
CROWD_COST = 3  # times what a move counts for otherwise
BURST_SHARE, MAX_BURST = 0.2, 15  # What may be wasted in advance: of the time that the video should take.


class Pace:
    """A guess from the plan at first, which each segment corrects."""

    def __init__(self, plan: Plan, slots: int, cores: int) -> None:
        self._plan, self._encoded = plan, encoded_rungs(plan)
        self._seconds_per_work = {False: slots / cores, True: 1 / min(cores, 3)}  # by `is_for_viewer`

    def note_made(self, assignment: Assignment, now: float) -> None:
        """Of its present segment."""
        span, pace, is_for_viewer = assignment.span, self._seconds_per_work, assignment.is_for_viewer
        if assignment.is_warm and not assignment.is_remote and assignment.belongs_to(self._encoded):
            work = work_of(self._plan, span.renditions, span.start, span.start + 1)
            pace[is_for_viewer] = (pace[is_for_viewer] + assignment.seconds_spent(now) / work) / 2

    def is_in_time(self, holder: Assignment, want: Want, now: float) -> bool:
        """Whether it gets to the segment by when that is due, or not much later than a new span would."""
        span, alone = holder.span, self._seconds((want.rendition,), want.number)
        if holder.is_remote:  # It may be lost at any moment.
            return span.start == want.number and want.due - now > 2 * (START_SECONDS + alone)
        begun = holder.since + (0 if holder.is_warm else START_SECONDS)
        usual = self._seconds(span.renditions, span.start, holder.is_for_viewer)
        # One that is kept from the cores may be as late again. A viewer's own gains nothing by a new start.
        late = max(0, now - begun - usual)
        each = usual + late * (1 if holder.is_for_viewer else 2)
        ready = begun + each * (want.number - span.start + 1)
        return ready <= max(want.due, now + 2 * START_SECONDS + alone)

    def has_lead(self, want: Want, now: float) -> bool:
        """Enough for the ladder with some to spare, so that a slow one does not go back and forth."""
        return want.due - now > START_SECONDS + LEAD * self._seconds(self._encoded, want.number)

    def _seconds(self, names: Group, number: int, is_for_viewer: bool = True) -> float:
        return MARGIN * self._seconds_per_work[is_for_viewer] * work_of(self._plan, names, number, number + 1)


class Waste:
    """The seconds that moves have cost."""

    def __init__(self, plan: Plan, slots: int, cores: int, now: float) -> None:
        self._slots, self._started, self._seconds = slots, now, 0.0
        self._burst = min(MAX_BURST, 2 * START_SECONDS + BURST_SHARE * plan.work / cores)

    def allows_more(self, now: float) -> bool:
        return self._seconds <= self._burst + WASTE_SHARE * (now - self._started)

    def note_ended(self, ended: Iterable[Assignment], now: float) -> None:
        self._seconds += self._lost(ended, now)

    def note_move(self, ended: Iterable[Assignment], now: float, *, is_crowded: bool) -> None:
        cost = START_SECONDS + self._lost(ended, now)
        self._seconds += cost * (CROWD_COST if is_crowded else 1)

    def _lost(self, ended: Iterable[Assignment], now: float) -> float:
        """What they had made of their present segments."""
        return sum(each.seconds_spent(now) / (1 if each.is_for_viewer else self._slots) for each in ended)
