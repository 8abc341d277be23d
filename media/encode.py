"""Encoding a span: a bounded stretch of work that goes on from the stored segments."""

import shutil
import threading
import time
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from media.errors import EncodeFailed, MediaError
from media.lanes import Lane
from media.plan import Plan, Rendition, Sound
from media.segments import Closed, writing
from media.tonemap import LUT, cube

MAX_WAITING = 16  # segments of one lane in scratch; past that, its FFmpeg waits for the caller
SOUND_PER_SPAN = 24 * 3600  # seconds, over all tracks: about ten minutes of work


def is_done(plan: Plan, stored: Mapping[str, int]) -> bool:
    return not _behind(plan, plan.renditions, stored)


def progress(plan: Plan, stored: Mapping[str, int]) -> float:
    """The share of the plan's work that is stored, from 0 to 1."""
    costs = plan.costs()
    done = sum(cost * (plan.cuts[stored.get(name, 0)] / plan.cuts[-1]) for name, cost in costs.items())
    return done / sum(costs.values())


def encode_span(
    plan: Plan, source: Path, stored: Mapping[str, int], scratch: Path, budget: float
) -> Generator[list[Closed], None, None]:
    """Yield segments as they close, in order for each rendition, for about `budget` seconds.

    A span always makes progress, and finishes any sound that it starts. Closing it ends its FFmpegs.
    """
    deadline = time.monotonic() + budget
    made = dict(stored)
    groups = _groups(plan, made)
    sounds = [each for group in groups for each in group if isinstance(each, Sound)]
    # The encoded rungs set the pace. Stopping just as they all close a segment wastes the least.
    pace = [each for each in groups[-1] if not isinstance(each, Sound)] if groups else []
    events: SimpleQueue[tuple[Closed, threading.Semaphore] | Exception | None] = SimpleQueue()

    with ExitStack() as cleanup:
        folder = _prepare(plan, scratch, cleanup)
        for group in groups:
            _start_lane(plan, source, group, made, folder, events, cleanup)
        running = len(groups)
        while running:
            arrived = [events.get()]
            with suppress(Empty):
                while True:
                    arrived.append(events.get_nowait())
            running -= arrived.count(None)
            checkpoint = _checkpoint(pace, made)
            if batch := [event for event in arrived if isinstance(event, tuple)]:
                yield [closed for closed, _ in batch]
            for closed, room in batch:
                made[closed.segment.rendition] = closed.segment.number + 1
                room.release()
            if is_done(plan, made):
                return
            for event in arrived:
                if isinstance(event, Exception):
                    raise event
            paused = _checkpoint(pace, made) > checkpoint or not _behind(plan, pace, made)
            if paused and time.monotonic() >= deadline and not _behind(plan, sounds, made):
                return


def find_faulty(plan: Plan, source: Path, stored: Mapping[str, int], scratch: Path) -> dict[str, MediaError]:
    """After a failure: the renditions that cannot make their next segment even alone."""
    faulty: dict[str, MediaError] = {}
    for rendition in _behind(plan, plan.renditions, stored):
        alone = plan.without([other.name for other in plan.renditions if other != rendition])
        try:
            with closing(encode_span(alone, source, stored, scratch, budget=0)) as span:
                next(span)
        except EncodeFailed as error:
            faulty[rendition.name] = error
    return faulty


def _behind(plan: Plan, renditions: Sequence[Rendition], made: Mapping[str, int]) -> list[Rendition]:
    return [each for each in renditions if made.get(each.name, 0) < plan.segment_count]


def _checkpoint(renditions: Sequence[Rendition], made: Mapping[str, int]) -> int:
    return min((made.get(rendition.name, 0) for rendition in renditions), default=0)


def _groups(plan: Plan, made: Mapping[str, int]) -> list[list[Rendition]]:
    """What each lane makes: the sounds, the copied rung and the encoded rungs, as far as they are wanted."""
    groups = [
        _behind(plan, plan.sounds, made)[: max(1, int(SOUND_PER_SPAN / plan.duration))],
        _behind(plan, [rung for rung in plan.rungs if rung.copied], made),
        _behind(plan, [rung for rung in plan.rungs if not rung.copied], made),
    ]
    return [group for group in groups if group]


def _prepare(plan: Plan, scratch: Path, cleanup: ExitStack) -> Path:
    """A folder for this span, which goes with whatever the caller has not taken."""
    folder = scratch / "span"
    cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
    with writing("to the working folder"):
        folder.mkdir(parents=True, exist_ok=True)
        if plan.picture.colour.needs_mapping:
            (folder / LUT).write_text(cube(plan.picture.colour))
    return folder


def _start_lane(
    plan: Plan,
    source: Path,
    renditions: Sequence[Rendition],
    stored: Mapping[str, int],
    folder: Path,
    events: SimpleQueue[tuple[Closed, threading.Semaphore] | Exception | None],
    cleanup: ExitStack,
) -> None:
    """The lane reports each segment, with the room to free once it is taken; any error; and then None."""
    room = threading.Semaphore(MAX_WAITING)

    def deliver(closed: Closed) -> None:
        events.put((closed, room))
        room.acquire()

    def work() -> None:
        try:
            lane.work()
        except Exception as error:
            events.put(error)
        events.put(None)

    lane = Lane(plan, source, renditions, stored, folder, deliver)
    cleanup.callback(room.release, len(renditions))
    cleanup.callback(lane.stop)
    threading.Thread(target=work, daemon=True).start()
