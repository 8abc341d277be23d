"""Encoding a span: a bounded stretch of work that goes on from the stored segments."""

import shutil
import threading
import time
from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from media.encode.encoder_group import Lanes
from media.errors import CannotCopy, EncodeFailed, MediaError, WrongPlan
from media.ffmpeg.tonemap import LUT, cube
from media.package.segments import Closed, writing
from media.plan import Plan
from media.plan.preview import for_preview
from media.plan.progress import checkpoint, is_done, unfinished

SOUND_PER_SPAN = 24 * 3600  # seconds, over all tracks: about ten minutes of work
# A long video's sound takes a core for a while, so it waits at this segment for the previewed picture.
HEAD_START = 12
GLANCE = 0.1  # seconds between looks for a viewer


def encode_span(
    plan: Plan,
    source: Path,
    stored: Mapping[str, int],
    scratch: Path,
    budget: float,
    is_watched: Callable[[], bool] = lambda: False,
) -> Generator[list[Closed], None, None]:
    """Yield segments as they close, in order for each rendition, for about `budget` seconds.

    A span makes progress, and finishes any sound that it starts. Closing it ends its FFmpegs.

    While the video is watched, the rungs that lead are made alone. That costs the others a decode of their
    own, so it is not done for nobody. A viewer's arrival ends a span at once, for the next one to hurry.
    """
    deadline = time.monotonic() + budget
    made = dict(stored)
    can_hurry = len({rung.leads for rung in unfinished(plan, plan.rungs, made)}) > 1
    hurries = can_hurry and is_watched()
    rungs = unfinished(plan, (for_preview(plan) if hurries else plan).rungs, made)
    copied, encoded = [each for each in rungs if each.copied], [each for each in rungs if not each.copied]
    sounds = unfinished(plan, plan.sounds, made)[: max(1, int(SOUND_PER_SPAN / plan.duration))]
    pace = encoded or copied  # Stopping just as these all close a segment wastes the least.
    head_start = threading.Event()

    with ExitStack() as cleanup:
        lanes = cleanup.enter_context(closing(Lanes(plan, source, stored, _prepare(plan, scratch, cleanup))))
        cleanup.callback(head_start.set)
        lanes.start(sounds, lambda number: number < HEAD_START or head_start.wait())
        lanes.start(copied)
        lanes.start(encoded)
        while lanes.running:
            reached, is_late = checkpoint(pace, made), time.monotonic() >= deadline
            if reached >= HEAD_START or is_late or not pace or plan.rungs[0].copied:
                head_start.set()
            with lanes.arrivals(GLANCE) as batch:
                if batch:
                    yield batch
            made.update((closed.segment.rendition, closed.segment.number + 1) for closed in batch)
            if is_done(plan, made):
                return
            lanes.check()
            has_changed = can_hurry and is_watched() != hurries
            if has_changed and not hurries:
                return
            may_pause = checkpoint(pace, made) > reached or not unfinished(plan, pace, made)
            if may_pause and (has_changed or is_late) and not unfinished(plan, sounds, made):
                return


def find_faulty(plan: Plan, source: Path, stored: Mapping[str, int], scratch: Path) -> dict[str, MediaError]:
    """After a failure: the renditions that cannot make their next segment even alone.

    Raises `WrongPlan` if one of them may yet be made in another way.
    """
    faulty: dict[str, MediaError] = {}
    for rendition in unfinished(plan, plan.renditions, stored):
        alone = plan.without([other.name for other in plan.renditions if other != rendition])
        try:
            with closing(encode_span(alone, source, stored, scratch, budget=0)) as span:
                next(span)
        except WrongPlan:
            raise
        except EncodeFailed as error:
            if rendition.copied:
                raise CannotCopy(str(error), rendition.kind) from error
            faulty[rendition.name] = error
    return faulty


def _prepare(plan: Plan, scratch: Path, cleanup: ExitStack) -> Path:
    """A folder for this span, which goes with whatever the caller has not taken."""
    folder = scratch / "span"
    cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
    with writing("to the working folder"):
        folder.mkdir(parents=True, exist_ok=True)
        if plan.picture.colour.needs_mapping:
            (folder / LUT).write_text(cube(plan.picture.colour))
    return folder
