"""How a rung is scaled and encoded: the settings that trade time, bytes and quality.

They aim at the quality and size of x264's `medium` at CRF 23. `python -m bench.ladder` holds them to it.
"""

from fractions import Fraction

from media.plan import Rung

# Keeps more detail than bicubic, for less time than the encoder would need to make up the difference.
SCALER = "lanczos"
# By the most pixels that each applies to. The scaler's advantage grows with each step down the ladder.
CRF = {
    256 * 144: 24.1,
    426 * 240: 23.6,
    640 * 360: 23.0,
    854 * 480: 22.5,
    1280 * 720: 22.1,
}
LARGE_CRF = 21.3
# x264 gives each frame less when there are more of them, and more steeply with a low `qcomp`.
HIGH_RATE_BONUS = 1
HALF_RATE_BONUS = 1.5  # a frame that also stands for a dropped one is on screen for twice as long
BUFFER_SECONDS = 2  # of the peak bit rate, by which a burst may pass it

# Changes to the `veryfast` preset.
# It keeps the macroblock tree, without which a screen recording doubles in size, and CABAC and deblocking,
# which take only a few percent of the time. CAVLC would cost 7% more bytes.
TUNING = (
    "me=dia",  # the lookahead's vectors are so near that a wider search finds nothing
    "subme=1",  # a third quicker than 2, and as good for its bytes
    "trellis=1",  # the one slow tool that pays: a sixth fewer bytes for an eighth more time
    "partitions=i8x8",  # smaller blocks gain less than they cost
    "b-adapt=0",  # choosing where B-frames go costs a quarter of the time, and a fixed pattern does as well
    "aq-strength=0.6",  # still favours flat areas, where banding shows, but leaves more for detail
    "qcomp=0.5",  # a little less for fast motion, which hides its own faults
    "keyint=infinite:scenecut=0",  # the plan places the keyframes
    "sync-lookahead=2",  # a thread for the lookahead fills idle moments; a longer queue only costs memory
    "force-cfr=1:b-pyramid=strict",  # each holds a frame fewer, for the same result
    "stitchable=1",  # every span has the same headers, so one init segment serves them all
)
# B-frames are both quicker and smaller. The lookahead must span two runs of them, or its knowledge of
# which blocks are worth their bits is lost. Those frames are most of the memory: past 720p it holds fewer.
GROUP = "bframes=5:rc-lookahead=12"
LARGE_GROUP = "bframes=3:rc-lookahead=8"


def x264_arguments(rung: Rung, rate: Fraction) -> list[str]:
    """The encoder's options for a rung that shows `rate` frames a second."""
    pixels = rung.width * rung.height
    crf = next((crf for most, crf in CRF.items() if pixels <= most), LARGE_CRF)
    crf -= HIGH_RATE_BONUS if rate > 31 else HALF_RATE_BONUS if rung.step > 1 else 0
    # A ceiling costs 3 to 5% of the time, but without one noise would make a rung too large for its viewers.
    ceiling = peak_bit_rate(pixels, rate)
    return [
        *("-c:v", "libx264", "-preset", "veryfast", "-profile:v", "high", "-crf", f"{crf:g}"),
        *("-maxrate", str(ceiling), "-bufsize", str(BUFFER_SECONDS * ceiling)),
        *("-x264-params", ":".join([*TUNING, LARGE_GROUP if pixels > max(CRF) else GROUP])),
    ]


def peak_bit_rate(pixels: int, rate: Fraction) -> int:
    """Only noise and confetti should meet this ceiling."""
    return int(12e6 * (pixels / (1920 * 1080)) ** 0.75 * max(1, float(rate) / 30) ** 0.6)
