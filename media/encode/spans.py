"""Encoding a span: a bounded stretch of work that goes on from the stored segments."""

import shutil
import threading
import time
from collections.abc import Callable, Generator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from media.encode.encoder_group import EncoderGroup
from media.errors import EncodeFailed, MediaError, PassthroughFailed, PlanMismatch, writing
from media.ffmpeg.tonemap import LUT, cube
from media.package.segments import FinishedSegment
from media.plan import Plan
from media.plan.preview import for_preview
from media.plan.progress import checkpoint, is_done, unfinished

AUDIO_PER_SPAN = 24 * 3600  # seconds, over all tracks: about ten minutes of work
# A long video's sound takes a core for a while, so it waits at this segment for the previewed picture.
HEAD_START = 12
POLL_INTERVAL = 0.1  # seconds between looks for a viewer


def encode_span(
    plan: Plan,
    source: Path,
    stored: Mapping[str, int],
    scratch: Path,
    budget: float,
    is_watched: Callable[[], bool] = lambda: False,
) -> Generator[list[FinishedSegment], None, None]:
    """Yield segments as they are finished, in order for each rendition, for about `budget` seconds.

    A span makes progress, and finishes any sound that it starts. Closing it ends its FFmpegs.

    While the video is watched, the preview's rungs are made first. That costs the others a decode of their
    own, so it is not done for nobody. A viewer's arrival ends a span at once, for the next one to do so.
    """
    deadline = time.monotonic() + budget
    made = dict(stored)
    can_reorder = len({rung.is_preview for rung in unfinished(plan, plan.rungs, made)}) > 1
    preview_first = can_reorder and is_watched()
    rungs = unfinished(plan, (for_preview(plan) if preview_first else plan).rungs, made)
    copied = [rung for rung in rungs if rung.passthrough]
    encoded = [rung for rung in rungs if not rung.passthrough]
    audio = unfinished(plan, plan.audio, made)[: max(1, int(AUDIO_PER_SPAN / plan.duration))]
    pace = encoded or copied  # Stopping just as these all finish a segment wastes the least.
    head_start = threading.Event()

    with ExitStack() as cleanup:
        encoders = EncoderGroup(plan, source, stored, _prepare(plan, scratch, cleanup))
        cleanup.callback(encoders.close)
        cleanup.callback(head_start.set)
        encoders.start(audio, lambda number: number < HEAD_START or head_start.wait())
        encoders.start(copied)
        encoders.start(encoded)
        while encoders.running:
            reached, is_late = checkpoint(pace, made), time.monotonic() >= deadline
            if reached >= HEAD_START or is_late or not pace or plan.rungs[0].passthrough:
                head_start.set()
            with encoders.arrivals(POLL_INTERVAL) as batch:
                if batch:
                    yield batch
            made.update((finished.segment.rendition, finished.segment.number + 1) for finished in batch)
            if is_done(plan, made):
                return
            encoders.check()
            has_changed = can_reorder and is_watched() != preview_first
            if has_changed and not preview_first:
                return
            may_pause = checkpoint(pace, made) > reached or not unfinished(plan, pace, made)
            if may_pause and (has_changed or is_late) and not unfinished(plan, audio, made):
                return


def find_faulty(plan: Plan, source: Path, stored: Mapping[str, int], scratch: Path) -> dict[str, MediaError]:
    """After a failure: the renditions that cannot make their next segment even alone.

    Raises `PlanMismatch` if one of them may yet be made in another way.
    """
    faulty: dict[str, MediaError] = {}
    for rendition in unfinished(plan, plan.renditions, stored):
        alone = plan.without([other.name for other in plan.renditions if other != rendition])
        try:
            with closing(encode_span(alone, source, stored, scratch, budget=0)) as span:
                next(span)
        except PlanMismatch:
            raise
        except EncodeFailed as error:
            if rendition.passthrough:
                raise PassthroughFailed(str(error), rendition.kind) from error
            faulty[rendition.name] = error
    return faulty


def _prepare(plan: Plan, scratch: Path, cleanup: ExitStack) -> Path:
    """A folder for this span, which goes with whatever the caller has not taken."""
    folder = scratch / "span"
    cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
    with writing("to the working folder"):
        folder.mkdir(parents=True, exist_ok=True)
        if plan.video.colour.needs_mapping:
            (folder / LUT).write_text(cube(plan.video.colour))
    return folder
