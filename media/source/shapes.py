"""Finding the size and shape that most of a changing picture has."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from media.ffmpeg.commands import UNSEEKABLE, stream_input
from media.ffmpeg.filters import on_timeline
from media.plan import Plan, Take
from media.source.picture import pixel_aspect
from media.source.probe import ratio
from media.source.probing import probe_keyframes

MOMENTS = 32  # at which the shape is looked at
SHORT_TAKE = 120  # seconds; cheaper to read through than to seek in
GLIMPSE = 2  # seconds read after a seek
MAX_UNSOUGHT = 600  # seconds read where there is no seeking

Value = TypeVar("Value")
Shape = tuple[int, int, float]  # width, height and the pixels' aspect


def sample_shapes(plan: Plan, source: Path, stream: int) -> list[Shape]:
    """At even moments all along the timeline, from the keyframe before each."""
    starts = [plan.seconds(take.frame) for take in plan.takes]
    moments = (plan.duration * (number + 0.5) / MOMENTS for number in range(MOMENTS))
    by_take = groupby(moments, key=lambda moment: plan.takes[bisect_right(starts, moment) - 1])
    return [shape for take, own in by_take for shape in _shapes_at(plan, source, take, stream, list(own))]


def commonest(shapes: list[Shape]) -> Shape:
    """The earliest, of two that are as common."""
    return Counter(shapes).most_common(1)[0][0]


def _shapes_at(plan: Plan, source: Path, take: Take, stream: int, moments: list[float]) -> list[Shape]:
    start = plan.seconds(take.frame)
    intervals = f"%+{MAX_UNSOUGHT}"
    if plan.seconds(plan.take_end(take)) - start > SHORT_TAKE and plan.container not in UNSEEKABLE:
        intervals = ",".join(f"{take.origin + moment - start - GLIMPSE:.3f}%+{GLIMPSE}" for moment in moments)
    frames = probe_keyframes(stream_input(plan, source, take, stream), plan.stream_ids[stream], intervals)
    dated = [
        (on_timeline(plan, take, each.best_effort_timestamp_time or take.origin), each) for each in frames
    ]
    sizes = sorted((time, (frame.width, frame.height)) for time, frame in dated)
    # ffprobe gives DV's frames the aspect of the last one that it has read ahead to.
    aspects = take.extents[stream].aspects or sorted(
        (time, pixel_aspect(ratio(frame.sample_aspect_ratio))) for time, frame in dated
    )
    return [(*_at(sizes, moment), _at(aspects, moment)) for moment in moments if frames]


def _at(changes: Sequence[tuple[float, Value]], moment: float) -> Value:
    return changes[max(0, bisect_right(changes, moment, key=lambda change: change[0]) - 1)][1]
