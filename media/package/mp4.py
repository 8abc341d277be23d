"""An ordinary MP4 of a rung and all the sound, with its index first, laid out over a stream's stored files.

Only its box headers and the chunks' offsets are made here. The sample tables are ranges of the renditions'
indexes, and the chunks are ranges of their segments, so even a day of video takes about a megabyte.
"""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, compress

from msgspec import Struct

from media.package import boxes
from media.package.boxes import box, box_header, pack
from media.package.sample_index import SAMPLE_INDEX, SampleIndex
from media.package.segments import segment_file
from media.package.variants import Variant

FILE_TYPE = box(b"ftyp", pack("4sI", b"isom", 512), b"isomiso2avc1mp41")


class Track(Struct, frozen=True):
    variant: Variant
    index: SampleIndex


class Extent(Struct, frozen=True):
    """Some bytes of a stored file, which slice as bytes do."""

    name: str  # inside its stream
    span: range

    def __len__(self) -> int:
        return len(self.span)

    def __getitem__(self, part: slice) -> "Extent":
        return Extent(self.name, self.span[part])


Part = bytes | Extent


class Mp4:
    def __init__(self, tracks: Sequence[Track]) -> None:
        """The rung comes first, and then the sound, with its default first."""
        # A segment's sound goes before its picture, so that a file can be played as far as it has arrived.
        order = [*tracks[1:], tracks[0]]
        self._names = [track.variant.name for track in order]
        self._data_starts = array("I", _interleaved([each.index.summary.data_starts for each in order]))
        sizes = _interleaved([each.index.summary.data_sizes for each in order])
        self._chunk_starts = array("Q", accumulate(sizes, initial=0))

        # The offsets count from the file's start, so they depend on the room that they take themselves.
        data_size = self._chunk_starts[-1]
        is_wide = data_size + _length(self._head_for(tracks, 0, is_wide=False)) >= 2**32
        self._head_size = _length(self._head_for(tracks, 0, is_wide))
        self.head = self._head_for(tracks, self._head_size, is_wide)
        self.size = self._head_size + data_size

    @property
    def memory(self) -> int:
        """About how many bytes it holds."""
        own = sum(len(part) + 100 if isinstance(part, bytes) else 200 for part in self.head)
        return 1000 + own + 12 * len(self._chunk_starts)

    def parts(self, span: range) -> Iterator[memoryview | Extent]:
        """What these bytes of it are, in order."""
        head = self._head_parts() if span.start < self._head_size else ()
        for start, part in chain(head, self._chunks_from(span.start)):
            if start >= span.stop:
                return
            whole = memoryview(part) if isinstance(part, bytes) else part
            if wanted := whole[max(0, span.start - start) : span.stop - start]:
                yield wanted

    def _head_parts(self) -> Iterator[tuple[int, Part]]:
        return zip(accumulate(map(len, self.head), initial=0), self.head, strict=False)

    def _chunks_from(self, position: int) -> Iterator[tuple[int, Part]]:
        starts = self._chunk_starts
        for chunk in range(max(0, bisect_right(starts, position - self._head_size) - 1), len(starts) - 1):
            number, track = divmod(chunk, len(self._names))
            first, size = self._data_starts[chunk], starts[chunk + 1] - starts[chunk]
            name = f"{self._names[track]}/{segment_file(number)}"
            yield self._head_size + starts[chunk], Extent(name, range(first, first + size))

    def _head_for(self, tracks: Sequence[Track], data_start: int, is_wide: bool) -> list[Part]:
        picture = tracks[0].index.summary
        movie: list[Part] = [boxes.movie_header(picture.timescale, picture.duration, len(tracks))]
        for number, track in enumerate(tracks, 1):
            starts = self._chunk_starts[self._names.index(track.variant.name) :: len(tracks)]
            offsets = [data_start + start for start in compress(starts, track.index.summary.data_sizes)]
            movie += _track(tracks, number, _chunk_offsets(offsets, is_wide))
        return [FILE_TYPE, *_nested(b"moov", *movie), box_header(b"mdat", self._chunk_starts[-1])]


def expected_size(variants: Sequence[Variant]) -> int:
    """Near enough for a menu. A segment takes 16 bytes to describe a sample, and an MP4 from 4 to 12."""
    size = 0.0
    for each in variants:
        seconds = 8 * each.size / each.average_bandwidth
        saved = 6 * each.frame_rate if each.kind == "video" else 12 * 45
        size += 600 + each.size - seconds * (saved + 20)  # and a segment has some 100 bytes of boxes
    return round(size)


def _track(tracks: Sequence[Track], number: int, offsets: bytes) -> list[Part]:
    variant, index = tracks[number - 1].variant, tracks[number - 1].index
    kind, own, picture = variant.kind, index.summary, tracks[0].index.summary
    # The movie keeps the picture's time. The last packet of sound runs on past it, and the edit ends that.
    header = boxes.track_header(
        kind,
        (variant.width, variant.height),
        picture.duration,
        number=number,
        flags=boxes.IN_MOVIE | (boxes.ENABLED if number <= 2 else 0),
        group=int(kind == "audio"),
    )
    tables = _nested(b"stbl", Extent(f"{variant.name}/{SAMPLE_INDEX}", index.tables), offsets)
    media = _nested(
        b"mdia",
        boxes.media_headers(kind, own.timescale, own.duration, _three_letters(variant.language)),
        *_nested(b"minf", boxes.information_headers(kind), *tables),
    )
    return _nested(b"trak", header, boxes.edit(own.skipped, picture.duration), *media)


def _chunk_offsets(offsets: Sequence[int], is_wide: bool) -> bytes:
    if is_wide:
        return box(b"co64", pack(f"4xI{len(offsets)}Q", len(offsets), *offsets))
    # Those that do not fit are only being measured.
    return box(b"stco", pack(f"4xI{len(offsets)}I", len(offsets), *(each % 2**32 for each in offsets)))


def _three_letters(language: str | None) -> str:
    """ISO 639-2/T, for a BCP 47 tag."""
    if language:
        import langcodes  # slow to import, and most videos state no language

        with suppress(LookupError, ValueError):
            if re.fullmatch("[a-z]{3}", letters := langcodes.Language.get(language).to_alpha3()):
                return letters
    return boxes.UNDETERMINED


def _nested(kind: bytes, *parts: Part) -> list[Part]:
    return [box_header(kind, _length(parts)), *parts]


def _length(parts: Sequence[Part]) -> int:
    return sum(map(len, parts))


def _interleaved(columns: Sequence[Sequence[int]]) -> Iterator[int]:
    return chain.from_iterable(zip(*columns, strict=True))
