"""What a stream's renditions need: expected from the plan, or measured from their stored segments."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from media.ffmpeg.x264 import BUFFER_SECONDS, peak_bit_rate
from media.package.segments import Segment
from media.plan import Kind, Plan, Rendition, Rung

AUDIO_CEILING = 256_000  # Above what is encoded, and what is copied.
USUAL_SHARE = 0.3  # of a rung's ceiling, that camera footage takes


class Variant(Struct, frozen=True, kw_only=True):
    """One rendition as measured. Its bandwidths, in bits a second, are its own: a rung's leave out sound."""

    name: str
    kind: Kind
    label: str
    language: str | None = None
    width: int = 0
    height: int = 0
    frame_rate: float = 0.0
    codecs: str
    bandwidth: int
    average_bandwidth: int
    size: int
    i_frame_bandwidths: tuple[int, int] | None = None  # Peak and average, if it has a playlist of I-frames.


def measure(plan: Plan, segments: Iterable[Segment]) -> tuple[Variant, ...]:
    """A variant for each of the plan's renditions that has a segment, in the plan's order."""
    stored = defaultdict(list)
    for segment in sorted(segments, key=lambda segment: segment.number):
        stored[segment.rendition].append(segment)
    return tuple(_measured(plan, each, stored[each.name]) for each in plan.renditions if each.name in stored)


def expected(plan: Plan, rendition: Rendition, codecs: str) -> Variant:
    """Before it is made. Its peak is the most that it may reach: the segments so far would be no guide."""
    variant = Variant(
        name=rendition.name,
        kind=rendition.kind,
        label=rendition.name,
        codecs=codecs,
        bandwidth=AUDIO_CEILING,
        average_bandwidth=AUDIO_CEILING // 2,
        size=0,
    )
    if not isinstance(rendition, Rung):
        return replace(variant, label=rendition.label, language=rendition.language)
    sustained = peak_bit_rate(rendition.width * rendition.height, rate := plan.rate / rendition.step)
    return replace(
        variant,
        width=rendition.width,
        height=rendition.height,
        frame_rate=float(rate),
        bandwidth=math.ceil(sustained * (1 + BUFFER_SECONDS / plan.target_duration)),
        average_bandwidth=round(sustained * USUAL_SHARE),
    )


def _measured(plan: Plan, rendition: Rendition, segments: Sequence[Segment]) -> Variant:
    peak, average = _bandwidths(plan, segments)
    return replace(
        expected(plan, rendition, segments[0].codecs),
        bandwidth=peak,
        average_bandwidth=average,
        size=sum(segment.size for segment in segments),
        i_frame_bandwidths=_bandwidths(plan, frames) if (frames := i_frames(segments)) else None,
    )


def _bandwidths(plan: Plan, segments: Sequence[Segment]) -> tuple[int, int]:
    average = math.ceil(8 * sum(each.size for each in segments) / sum(each.duration for each in segments))
    return max(average, _peak(segments, plan.target_duration)), average


def i_frames(segments: Sequence[Segment]) -> list[Segment]:
    """Each cut short after its keyframe. None of them, unless that place is known in all."""
    is_known = all(segment.keyframe_end for segment in segments)
    return [replace(segment, size=segment.keyframe_end) for segment in segments] if is_known else []


def _peak(segments: Sequence[Segment], target: int) -> int:
    """The RFC's peak: the highest bit rate of any run that lasts 0.5 to 1.5 target durations."""
    peak = 0.0
    for first in range(len(segments)):
        size, seconds = 0, 0.0
        for number in range(first, len(segments)):
            size += segments[number].size
            seconds += segments[number].duration
            if seconds > 1.5 * target:
                break
            if seconds >= 0.5 * target:
                peak = max(peak, 8 * size / seconds)
    return math.ceil(peak)
