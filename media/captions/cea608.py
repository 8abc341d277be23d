"""CEA-608 closed captions, which ride in the picture stream itself.

FFmpeg would hand them over only after decoding every frame. So it is asked for the units that hold them, and
their bytes go back to its caption decoder as an SCC file.
"""

import re
from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import IO

from media.errors import EncodeFailed
from media.ffmpeg.filters import on_timeline
from media.ffmpeg.inputs import ANALYSIS, stream_input
from media.ffmpeg.read_check import run_checked
from media.ffmpeg.runner import FFMPEG, Command
from media.plan import Period, Plan
from media.source.formats.byte_search import BLOCK, blocks

# By codec: H.264's SEI, HEVC's, and MPEG-2's user data.
UNITS = {"h264": "6", "hevc": "39", "mpeg2video": "178"}
ATSC, DVD = b"GA94\3", b"\0\0\1\xb2CC\1\xf8"
# ATSC A/53 has a frame's bytes, and a DVD those of a whole group of frames. Both come in threes.
CC_DATA = re.compile(
    rb"GA94\x03(.).((?:[\xf8-\xff]..){1,31})|CC\x01\xf8(.)((?:[\xfe\xff]..){1,63})", re.DOTALL
)
LONGEST_BLOCK = 200
NO_PTS = ("avi", "h264", "hevc")  # they say only when a frame is decoded
FRAME = 1001 / 30000
ERASE = b"\x94\x2c"

Pair = tuple[float, bytes]  # a time on the timeline, and two bytes


def read_channels(plan: Plan, source: Path) -> dict[int, str]:
    """An SCC file for each of CC1 to CC4 that is in use."""
    if plan.video.stream is None or plan.video.codec not in UNITS or not _may_have_captions(source):
        return {}
    channels: defaultdict[int, list[Pair]] = defaultdict(list)
    for period in plan.periods:
        fields = _read_fields(plan, source, period, plan.video.stream)
        for field, pairs in enumerate(fields):
            in_order = sorted(pairs, key=lambda pair: pair[0])
            # What a trimmed file hides may still load a caption that it shows.
            in_period = ((max(plan.seconds(period.frame), time), pair) for time, pair in in_order)
            for channel, own in _split_channels(in_period).items():
                channels[1 + 2 * field + channel] += [*own, (plan.seconds(plan.period_end(period)), ERASE)]
    return {number: _as_scc(channels[number]) for number in sorted(channels)}


def _may_have_captions(source: Path) -> bool:
    """Far quicker than a run of FFmpeg, which most videos are spared."""
    with source.open("rb") as file:
        return any(ATSC in block or DVD in block for _, block in blocks(file, len(DVD)))


def _read_fields(plan: Plan, source: Path, period: Period, stream: int) -> tuple[list[Pair], list[Pair]]:
    """One output has the units, and the other says where each frame's end and when it is shown."""
    ends, times = array("q"), array("d")
    found: list[tuple[int, int, int, bytes]] = []

    def read_listing(pipe: IO[bytes]) -> None:
        tick = Fraction(1)
        for line in pipe:
            if line.startswith(b"#tb"):
                tick = Fraction(line.partition(b":")[2].decode())
            elif not line.startswith(b"#"):
                _, decoded, shown, _, size = map(int, line.split(b",")[:5])
                ends.append((ends[-1] if ends else 0) + size)
                times.append(float(max(shown, decoded) * tick))  # an unknown time is very negative

    def read_units(pipe: IO[bytes]) -> None:
        found.extend(_scan(pipe))

    units = ["-map", f"0:{plan.specifiers[stream]}", "-c", "copy", "-copyinkf"]
    units += ["-bsf", f"filter_units=pass_types={UNITS[plan.video.codec]}", "-avoid_negative_ts", "disabled"]
    video = stream_input(plan, source, period, stream)
    inputs = ["-copyts", "-fflags", "+genpts", *ANALYSIS, *video.arguments()]
    outputs: Command = [*units, "-f", "framecrc", read_listing, *units, "-f", "data", read_units]
    child = run_checked([*FFMPEG, *inputs, *outputs], video, [plan.specifiers[stream]])
    if child.status:
        raise EncodeFailed("The closed captions in the picture could not be read.", child.log.text())
    if found and plan.video.has_b_frames and plan.video.codec != "mpeg2video" and plan.container in NO_PTS:
        raise EncodeFailed("This container does not say in which order its closed captions go.")
    fields: tuple[list[Pair], list[Pair]] = [], []
    for position, field, delay, pair in found:
        time = on_timeline(plan, period, times[bisect_right(ends, position)]) + delay * FRAME
        fields[field].append((time, pair))
    return fields


def _scan(pipe: IO[bytes]) -> Iterator[tuple[int, int, int, bytes]]:
    """Each pair that is no padding, after its place in the stream, its field and its delay in frames."""
    data, offset, more = b"", 0, b" "
    while more:
        data += (more := pipe.read(BLOCK))
        whole = max(0, len(data) - LONGEST_BLOCK) if more else len(data)  # blocks that start here end here
        for block in CC_DATA.finditer(data):
            if block.start() < whole:
                for field, delay, pair in _pairs(block):
                    if (pair[0] | pair[1]) & 0x7F:
                        yield offset + block.start(), field, delay, pair
        data, offset = data[whole:], offset + whole


def _pairs(block: re.Match[bytes]) -> Iterator[tuple[int, int, bytes]]:
    if block[1]:
        threes = block[2][: 3 * (block[1][0] & 0x1F)]
        for at in range(0, len(threes), 3):
            if threes[at] & 0b110 == 0b100:  # valid, and not CEA-708
                yield threes[at] & 1, 0, threes[at + 1 : at + 3]
    else:  # The fields alternate, and a flag says which is first.
        for number in range(len(block[4]) // 3):
            yield (number + (block[3][0] < 0x80)) % 2, number // 2, block[4][3 * number + 1 : 3 * number + 3]


def _split_channels(pairs: Iterable[Pair]) -> dict[int, list[Pair]]:
    """Each field has two, and data that is not captions. A control code says whose the next bytes are."""
    channels: defaultdict[int, list[Pair]] = defaultdict(list)
    channel = None
    for time, pair in pairs:
        code = pair[0] & 0x7F
        if 0 < code < 0x10:
            channel = None
        elif 0x10 <= code < 0x20:
            channel = code >> 3 & 1
            pair = bytes([pair[0] ^ (0x88 * channel), pair[1]])  # as the first channel's, with its parity
        if channel is not None:
            channels[channel].append((time, pair))
    return channels


def _as_scc(pairs: Iterable[Pair]) -> str:
    """FFmpeg reads a time code's frames as 33 ms each, and drops none."""
    lines = ["Scenarist_SCC V1.0"]
    for time, pair in pairs:
        minutes, seconds = divmod(int(time), 60)
        lines.append(
            f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}:{round(time % 1 / 0.033):02}\t{pair.hex()}"
        )
    return "\n\n".join(lines) + "\n"
