"""Passthrough: a top rung that is the source's own video, and so is segmented at the source's keyframes."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from media.plan import Plan, Rung
from media.plan.preview import usual_speed
from media.plan.timeline import choose_boundaries, segment_lengths

MAX_KEYFRAME_GAP = 10.5  # seconds: x264's default of 250 frames between keyframes, at 24 fps
SHORTEST_SEGMENT = 0.25
MAX_JITTER = 0.3  # of a frame: the jitter that is evened out


class FrameIndex(Struct, frozen=True):
    """Every frame of a stream, in decoding order."""

    timescale: int
    times: list[int]  # when each is shown
    idr_frames: list[int]  # the IDR pictures among them, which nothing after them looks behind


def with_passthrough(plan: Plan, stream: int, index: FrameIndex) -> Plan | None:
    """The plan with its top rung copied, if every frame allows it."""
    scale = float(plan.rate / index.timescale)
    places = [(time - index.times[0]) * scale for time in index.times]
    frames = [round(place) for place in places]
    count = len(frames)
    if (
        sorted(frames) != list(range(count))
        or any(abs(place - frame) > MAX_JITTER for place, frame in zip(places, frames, strict=True))
        # An edit list hides frames, or the sound goes on past the picture, which a copy cannot be padded for.
        or round(plan.periods[0].extents[stream].last * plan.rate) != count - 1
        or plan.seconds(plan.frames - count) > 0.15
    ):
        return None
    idr_frames = [sample for sample in index.idr_frames if frames[sample] == sample]
    boundaries = keyframe_boundaries(idr_frames, count, float(plan.rate))
    if boundaries is None:
        return None
    reorder = max(sample - frame for sample, frame in enumerate(frames))
    top = replace(plan.rungs[0], passthrough=True, reorder=reorder)
    return replace(plan, boundaries=boundaries, rungs=(top, *plan.rungs[1:]))


def without_passthrough(plan: Plan) -> Plan:
    """With every rung encoded, in segments that let a viewer start at once."""
    rungs = tuple(Rung(rung.name, rung.width, rung.height, rung.step) for rung in plan.rungs)
    plan = replace(plan, rungs=rungs)
    return replace(plan, boundaries=choose_boundaries(plan, usual_speed(plan)))


def keyframe_boundaries(keyframes: Sequence[int], frames: int, rate: float) -> tuple[int, ...] | None:
    """As near the usual lengths as the keyframes allow. None if they are too far apart."""
    if not keyframes or keyframes[0]:
        return None
    shortest = SHORTEST_SEGMENT * rate
    stops = [*(frame for frame in keyframes if 0 < frame <= frames - shortest), frames]
    boundaries = [0]
    for length in segment_lengths():
        if boundaries[-1] == frames:
            break
        soonest = min(bisect_right(stops, boundaries[-1] + shortest), len(stops) - 1)
        boundary = stops[max(soonest, bisect_right(stops, boundaries[-1] + 1.02 * length * rate) - 1)]
        if boundary - boundaries[-1] > (MAX_KEYFRAME_GAP + SHORTEST_SEGMENT) * rate:
            return None
        boundaries.append(boundary)
    return tuple(boundaries)
