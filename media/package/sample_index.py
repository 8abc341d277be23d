"""A rendition's sample index: what an ordinary MP4 says of its track, gathered from the segments' heads.

The file holds the summary's length in four bytes, the summary in MessagePack, and then the sample tables,
which are sent as they are. Each segment that has samples is one chunk. Another format needs another name.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress, count, groupby
from typing import IO

import msgspec

from media.package import fmp4
from media.package.boxes import box, box_header, pack
from media.plan import Plan, Rendition

SAMPLE_INDEX = "samples.idx"  # In each rendition's folder.


class Summary(msgspec.Struct, frozen=True):
    timescale: int
    skipped: int  # ticks before the timeline's start
    duration: int  # of all the samples
    data_starts: list[int]  # where each segment's samples start in it
    data_sizes: list[int]
    tables_size: int


class SampleIndex(msgspec.Struct, frozen=True):
    summary: Summary
    tables: range  # of the file's bytes: all of `stbl` but the chunks' offsets


def write_index(
    file: IO[bytes], plan: Plan, rendition: Rendition, init: bytes, heads: Iterable[bytes]
) -> None:
    """From each segment's head in turn. Raises ValueError if one is damaged."""
    tables, starts, sizes = _Tables(), [], []
    for head in heads:
        columns = fmp4.sample_columns(head)
        tables.add_chunk(*columns)
        starts.append(len(head))
        sizes.append(sum(columns[1]))
    pieces = [fmp4.sample_description(init), *tables.boxes(), *_pre_roll(rendition, tables.samples)]
    clock = fmp4.track_clock(plan, rendition)
    summary = msgspec.msgpack.encode(Summary(*clock, tables.duration, starts, sizes, sum(map(len, pieces))))
    file.writelines([pack("I", len(summary)), summary, *pieces])


def read_index(read: Callable[[int], bytes], size: int) -> SampleIndex | None:
    """From the start of a file of this size, reading none of its tables. None if it is damaged."""
    if (start := 4 + int.from_bytes(read(4))) > size:
        return None
    try:
        summary = msgspec.msgpack.decode(read(start - 4), type=Summary)
    except ValueError:
        return None
    return SampleIndex(summary, range(start, size)) if start + summary.tables_size == size else None


class _Runs:
    """A table whose rows say how many samples in a row have a value."""

    def __init__(self) -> None:
        self.rows = bytearray()
        self._last = [0, -1]

    def extend(self, values: Iterable[int]) -> None:
        runs = [number for value, run in groupby(values) for number in (len([*run]), value)]
        if runs[1] == self._last[1]:
            runs[0] += self._last[0]
            del self.rows[-8:]
        self.rows += pack(f"{len(runs)}I", *runs)
        self._last = runs[-2:]


class _Tables:
    """Packed as they grow, since a day of video has five million samples."""

    def __init__(self) -> None:
        self.samples = self.duration = self._chunks = self._last_count = 0
        self._durations, self._delays, self._has_delays = _Runs(), _Runs(), False
        self._sizes, self._keyframes, self._counts = bytearray(), bytearray(), bytearray()

    def add_chunk(
        self, durations: Sequence[int], sizes: Sequence[int], flags: Sequence[int], delays: Sequence[int]
    ) -> None:
        if not sizes:  # A segment may be shorter than a packet of sound.
            return
        self._chunks += 1
        if len(sizes) != self._last_count:
            self._counts += pack("III", self._chunks, len(sizes), 1)
        self._durations.extend(durations)
        self._delays.extend(delays)
        self._has_delays |= any(delays)
        self._sizes += pack(f"{len(sizes)}I", *sizes)
        keyframes = [*compress(count(self.samples + 1), map(fmp4.SYNC.__eq__, flags))]
        self._keyframes += pack(f"{len(keyframes)}I", *keyframes)
        self.samples += len(sizes)
        self.duration += sum(durations)
        self._last_count = len(sizes)

    def boxes(self) -> list[bytes | bytearray]:
        has_others = len(self._keyframes) < len(self._sizes)  # With no table, every sample is a keyframe.
        return [
            *_table(b"stts", self._durations.rows, 8),
            *(_table(b"ctts", self._delays.rows, 8) if self._has_delays else ()),
            *(_table(b"stss", self._keyframes, 4) if has_others else ()),
            *_table(b"stsc", self._counts, 12),
            *_table(b"stsz", self._sizes, 4, zeros=8),
        ]


def _table(kind: bytes, rows: bytearray, row_size: int, zeros: int = 4) -> list[bytes | bytearray]:
    return [box_header(kind, zeros + 4 + len(rows)) + pack(f"{zeros}xI", len(rows) // row_size), rows]


def _pre_roll(rendition: Rendition, samples: int) -> list[bytes]:
    """Each AAC packet needs the one before. Unless told so, Apple's players guess at the priming."""
    if rendition.kind == "video":
        return []
    description = box(b"sgpd", pack("B3x4sIIh", 1, b"roll", 2, 1, -1))
    return [description, box(b"sbgp", pack("4x4sIII", b"roll", 1, samples, 1))]
