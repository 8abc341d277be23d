"""Finding where each file starts in an upload that is several, joined end to end.

A demuxer reads only the first, or lays the others over it. So each is read as a file of its own.
"""

import re
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate
from typing import IO

from media.source.formats import boxes, ebml
from media.source.formats.byte_search import find_all
from media.source.formats.format_headers import format_changes
from media.source.packet_scan import PacketScan

ASF_HEADER = bytes.fromhex("3026b2758e66cf11a6d900aa0062ce6c")
ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
# What a file starts with: some fixed bytes to search for, and what follows them.
SIGNATURES = {
    "flv": (b"FLV\1", rb".\0\0\0\x09\0\0\0\0"),
    "matroska": (ebml.MAGIC, rb".{1,60}\x42\x82.{1,8}(webm|matroska)"),
    "ogg": (b"OggS\0\2" + bytes(8), b""),
}
SHORTEST_PART = 512  # bytes. An Ogg file has its signature once for each track, closer together than this.
TRAILER = 0.001  # of a file's size: so little after its stated end is not worth reading it through for


def part_starts(file: IO[bytes], container: str) -> Iterator[int]:
    """The first is 0. Where a container states its size, only a few bytes are read."""
    size, start = file.seek(0, 2), 0
    while start < size:
        yield start
        end = None
        with suppress(*boxes.MALFORMED):
            end = NEXT_BY_SIZE[container](file, start, size)
        start = end or _search(file, container, start) or size


def headerless_starts(file: IO[bytes], scan: PacketScan) -> list[int]:
    """Where later parts start in containers that have no header of their own, which the packets show."""
    if scan.header.container == "dv":
        changes = format_changes(file, scan.stats_of(0)[0], "dv", "pcm") if scan.stats_of(0) else []
        return [position for _, position, _ in changes[1:]]
    if scan.header.container == "mpegts":
        has_video = any(stream.codec_type == "video" for stream in scan.header.streams)
        return _track_switches(scan, "video" if has_video else "audio")
    return []


def _track_switches(scan: PacketScan, kind: str) -> list[int]:
    """As in recordings from two sources: all tracks of a kind have ended before another begins."""
    tracks = [scan.stats_of(each.index) for each in scan.header.streams if each.codec_type == kind]
    lasting = (sections for sections in tracks if sum(stats.end - stats.start for stats in sections) >= 1)
    ranges = sorted((sections[0].first_byte, sections[-1].last_byte) for sections in lasting)
    reached = accumulate((last for _, last in ranges), max)
    return [first for (first, _), before in zip(ranges[1:], reached, strict=False) if first > before]


def _search(file: IO[bytes], container: str, start: int) -> int | None:
    if container not in SIGNATURES:
        return None
    marker, rest = SIGNATURES[container]
    for place in find_all(file, marker, start):
        if re.match(rest, _read(file, place + len(marker), 80), re.DOTALL):
            if place - start >= SHORTEST_PART:
                return place
            start = place
    return None


def _after_mp4(file: IO[bytes], start: int, size: int) -> int | None:
    """A live stream may restate its header between fragments, which is no join if its clock runs on."""
    movie = fragment = candidate = None
    for kind, box in boxes.walk(file, (start, size)):
        if kind == b"ftyp" and movie and not candidate:
            candidate = box[0] - 8
        elif kind == b"moov" and not movie:
            movie = box
        elif kind == b"moov" and candidate:
            if not (movie and fragment and boxes.read(file, box) == boxes.read(file, movie)):
                break
        elif kind == b"moof":
            if candidate and not (fragment and _decode_time(file, box) > _decode_time(file, fragment)):
                break
            fragment, candidate = box, None
    return candidate


def _decode_time(file: IO[bytes], fragment: boxes.Box) -> int:
    with suppress(LookupError):
        return int.from_bytes(boxes.read(file, boxes.find(file, fragment, b"traf", b"tfdt"))[4:12])
    return 0


def _after_matroska(file: IO[bytes], start: int, size: int) -> int | None:
    _, end = next(ebml.children(file, (start, size), ebml.SEGMENT), (0, size + 1))
    if end < size and _read(file, end, 4) == ebml.MAGIC:
        return end
    return size if 0 <= size - end <= TRAILER * size else None


def _after_riff(file: IO[bytes], start: int, size: int) -> int | None:
    """A large AVI goes on in further RIFF chunks, of another form."""
    form, end = _read(file, start + 8, 4), start
    while _read(file, end, 4) == b"RIFF":
        if end > start and _read(file, end + 8, 4) == form:
            return end
        length = int.from_bytes(_read(file, end + 4, 4), "little")
        end += 8 + length + length % 2
    return None


def _after_asf(file: IO[bytes], start: int, size: int) -> int | None:
    end = start + asf_properties(_read(file, start, 1 << 20))[0]
    return end if start < end < size and _read(file, end, 16) == ASF_HEADER else None


def asf_properties(header: bytes) -> tuple[int, float]:
    """The size and the length that an ASF file states, or zeros."""
    properties = header.partition(ASF_FILE_PROPERTIES)[2][:72].ljust(72, b"\0")
    size, ticks, preroll = struct.unpack("<24xQ16xQ8xQ", properties)
    return size, ticks / 1e7 - preroll / 1e3


def _read(file: IO[bytes], position: int, count: int) -> bytes:
    file.seek(position)
    return file.read(count)


# Where the next part starts, or the file ends, if the part at `start` says so.
NEXT_BY_SIZE: dict[str, Callable[[IO[bytes], int, int], int | None]] = {
    "mov": _after_mp4,
    "matroska": _after_matroska,
    "avi": _after_riff,
    "wav": _after_riff,
    "asf": _after_asf,
}
