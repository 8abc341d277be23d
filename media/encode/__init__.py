"""From a plan to segments: running the spans that the schedule asks for, for a bounded time."""

import time
from collections.abc import Callable, Collection, Generator
from contextlib import closing
from pathlib import Path
from typing import Protocol

from media.encode.encoder_pool import Arrival, EncoderPool
from media.encode.span_encoder import Encoder, SpanEncoder
from media.errors import EncodeFailed, MediaError, PassthroughFailed, PlanMismatch, TrackEndedEarly
from media.ffmpeg import machine
from media.ffmpeg.threads import cores_per_span, span_slots
from media.package.segments import FinishedSegment, Header
from media.plan.checkpoint import Checkpoint
from media.plan.demand import Demand, SegmentName
from media.plan.schedule import Assignment, Schedule
from media.plan.spans import Span, can_seek, even_slots, groups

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
        is_alone = assignment.is_for_viewer or not can_seek(plan, assignment.span.renditions)
        own_cores = cores_per_span(cores, 1 if is_alone else slots)
        return SpanEncoder(plan, source, assignment.span, own_cores, is_for_viewer=assignment.is_for_viewer)

    with closing(EncoderPool(scratch)) as pool:
        while not checkpoint.is_done:
            now = time.monotonic()
            schedule.update(demand.wants(wanted(), now), helpers.slots() if helpers else 0, now)
            pool.stop_all_but(schedule.running)
            for assignment in schedule.running:
                if assignment not in pool:
                    pool.start(assignment, encoder_for(assignment))
            with pool.arrivals(POLL_INTERVAL) as arrivals:
                if batch := _take(arrivals, checkpoint, schedule):
                    yield batch
            for each in batch:
                if isinstance(each, FinishedSegment):
                    demand.note_stored(each.segment.rendition, each.segment.number, time.monotonic())
            _note_endings(arrivals, checkpoint, schedule)
            if _may_pause(arrivals, checkpoint, schedule, time.monotonic() - started, budget):
                return


def _take(arrivals: list[Arrival], checkpoint: Checkpoint, schedule: Schedule) -> Batch:
    """The first of each segment counts, so one that comes late never overwrites another."""
    batch: Batch = []
    for assignment, output in arrivals:
        if isinstance(output, Header):
            batch.append(output)
        elif isinstance(output, list) and assignment in schedule.running:
            number = output[0].segment.number
            for finished in output:
                if checkpoint.lacks(finished.segment.rendition, number):
                    checkpoint.add(finished.segment.rendition, range(number, number + 1))
                    batch.append(finished)
            schedule.note_made(assignment, number, time.monotonic())
    return batch


def _note_endings(arrivals: list[Arrival], checkpoint: Checkpoint, schedule: Schedule) -> None:
    for assignment, output in arrivals:
        if isinstance(output, Header | list) or assignment not in schedule.running:
            continue
        schedule.running.remove(assignment)
        span = assignment.span
        if isinstance(output, TrackEndedEarly) and checkpoint.first_hole(span.renditions) < span.start:
            schedule.is_in_order = True  # It may have ended anywhere before, and only going on finds where.
        elif output:
            raise output


def _may_pause(
    arrivals: list[Arrival], checkpoint: Checkpoint, schedule: Schedule, seconds: float, budget: float
) -> bool:
    """Just after a segment of the dearest group that runs, which wastes the least."""
    plan, running = checkpoint.plan, schedule.running
    if seconds < budget * (2 if any(each.is_urgent for each in running) else 1):
        return False
    # Sound that cannot seek would have to start over.
    if any(
        plan.only(each.span.renditions).audio and not can_seek(plan, each.span.renditions) for each in running
    ):
        return False
    made = {
        each.span.renditions[0]
        for each, output in arrivals
        if isinstance(output, list) and not each.is_remote
    }
    busy = made | {each.span.renditions[0] for each in running}
    return bool(made.intersection(next((group for group in groups(plan) if busy.intersection(group)), ())))


def find_faulty(checkpoint: Checkpoint, source: Path, scratch: Path) -> dict[str, MediaError]:
    """After a failure: the renditions that cannot make their next segment even alone.

    Raises `PlanMismatch` if one of them may yet be made in another way.
    """
    plan, faulty = checkpoint.plan, dict[str, MediaError]()
    for rendition in plan.renditions:
        if (start := checkpoint.next_missing(rendition.name)) == plan.segment_count:
            continue
        trial = SpanEncoder(
            plan, source, Span((rendition.name,), start, start + 1), cores_per_span(machine.cores(), 1)
        )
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
