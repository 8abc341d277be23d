"""The headers with which a broadcast, disc or tape restates its format at every keyframe.

FFmpeg takes the first for the whole file: a picture's aspect from release 7 on, and DV's sample rate before
it. Comparing their bytes finds each change with no decoding, and ffprobe then says what it changed to.
"""

import re
from typing import IO

from media.survey import Trace

CONTAINERS = ("mpegts", "mpeg", "dv", "h264", "hevc", "mpegvideo")
# The sequence header's size and aspect, or the whole sequence parameter set.
MPEG_VIDEO = re.compile(rb"\0\0\x01\xb3(....)", re.DOTALL)
SEQUENCE_HEADERS = {
    "mpeg1video": MPEG_VIDEO,
    "mpeg2video": MPEG_VIDEO,
    "h264": re.compile(rb"\0\0\x01[\x27\x47\x67](.{1,512}?)\0\0[\0\x01]", re.DOTALL),
    "hevc": re.compile(rb"\0\0\x01\x42\x01(.{1,512}?)\0\0[\0\x01]", re.DOTALL),
}
# Where in a DV frame each pack lies, its ID, and which bits of which of its bytes matter (IEC 61834-4).
DV_ASPECT = (453, 0x61, 2, 0x07)
DV_SAMPLING = (4323, 0x50, 4, 0x3F)
TS_PACKET = 188
PEEK = 8192


def format_changes(
    file: IO[bytes], picture: Trace, container: str, codec: str
) -> list[tuple[float, int, bytes]]:
    """The time, first byte and header of each keyframe that brings a new one. In DV, "pcm" is the sound."""
    changes: list[tuple[float, int, bytes]] = []
    for time, position in zip(picture.keyframe_times, picture.keyframe_bytes, strict=True):
        header = _header(file, position, container, codec)
        if header and not (changes and header == changes[-1][2]):
            changes.append((time, position, header))
    return changes


def _header(file: IO[bytes], position: int, container: str, codec: str) -> bytes | None:
    file.seek(position)
    data = file.read(PEEK)
    if container == "dv":
        at, pack, byte, bits = DV_ASPECT if codec == "dvvideo" else DV_SAMPLING
        return bytes([data[at + byte] & bits]) if len(data) == PEEK and data[at] == pack else None
    pattern = SEQUENCE_HEADERS.get(codec)
    found = pattern and pattern.search(_payload(data) if container == "mpegts" else data)
    return found[1] if found else None


def _payload(data: bytes) -> bytes:
    """Of the transport packets that have the first one's PID. Some formats put bytes between packets."""
    packets, at = [], 0
    while 0 <= (at := data.find(b"\x47", at)) <= len(data) - TS_PACKET:
        packets.append(data[at : at + TS_PACKET])
        at += TS_PACKET
    own = (packet for packet in packets if _pid(packet) == _pid(packets[0]))
    return b"".join(packet[5 + packet[4] if packet[3] & 0x20 else 4 :] for packet in own)


def _pid(packet: bytes) -> int:
    return int.from_bytes(packet[1:3]) & 0x1FFF
