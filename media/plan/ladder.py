"""Fitting a picture into the ladder's rungs."""

from collections.abc import Sequence
from fractions import Fraction

from msgspec.structs import replace

from media.plan import Rung, SourceVideo

FULL_RATE_LINES = 720  # smaller rungs halve a high frame rate
SIZE_TOLERANCE = 1.02  # a rung this close below the source's own size adds nothing


def build_ladder(video: SourceVideo, boxes: Sequence[int], rate: Fraction) -> tuple[Rung, ...]:
    """The rungs, largest first. Each box is 16:9, turned for portrait video, and named by its short side."""
    if video.still:  # it costs a viewer next to nothing, so one modest rung serves all
        modest = [lines for lines in boxes if lines <= 720] or [min(boxes)]
        return build_ladder(replace(video, still=False), modest, rate)[:1]
    width, height = video.width * video.pixel_aspect, float(video.height)
    if video.is_transposed:
        width, height = height, width
    long, short = max(width, height), min(width, height)
    own = max(short, long * 9 / 16)  # the smallest box that holds the picture

    def rung(lines: int, scale: float) -> Rung:
        step = 2 if rate > 31 and lines < FULL_RATE_LINES else 1
        return Rung(f"{lines}p", _even(width * scale, width), _even(height * scale, height), step)

    ordered = sorted(set(boxes), reverse=True)
    fits = {lines: min(lines / short, 2 * round(lines * 8 / 9) / long) for lines in ordered}
    if fits[ordered[0]] < 1:
        return tuple(rung(lines, fits[lines]) for lines in ordered)
    # The source keeps its own size: under a box's name if it about fills one, or else its short side's.
    below = [lines for lines in ordered if lines * SIZE_TOLERANCE < own]
    filled = [lines for lines in ordered if lines / SIZE_TOLERANCE <= own <= lines * SIZE_TOLERANCE]
    name = filled[0] if filled else _even(short, short)
    if below and name <= below[0]:  # a wide picture's short side would rank it under its next rung
        name = round(own)
    return (rung(name, 1), *(rung(lines, fits[lines]) for lines in below))


def _even(length: float, limit: float) -> int:
    """4:2:0 needs even sizes. Rounding never goes past the source's own."""
    return max(2, 2 * min(round(length / 2), round(limit) // 2))
