"""Finding elements in a Matroska or WebM file (RFC 8794)."""

from collections.abc import Iterator
from typing import IO

Element = tuple[int, int]  # where its contents start and end

MAGIC = bytes.fromhex("1a45dfa3")
SEGMENT, CLUSTER = 0x18538067, 0x1F43B675


def walk(file: IO[bytes], parent: Element) -> Iterator[tuple[int, Element]]:
    """Each element inside another, with its ID. One whose size is unknown ends far past any file's end."""
    position, end = parent
    while position < end:
        file.seek(position)
        identifier, size = _number(file), _number(file)
        if not (identifier and size):
            return
        marker = 1 << 7 * len(size)
        length = int.from_bytes(size) - marker
        start = file.tell()
        position = start + (1 << 56 if length == marker - 1 else length)
        yield int.from_bytes(identifier), (start, position)


def children(file: IO[bytes], parent: Element, wanted: int) -> Iterator[Element]:
    """Up to the first cluster, since what describes the tracks comes before it."""
    for identifier, element in walk(file, parent):
        if identifier == CLUSTER:
            return
        if identifier == wanted:
            yield element


def integers(file: IO[bytes], parent: Element) -> dict[int, int]:
    """The children that are short enough to be numbers, by ID."""
    return {
        identifier: int.from_bytes(file.read(end - start))
        for identifier, (start, end) in walk(file, parent)
        if end - start <= 8
    }


def _number(file: IO[bytes]) -> bytes:
    """Its leading zeros say how many more bytes it has. Empty if there is none."""
    first = file.read(1)
    if first in (b"", b"\0"):
        return b""
    more = 8 - first[0].bit_length()
    return first + rest if len(rest := file.read(more)) == more else b""
