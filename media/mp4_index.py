"""Reading an MP4's sample tables, which tell of every frame in an hour of video within milliseconds.

ffprobe gives the same only by reading the whole file.
"""

import struct
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise, repeat
from typing import IO

from media.h264 import Index, is_idr

MAX_SAMPLES = 3_000_000

Box = tuple[int, int]  # where its contents start and end


def read_index(file: IO[bytes], track: int) -> Index | None:
    """The index of an H.264 track. None unless it is plain: whole, with one format and at most one edit."""
    try:
        return _read_index(file, track)
    except (struct.error, LookupError, ValueError):
        return None


def _read_index(file: IO[bytes], track: int) -> Index | None:
    file_size = file.seek(0, 2)
    movie = _find(file, (0, file_size), b"moov")
    trak = _children(file, movie, b"trak")[track]
    tables = _find(file, trak, b"mdia", b"minf", b"stbl")

    def table(kind: bytes, row: str, skip: int = 0) -> list[tuple[int, ...]]:
        rows = b"".join(_read(file, box)[8 + skip :] for box in _children(file, tables, kind))
        return list(struct.iter_unpack(f">{row}", rows))

    edits = [_read(file, _find(file, box, b"elst")) for box in _children(file, trak, b"edts")]
    formats = _read(file, _find(file, tables, b"stsd"))
    if _children(file, movie, b"mvex") or formats[4:8] != b"\0\0\0\1" or formats[12:16] != b"avc1":
        return None
    if any(int.from_bytes(edit[4:8]) > 1 for edit in edits):
        return None
    if int.from_bytes(_read(file, _find(file, tables, b"stsz"))[8:12]) > MAX_SAMPLES:
        return None

    sizes = [size for (size,) in table(b"stsz", "I", skip=4)]
    starts = accumulate(_expand(table(b"stts", "II")), initial=0)
    delays = chain(_expand(table(b"ctts", "Ii")), repeat(0))
    times = [start + delay for start, delay, _ in zip(starts, delays, sizes, strict=False)]
    keyframes = {number - 1 for (number,) in table(b"stss", "I")} or range(len(sizes))

    chunks = [offset for (offset,) in table(b"stco", "I") or table(b"co64", "Q")]
    runs = pairwise([*table(b"stsc", "III"), (len(chunks) + 1, 0, 0)])
    counts = _expand([(following[0] - first, count) for (first, count, _), following in runs])
    entry_points, sample = [], 0
    for offset, count in zip(chunks, counts, strict=True):
        for size in sizes[sample : sample + count]:
            if offset + size > file_size:
                return None
            if sample in keyframes and is_idr(file, offset, offset + size, formats):
                entry_points.append(sample)
            offset, sample = offset + size, sample + 1

    media = _read(file, _find(file, trak, b"mdia", b"mdhd"))
    (timescale,) = struct.unpack_from(">I", media, 20 if media[0] else 12)
    whole = timescale and 0 < sample == len(times) == len(sizes)
    return Index(timescale, times, entry_points) if whole else None


def _expand(runs: list[tuple[int, ...]]) -> Iterator[int]:
    return chain.from_iterable(repeat(value, count) for count, value in runs)


def _read(file: IO[bytes], box: Box) -> bytes:
    file.seek(box[0])
    return file.read(min(box[1] - box[0], 16 * MAX_SAMPLES))


def _find(file: IO[bytes], box: Box, *path: bytes) -> Box:
    for kind in path:
        box = _children(file, box, kind)[0]
    return box


def _children(file: IO[bytes], parent: Box, wanted: bytes) -> list[Box]:
    found = []
    position, end = parent
    while position + 8 <= end:
        file.seek(position)
        size, kind = struct.unpack(">I4s", file.read(8))
        if size == 1:
            (size,) = struct.unpack(">Q", file.read(8))
        if size < 8:  # it runs to the end of the file
            size = end - position
        if kind == wanted:
            found.append((file.tell(), min(position + size, end)))
        position += size
    return found
