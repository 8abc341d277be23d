"""Pictures that change their size or shape part way: where they do, and which shape most of one has."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import TypeVar

from media.commands import UNSEEKABLE, stream_input
from media.errors import Refused
from media.filters import on_timeline
from media.format_headers import RESTATING, format_changes, may_change_aspect, stated_aspect
from media.picture import pixel_aspect
from media.plan import Plan, Take
from media.probe import Stream, probe_keyframes, probe_streams, ratio
from media.reading import Window
from media.survey import Survey

MAX_FORMATS = 32  # each may cost launches of ffprobe
PROBED_BYTES = 8 << 20
MOMENTS = 32  # at which the shape is looked at
SHORT_TAKE = 120  # seconds; cheaper to read through than to seek in
GLIMPSE = 2  # seconds read after a seek
MAX_UNSOUGHT = 600  # seconds read where there is no seeking

Value = TypeVar("Value")
Shape = tuple[int, int, float]  # width, height and the pixels' aspect


def add_aspects(survey: Survey) -> None:
    """Give the traces of each picture whose pixels change their aspect the times at which they do."""
    for stream in survey.header.streams:
        if stream.codec_type == "video" and (
            survey.header.container in RESTATING or may_change_aspect(stream)
        ):
            _add_aspects(survey, stream)


def _add_aspects(survey: Survey, stream: Stream) -> None:
    traces = survey.traces(stream.index)
    with survey.source.path.open("rb") as file:
        changes = [format_changes(file, each, survey.header.container, stream.codec_name) for each in traces]
    flat = [change for own in changes for change in own]
    ends = [*(position for _, position, _ in flat[1:]), survey.end_byte]
    windows = {header: (start, end) for (_, start, header), end in zip(flat, ends, strict=False)}
    if len(windows) < 2:
        return
    aspects = {
        header: pixel_aspect(aspect)
        for header, window in list(windows.items())[:MAX_FORMATS]
        if (aspect := stated_aspect(stream, header) or _probed_aspect(survey, stream, window))
    }
    if len(set(aspects.values())) > 1:
        for trace, own in zip(traces, changes, strict=True):
            known = ((time, aspects[header]) for time, _, header in own if header in aspects)
            trace.aspects = [next(run) for _, run in groupby(known, key=lambda change: change[1])]


def _probed_aspect(survey: Survey, stream: Stream, window: Window) -> float | None:
    start, end = window
    if survey.header.container in RESTATING:
        with suppress(Refused):
            for found in probe_streams(
                survey.source.within((start, min(end, start + PROBED_BYTES))), PROBED_BYTES
            ):
                if (found.id, found.codec_name) == (stream.id, stream.codec_name) and found.width:
                    return ratio(found.sample_aspect_ratio) or 1.0
    return None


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
