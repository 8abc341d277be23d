"""Finding boxes in an MP4 or MOV (ISO/IEC 14496-12)."""

import struct
from collections.abc import Iterator
from typing import IO

Box = tuple[int, int]  # where its contents start and end
# What a damaged file makes these functions, and the unpacking of what they return, raise.
MALFORMED = (struct.error, LookupError, ValueError)
MAX_READ = 48_000_000


def walk(file: IO[bytes], parent: Box) -> Iterator[tuple[bytes, Box]]:
    """Each box inside another, with its kind."""
    position, end = parent
    while position + 8 <= end:
        file.seek(position)
        size, kind = struct.unpack(">I4s", file.read(8))
        if size == 1:
            (size,) = struct.unpack(">Q", file.read(8))
        if size < 8:  # it runs to the end of the file
            size = end - position
        yield kind, (file.tell(), min(position + size, end))
        position += size


def children(file: IO[bytes], parent: Box, wanted: bytes) -> list[Box]:
    return [box for kind, box in walk(file, parent) if kind == wanted]


def find(file: IO[bytes], box: Box, *path: bytes) -> Box:
    for wanted in path:
        if not (found := next((inner for kind, inner in walk(file, box) if kind == wanted), None)):
            raise LookupError(wanted)
        box = found
    return box


def read(file: IO[bytes], box: Box) -> bytes:
    file.seek(box[0])
    return file.read(min(box[1] - box[0], MAX_READ))
