"""Finding the size and shape that most of a changing picture has."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from media.ffmpeg.filters import on_timeline
from media.ffmpeg.inputs import stream_input
from media.plan import Period, Plan
from media.plan.spans import UNSEEKABLE
from media.source.ffprobe import probe_keyframes
from media.source.probe import ratio
from media.source.video import pixel_aspect

SAMPLE_POINTS = 32
SHORT_PERIOD = 120  # seconds; cheaper to read through than to seek in
READ_AFTER_SEEK, READ_WITHOUT_SEEK = 2, 600  # seconds

Value = TypeVar("Value")
Geometry = tuple[int, int, float]  # width, height and the pixels' aspect


def usual_geometry(plan: Plan, source: Path) -> Geometry | None:
    """From the keyframes before even moments all along the timeline. The earlier of two as common wins."""
    # Frames are sampled as they are stored, so a cropped picture keeps the size that its header gives.
    if (stream := plan.video.stream) is None or plan.video.is_cropped:
        return None
    starts = [plan.seconds(period.frame) for period in plan.periods]
    moments = (plan.duration * (number + 0.5) / SAMPLE_POINTS for number in range(SAMPLE_POINTS))
    seen = Counter[Geometry]()
    for period, own in groupby(moments, key=lambda moment: plan.periods[bisect_right(starts, moment) - 1]):
        seen.update(_sample(plan, source, period, stream, list(own)))
    return max(seen, key=seen.__getitem__, default=None)


def _sample(plan: Plan, source: Path, period: Period, stream: int, moments: list[float]) -> list[Geometry]:
    start = plan.seconds(period.frame)
    intervals = f"%+{READ_WITHOUT_SEEK}"
    if plan.seconds(plan.period_end(period)) - start > SHORT_PERIOD and plan.container not in UNSEEKABLE:
        seeks = (period.origin + moment - start - READ_AFTER_SEEK for moment in moments)
        intervals = ",".join(f"{seek:.3f}%+{READ_AFTER_SEEK}" for seek in seeks)
    frames = probe_keyframes(stream_input(plan, source, period, stream), plan.specifiers[stream], intervals)
    dated = [
        (on_timeline(plan, period, each.best_effort_timestamp_time or period.origin), each) for each in frames
    ]
    sizes = sorted((time, (frame.width, frame.height)) for time, frame in dated)
    # ffprobe gives DV's frames the aspect of the last one that it has read ahead to.
    aspects = period.extents[stream].aspect_changes or sorted(
        (time, pixel_aspect(ratio(frame.sample_aspect_ratio))) for time, frame in dated
    )
    return [(*_at(sizes, moment), _at(aspects, moment)) for moment in moments if frames]


def _at(changes: Sequence[tuple[float, Value]], moment: float) -> Value:
    return changes[max(0, bisect_right(changes, moment, key=lambda change: change[0]) - 1)][1]
