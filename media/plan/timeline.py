"""The stream's timeline: its constant frame rate, and the boundaries of its segments."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from statistics import median

from media.plan import Plan

MIN_RATE, MAX_RATE = 10, 60
MAX_HOURS = 24
STANDARD_RATES = (
    *(Fraction(rate) for rate in (10, 12, 15, 20, 24, 25, 30, 48, 50, 60)),
    *(Fraction(rate * 1000, 1001) for rate in (15, 24, 30, 48, 60)),
)
FIELD_RATE = 60000 / 1001
FIRST_SEGMENT = 2  # seconds
# Times real time. Under the least a viewer is bound to wait, and past the most there is little to save.
LEAST_SPEED, MOST_SPEED = 1.15, 2
SEGMENT = 6
# A video of so much work has a boundary near its middle, so that two cores can share even a short one. The
# second has a little less, since it also decodes what lies between a keyframe and its start.
WORTH_SHARING, FIRST_SHARE = 2, 0.53
# A viewer who seeks waits for one segment to be made, so dear video gets shorter ones.
SEEK_SECONDS, SHORTEST_USUAL_SEGMENT = 1.5, 3
LONGEST_SEGMENT = 6.4  # still rounds to a target duration of 6


def source_rate(times: Sequence[float], stated: float) -> float | None:
    """The rate that frames shown at these times keep to, if any. The header's only settles rounding."""
    gaps = _gaps(times)
    typical = median(gaps) if gaps else 0
    regular = [gap for gap in gaps if abs(gap - typical) <= max(0.2 * typical, 0.0011)]
    if len(regular) <= 0.8 * len(gaps):
        return None
    rate = len(regular) / sum(regular)
    # A slow rate must hold throughout, or the quicker frames of a screen recording would be lost.
    if rate < 23 and (min(gaps) < 0.6 * typical or 1.2 * rate < stated <= MAX_RATE):
        return None
    return stated if abs(stated - rate) < rate * min(0.02, 0.002 / sum(regular)) else rate


def pulldown_rate(decode_times: Sequence[float]) -> float | None:
    """The rate of film whose frames last two of NTSC's fields and three in turn, if most of these do.

    It goes by when they are decoded, since a DVD says only now and then when one is shown.
    """
    gaps = _gaps(decode_times)
    runs = [[gap * FIELD_RATE for gap in gaps[at : at + 20]] for at in range(0, len(gaps) - 19, 20)]
    film = [
        sum(fields)
        for fields in runs
        if abs(sum(fields) - 50) < 1.2
        and all(abs(each - round(each)) < 0.15 and each < 5.2 for each in fields)
    ]
    return 20 * FIELD_RATE / median(film) if len(film) > len(runs) / 2 else None


def timeline_rate(times: Sequence[float], rate: float | None) -> Fraction:
    """A sensible rate that shows the source's frames evenly: its own, a multiple, or a whole fraction."""
    if rate is None:
        gaps = _gaps(times)
        return Fraction(MIN_RATE if not gaps else 60 if median(gaps) < 1 / 45 else 30)
    if rate > 1.02 * MAX_RATE:
        rate /= math.ceil(rate / (1.02 * MAX_RATE))
    elif rate < MIN_RATE:
        rate *= math.ceil(0.99 * MIN_RATE / rate)
    nearest = min(STANDARD_RATES, key=lambda standard: abs(standard - rate))
    return nearest if abs(nearest - rate) <= 0.021 * rate else Fraction(rate).limit_denominator(10)


def never_pauses(times: Sequence[float], stated: float, rate: float) -> bool:
    """`times` may be only the first few, so the header's average has a say."""
    return max(_gaps(times)) < 0.3 and not 0 < stated < 0.45 * rate


def _gaps(times: Sequence[float]) -> list[float]:
    return [later - earlier for earlier, later in pairwise(sorted(set(times)))]


def segment_lengths(speed: float = math.inf) -> Iterator[float]:
    """In seconds. Short segments let playback start at once, but each costs a keyframe.

    So each is the longest that an encode at this speed makes before those ahead of it have been watched.
    """
    usual = int(min(SEGMENT, max(SHORTEST_USUAL_SEGMENT, SEEK_SECONDS * speed)))
    gain, made = min(max(LEAST_SPEED, speed), MOST_SPEED) - 1, 0.0
    while True:
        yield (length := min(usual, FIRST_SEGMENT + gain * made))
        made += length


def choose_boundaries(plan: Plan, speed: float) -> tuple[int, ...]:
    """Where segments start: at each period, and otherwise on frames that every rung shows."""
    rate, step, lengths = plan.rate, plan.rungs[-1].step, segment_lengths(speed)
    boundaries = [0]
    stops = [period.frame for period in plan.periods[1:]]
    if not stops and plan.work > WORTH_SHARING and plan.duration >= 2 * FIRST_SEGMENT:
        stops.append(step * round(FIRST_SHARE * plan.frames / step))
    for end in (*stops, plan.frames):
        for length in lengths:
            # A short remainder joins the segment before it, which saves a keyframe.
            if end - boundaries[-1] <= min(1.5 * length, LONGEST_SEGMENT) * rate:
                break
            boundaries.append(step * round((boundaries[-1] + length * rate) / step))
        boundaries.append(end)
    return tuple(boundaries)


def as_clock(seconds: float) -> str:
    """For messages: "8.5 s", "2:05" or "1:02:05"."""
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
