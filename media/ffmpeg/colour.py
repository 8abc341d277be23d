"""What an HDR or wide-gamut colour should look like on an ordinary screen."""

import math
from collections.abc import Callable
from functools import cache

from media.plan import Colour

RGB = tuple[float, float, float]

REFERENCE_WHITE = 203  # cd/m², ITU-R BT.2408
PEAK = 1000 / REFERENCE_WHITE  # HLG's nominal display, and what most PQ video is graded for
KNEE = 0.4  # of reference white; darker tones, faces among them, are left as they are
GAMMA = 2.4  # BT.1886

WEIGHTS = {"bt709": (0.2126, 0.7152, 0.0722), "bt2020": (0.2627, 0.678, 0.0593)}  # of red, green and blue
TO_BT709 = {
    "bt709": ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)),
    "bt2020": ((1.6605, -0.5876, -0.0728), (-0.1246, 1.1329, -0.0083), (-0.0182, -0.1006, 1.1187)),
    "p3": ((1.2249, -0.2249, 0.0), (-0.0421, 1.0421, 0.0), (-0.0196, -0.0786, 1.0983)),
}


def to_bt709(colour: Colour, signal: RGB) -> RGB:
    """From the source's R'G'B' to BT.709's, each from 0 to 1."""
    red, green, blue = map(DECODERS[colour.transfer], signal)
    gain = 1.0
    if colour.transfer == "hlg":  # BT.2100's OOTF, from scene light to display light
        gain = PEAK * weigh("bt2020", (red, green, blue)) ** 0.2
    light = [gain * (r * red + g * green + b * blue) for r, g, b in TO_BT709[colour.gamut]]
    brightest = max(light)
    # One factor for all three channels keeps the hue.
    scale = _roll_off(brightest) / brightest if colour.transfer != "sdr" and brightest > KNEE else 1.0
    red, green, blue = (min(1.0, scale * value) ** (1 / GAMMA) if value > 0 else 0.0 for value in light)
    return red, green, blue


def weigh(matrix: str, channels: RGB) -> float:
    """The luma of a signal, or the luminance of light."""
    (of_red, of_green, of_blue), (red, green, blue) = WEIGHTS[matrix], channels
    return of_red * red + of_green * green + of_blue * blue


def _roll_off(light: float) -> float:
    """Reinhard's curve above the knee: it leaves with a slope of 1 and reaches white at the peak."""
    excess, span = (light - KNEE) / (1 - KNEE), (PEAK - KNEE) / (1 - KNEE)
    return min(1.0, KNEE + (1 - KNEE) * excess * (1 + excess / span**2) / (1 + excess))


def _sdr(signal: float) -> float:
    return math.pow(signal, GAMMA)


@cache
def _pq(signal: float) -> float:
    """SMPTE ST 2084, in units of reference white."""
    root = math.pow(signal, 1 / 78.84375)
    ratio = max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
    return 10000 / REFERENCE_WHITE * math.pow(ratio, 1 / 0.1593017578125)


@cache
def _hlg(signal: float) -> float:
    """BT.2100's inverse OETF."""
    if signal <= 0.5:
        return signal**2 / 3
    return (math.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12


DECODERS: dict[str, Callable[[float], float]] = {"pq": _pq, "hlg": _hlg, "sdr": _sdr}
