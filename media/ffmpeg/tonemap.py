"""Tone mapping in FFmpeg, by look-up tables.

Tables give the same picture on every build, with or without zimg, and are much faster than FFmpeg's own
ways, which work each pixel out in floating point.

The 3D table is still the dear part, and 4:2:0 has only one colour for every four pixels. So it is applied
at the chroma's size, where it gives both chroma planes, and how much brighter that colour comes out than a
grey of the same luma. Each pixel's luma is then mapped as that grey's, plus the difference.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import product

from media.ffmpeg.colour import RGB, WEIGHTS, to_bt709, weigh
from media.plan import Colour

LUT = "tones.cube"
POINTS = 33
LEVELS = [point / (POINTS - 1) for point in range(POINTS)]
# The difference has 9 bits, in half steps of the output's luma. It is nearly always small, but colours far
# outside BT.709 come out up to 172 steps darker than their grey, and 42 brighter.
NO_DIFFERENCE = 384


def tone_filters(colour: Colour, width: int, height: int) -> str:
    """From 10-bit 4:2:0 with square pixels to BT.709 in 8 bits. FFmpeg's folder must hold `LUT`."""
    as_is = "in_range=pc:out_range=pc"
    greys = [(64 + 876 * level, 16 + 219 * grey) for level, grey in zip(LEVELS, _greys(colour), strict=True)]
    luma = f"clip({_curve(greys)}+(y-{NO_DIFFERENCE})/2,16,235)+0.5"
    return (
        # Where FFmpeg 5 joins planes it forgets when the last frame ends, so a repeat marks that moment.
        "tpad=stop=1:stop_mode=clone,format=yuv420p10le,split[whole][half];"
        f"[half]scale={width // 2}:{height // 2}:flags=area:in_color_matrix={colour.working_matrix},"
        f"format=gbrp16le,lut3d={LUT},extractplanes=r+g+b[r][g][b];"
        f"[r]scale={width}:{height}:flags=bilinear:{as_is},format=gray9le[difference];"
        f"[g]scale={as_is},format=gray[cb];[b]scale={as_is},format=gray[cr];"
        f"[whole]extractplanes=y[grey];[grey][difference]lut2=d=8:c0='{luma}'[luma];"
        "[luma][cb][cr]mergeplanes=map1s=1:map2s=2:format=yuv420p"
    )


@cache
def cube(colour: Colour) -> str:
    """The 3D table, from the source's R'G'B' to the difference, Cb and Cr."""
    return tabulate(partial(_planes, colour, _greys(colour)))


def tabulate(mapping: Callable[[RGB], RGB]) -> str:
    """In the .cube format, where red changes fastest."""
    rows = (mapping((red, green, blue)) for blue, green, red in product(LEVELS, repeat=3))
    return f"LUT_3D_SIZE {POINTS}\n" + "".join(f"{r:.5f} {g:.5f} {b:.5f}\n" for r, g, b in rows)


def _planes(colour: Colour, greys: Sequence[float], signal: RGB) -> RGB:
    red, _, blue = shown = to_bt709(colour, signal)
    luma, (of_red, _, of_blue) = weigh("bt709", shown), WEIGHTS["bt709"]
    place = weigh(colour.working_matrix, signal) * (POINTS - 1)
    below = min(int(place), POINTS - 2)
    grey = greys[below] + (place - below) * (greys[below + 1] - greys[below])
    cb, cr = 112 * (blue - luma) / (1 - of_blue), 112 * (red - luma) / (1 - of_red)
    # Resizing cuts off the low bits, and a plain conversion divides. The hundredth offsets rounding down.
    return (NO_DIFFERENCE + 2 * 219 * (luma - grey)) / 512, (128.01 + cb) / 255, (128.01 + cr) / 255


def _greys(colour: Colour) -> list[float]:
    return [weigh("bt709", to_bt709(colour, (level, level, level))) for level in LEVELS]


def _curve(points: Sequence[tuple[float, float]]) -> str:
    """An expression in `x` that joins the points. It bisects: FFmpeg works it out half a million times."""
    if len(points) == 2:
        (x0, y0), (x1, y1) = points
        return f"({y0:.3f}+(x-{x0:g})*{(y1 - y0) / (x1 - x0):.5f})"
    middle = len(points) // 2
    return f"if(lt(x,{points[middle][0]:g}),{_curve(points[: middle + 1])},{_curve(points[middle:])})"
