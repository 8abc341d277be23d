"""From a plan to segments: running the spans that the schedule asks for, for a bounded time."""

import time
from collections.abc import Callable, Collection, Generator
from contextlib import closing
from pathlib import Path
from typing import Protocol

from media.encode.encoder_pool import Arrivals, EncoderPool
from media.encode.span_encoder import Encoder, SpanEncoder
from media.errors import (
    EncodeFailed,
    FfmpegKilled,
    MediaError,
    PassthroughFailed,
    PlanMismatch,
    TrackEndedEarly,
)
from media.ffmpeg import machine
from media.ffmpeg.threads import cores_per_span, span_slots
from media.package.segments import FinishedSegment, Header
from media.plan.assignment import Assignment
from media.plan.checkpoint import Checkpoint
from media.plan.demand import Demand, SegmentName
from media.plan.pausing import may_pause
from media.plan.schedule import Schedule
from media.plan.spans import Span, even_slots

POLL_INTERVAL = 0.05  # seconds between looks at what viewers wait for

Batch = list[Header | FinishedSegment]


class Helpers(Protocol):
    """Encoders on other machines. One that is lost or fails ends its span early, and raises nothing."""

    def slots(self) -> int: ...

    def encoder(self, span: Span) -> Encoder: ...


def encode(
    checkpoint: Checkpoint,
    source: Path,
    scratch: Path,
    budget: float,
    wanted: Callable[[], Collection[SegmentName]] = tuple,
    helpers: Helpers | None = None,
) -> Generator[Batch, None, None]:
    """Yield headers and missing segments for about `budget` seconds, and add those to the checkpoint.

    It always makes progress. Closing it ends its FFmpegs, and removes `scratch`.
    """
    plan, cores, started = checkpoint.plan, machine.cores(), time.monotonic()
    pixels = plan.video.width * plan.video.height + sum(rung.width * rung.height for rung in plan.rungs)
    slots = even_slots(plan, span_slots(pixels, cores, machine.memory()))
    schedule, demand = Schedule(checkpoint, slots, cores, started), Demand(checkpoint)

    def encoder_for(assignment: Assignment) -> Encoder:
        if helpers and assignment.is_remote:
            return helpers.encoder(assignment.span)
        is_alone = assignment.is_for_viewer or not schedule.may_move(assignment.span.renditions)
        own_cores = cores_per_span(cores, 1 if is_alone else slots)
        return SpanEncoder(plan, source, assignment.span, own_cores, is_for_viewer=assignment.is_for_viewer)

    with closing(EncoderPool(scratch)) as pool:
        while not checkpoint.is_done:
            now = time.monotonic()
            schedule.update(demand.wants(wanted(), now), helpers.slots() if helpers else 0, now)
            pool.run_only(schedule.running, encoder_for)
            pool.freeze_only(schedule.frozen)
            with pool.arrivals(POLL_INTERVAL) as arrivals:
                makers, segments = _take_segments(arrivals, checkpoint, schedule)
                if arrivals.headers or segments:
                    yield [*arrivals.headers, *segments]
            now = time.monotonic()
            for each in segments:
                demand.note_stored(each.segment.rendition, each.segment.number, now)
            _note_endings(arrivals, schedule)
            if may_pause(plan, schedule.running, makers, now - started, budget):
                return


def _take_segments(
    arrivals: Arrivals, checkpoint: Checkpoint, schedule: Schedule
) -> tuple[list[Assignment], list[FinishedSegment]]:
    """Who made any, and which. Only the first of each counts, so a late one never overwrites another."""
    makers, taken = [], []
    for assignment, segments in arrivals.segments:
        if assignment not in schedule.running:
            continue
        number = assignment.span.start
        for each in segments:
            if checkpoint.lacks(each.segment.rendition, number):
                checkpoint.add(each.segment.rendition, range(number, number + 1))
                taken.append(each)
        makers.append(assignment)
        schedule.note_made(assignment, time.monotonic())
    return makers, taken


def _note_endings(arrivals: Arrivals, schedule: Schedule) -> None:
    for assignment, error in arrivals.endings:
        if assignment not in schedule.running:
            continue
        schedule.end([assignment])
        if error and _is_judged_in_order(error) and schedule.is_ahead(assignment):
            schedule.go_in_order()
        elif error:
            raise error


def _is_judged_in_order(error: Exception) -> bool:
    """A track that has ended may have done so anywhere before. And `find_faulty` looks at the first hole."""
    if isinstance(error, PlanMismatch):
        return isinstance(error, TrackEndedEarly)
    return isinstance(error, EncodeFailed) and not isinstance(error, FfmpegKilled)


def find_faulty(checkpoint: Checkpoint, source: Path, scratch: Path) -> dict[str, MediaError]:
    """After a failure: the renditions that cannot make their next segment even alone.

    Raises `PlanMismatch` if one of them may yet be made in another way.
    """
    plan, faulty = checkpoint.plan, dict[str, MediaError]()
    for rendition in plan.renditions:
        if (start := checkpoint.next_missing(rendition.name)) == plan.segment_count:
            continue
        span = Span((rendition.name,), start, start + 1)
        trial = SpanEncoder(plan, source, span, cores_per_span(machine.cores(), 1))
        try:
            trial.work(scratch, lambda _: None)
        except PlanMismatch:
            raise
        except EncodeFailed as error:
            if rendition.passthrough:
                raise PassthroughFailed(str(error), rendition.kind) from error
            faulty[rendition.name] = error
        finally:
            trial.stop()
    return faulty
