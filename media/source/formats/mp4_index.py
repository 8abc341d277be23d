"""Reading an MP4's sample tables, which tell of every frame in an hour of video within milliseconds.

ffprobe gives the same only by reading the whole file.
"""

import struct
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise, repeat
from typing import IO

from media.plan.passthrough import FrameIndex
from media.source.formats.boxes import MALFORMED, children, find, read
from media.source.formats.h264 import is_idr

MAX_SAMPLES = 3_000_000


def read_index(file: IO[bytes], track: int) -> FrameIndex | None:
    """The index of an H.264 track. None unless it is plain: whole, with one format and at most one edit."""
    try:
        return _read_index(file, track)
    except MALFORMED:
        return None


def _read_index(file: IO[bytes], track: int) -> FrameIndex | None:
    file_size = file.seek(0, 2)
    movie = find(file, (0, file_size), b"moov")
    trak = children(file, movie, b"trak")[track]
    tables = find(file, trak, b"mdia", b"minf", b"stbl")

    def table(kind: bytes, row: str, skip: int = 0) -> list[tuple[int, ...]]:
        rows = b"".join(read(file, box)[8 + skip :] for box in children(file, tables, kind))
        return list(struct.iter_unpack(f">{row}", rows))

    edits = [read(file, find(file, box, b"elst")) for box in children(file, trak, b"edts")]
    formats = read(file, find(file, tables, b"stsd"))
    if children(file, movie, b"mvex") or formats[4:8] != b"\0\0\0\1" or formats[12:16] != b"avc1":
        return None
    if any(int.from_bytes(edit[4:8]) > 1 for edit in edits):
        return None
    if int.from_bytes(read(file, find(file, tables, b"stsz"))[8:12]) > MAX_SAMPLES:
        return None

    sizes = [size for (size,) in table(b"stsz", "I", skip=4)]
    starts = accumulate(_expand(table(b"stts", "II")), initial=0)
    delays = chain(_expand(table(b"ctts", "Ii")), repeat(0))
    times = [start + delay for start, delay, _ in zip(starts, delays, sizes, strict=False)]
    keyframes = {number - 1 for (number,) in table(b"stss", "I")} or range(len(sizes))

    chunks = [offset for (offset,) in table(b"stco", "I") or table(b"co64", "Q")]
    runs = pairwise([*table(b"stsc", "III"), (len(chunks) + 1, 0, 0)])
    counts = _expand([(following[0] - first, count) for (first, count, _), following in runs])
    idr_frames, sample = [], 0
    for offset, count in zip(chunks, counts, strict=True):
        for size in sizes[sample : sample + count]:
            if offset + size > file_size:
                return None
            if sample in keyframes and is_idr(file, offset, offset + size, formats):
                idr_frames.append(sample)
            offset, sample = offset + size, sample + 1

    media = read(file, find(file, trak, b"mdia", b"mdhd"))
    (timescale,) = struct.unpack_from(">I", media, 20 if media[0] else 12)
    whole = timescale and 0 < sample == len(times) == len(sizes)
    return FrameIndex(timescale, times, idr_frames) if whole else None


def _expand(runs: list[tuple[int, ...]]) -> Iterator[int]:
    return chain.from_iterable(repeat(value, count) for count, value in runs)
