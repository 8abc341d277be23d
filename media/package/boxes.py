"""The boxes that fragmented and ordinary MP4 share (ISO/IEC 14496-12). None holds a date or a name."""

import struct

from media.plan import Kind

IDENTITY = struct.pack(">9I", 1 << 16, 0, 0, 0, 1 << 16, 0, 0, 0, 1 << 30)
ENABLED, IN_MOVIE = 1, 2  # track flags
UNDETERMINED = "und"


def pack(layout: str, *values: int | bytes) -> bytes:
    return struct.pack(f">{layout}", *values)


def box(kind: bytes, *contents: bytes) -> bytes:
    body = b"".join(contents)
    return box_header(kind, len(body)) + body


def box_header(kind: bytes, size: int) -> bytes:
    """For contents of this size."""
    return pack("I4s", 8 + size, kind) if 8 + size < 2**32 else pack("I4sQ", 1, kind, 16 + size)


def movie_header(timescale: int, duration: int = 0, tracks: int = 1) -> bytes:
    version, dates, time = _width(duration)
    start = pack(f"B3x{dates}I{time}IH10x", version, timescale, duration, 1 << 16, 256)
    return box(b"mvhd", start, IDENTITY, pack("24xI", tracks + 1))


def track_header(
    kind: Kind,
    size: tuple[int, int],
    duration: int = 0,
    *,
    number: int = 1,
    flags: int = ENABLED | IN_MOVIE,
    group: int = 0,
) -> bytes:
    """Of the tracks in a `group` other than 0, a player plays one."""
    version, dates, time = _width(duration)
    volume = 256 if kind == "audio" else 0
    start = pack(f"BxH{dates}I4x{time}10xHH2x", version, flags, number, duration, group, volume)
    return box(b"tkhd", start, IDENTITY, pack("II", size[0] << 16, size[1] << 16))


def edit(skipped: int, duration: int = 0) -> bytes:
    """Show the track from `skipped` on, in its own ticks, for a `duration` in the movie's."""
    version, _, time = _width(duration)
    return box(b"edts", box(b"elst", pack(f"B3xI2{time}I", version, 1, duration, skipped, 1 << 16)))


def media_headers(kind: Kind, timescale: int, duration: int = 0, language: str = UNDETERMINED) -> bytes:
    """What comes before `minf`. The language is three lower-case letters."""
    version, dates, time = _width(duration)
    letters = sum((ord(letter) - 0x60) << shift for letter, shift in zip(language, (10, 5, 0), strict=True))
    header = box(b"mdhd", pack(f"B3x{dates}I{time}H2x", version, timescale, duration, letters))
    return header + box(b"hdlr", pack("8x4s13x", b"vide" if kind == "video" else b"soun"))


def information_headers(kind: Kind) -> bytes:
    """What comes before `stbl`."""
    header = box(b"vmhd", pack("I8x", 1)) if kind == "video" else box(b"smhd", bytes(8))
    return header + box(b"dinf", box(b"dref", pack("4xI", 1), box(b"url ", pack("I", 1))))


def _width(duration: int) -> tuple[int, str, str]:
    """A box's version, and the formats of its two dates and of a time. Some readers take times as signed."""
    return (0, "8x", "I") if duration < 2**31 else (1, "16x", "Q")
