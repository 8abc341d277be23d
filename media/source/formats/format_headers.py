"""The headers with which a broadcast, disc or tape restates its format at every keyframe.

FFmpeg takes the first for the whole file: a picture's aspect from release 7 on, and DV's sample rate before
it. Comparing their bytes finds each change with no decoding.
"""

import re
from typing import IO

from media.source.packet_scan import PacketStats
from media.source.probe import ProbedStream

# Containers in which every codec restates its format in band, and which can be probed from any keyframe.
IN_BAND = ("mpegts", "mpeg", "h264", "hevc", "mpegvideo")
# The sequence header's size and aspect, or the whole sequence parameter set.
MPEG_VIDEO = re.compile(rb"\0\0\x01\xb3(....)", re.DOTALL)
SEQUENCE_HEADERS = {
    "mpeg1video": MPEG_VIDEO,
    "mpeg2video": MPEG_VIDEO,
    "h264": re.compile(rb"\0\0\x01[\x27\x47\x67](.{1,512}?)\0\0[\0\x01]", re.DOTALL),
    "hevc": re.compile(rb"\0\0\x01\x42\x01(.{1,512}?)\0\0[\0\x01]", re.DOTALL),
}
# Where in a DV frame each pack lies, its ID, and which bits of which of its bytes matter (IEC 61834-4).
DV_PACKS = {"dvvideo": (453, 0x61, 2, 0x07), "pcm": (4323, 0x50, 4, 0x3F)}  # the aspect, and the sampling
DV_HEADER = b"\x1f\x07\0"
# The picture's shape, by the code in each header.
DV_ASPECTS = {0: 4 / 3, 2: 16 / 9, 7: 16 / 9}
MPEG2_ASPECTS = {2: 4 / 3, 3: 16 / 9, 4: 2.21}
TS_PACKET = 188
PEEK = 8192


def may_change_aspect(stream: ProbedStream) -> bool:
    """Tapes and broadcasts in standard definition do, whatever container they have been put into."""
    return stream.codec_name in ("dvvideo", "mpeg2video") and stream.height <= 576


def stated_aspect(stream: ProbedStream, header: bytes) -> float | None:
    """The pixels' aspect, where a header gives it in so many words."""
    if stream.codec_name == "dvvideo":
        aspect = DV_ASPECTS.get(header[0])
        return aspect and aspect * stream.height / stream.width
    if stream.codec_name == "mpeg2video":
        width, height = divmod(int.from_bytes(header[:3]), 1 << 12)
        aspect = MPEG2_ASPECTS.get(header[3] >> 4)
        return aspect * height / width if aspect and width else 1.0
    return None


def format_changes(
    file: IO[bytes], stats: PacketStats, container: str, codec: str
) -> list[tuple[float, int, bytes]]:
    """The time, first byte and header of each keyframe that brings a new one. In DV, "pcm" is the sound."""
    changes: list[tuple[float, int, bytes]] = []
    for time, position in zip(stats.keyframe_times, stats.keyframe_bytes, strict=True):
        header = _header(file, position, container, codec)
        if header and not (changes and header == changes[-1][2]):
            changes.append((time, position, header))
    return changes


def _header(file: IO[bytes], position: int, container: str, codec: str) -> bytes | None:
    file.seek(position)
    data = file.read(PEEK)
    if codec in DV_PACKS:
        at, pack, byte, bits = DV_PACKS[codec]
        at += max(0, data.find(DV_HEADER, 0, 64))  # after the container's own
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
