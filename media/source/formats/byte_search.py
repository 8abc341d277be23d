"""Searching a file of any size for some bytes."""

from collections.abc import Iterator
from itertools import count
from typing import IO

BLOCK = 1 << 20


def blocks(file: IO[bytes], overlap: int, start: int = 0) -> Iterator[tuple[int, bytes]]:
    """From `start` on, each with its place and with so many bytes of the next. The caller may seek."""
    for place in count(start, BLOCK):
        file.seek(place)
        yield place, (block := file.read(BLOCK + overlap))
        if len(block) < BLOCK:
            return


def find_all(file: IO[bytes], marker: bytes, start: int = 0) -> Iterator[int]:
    """Each place from `start` on where a file has these bytes."""
    for place, block in blocks(file, len(marker) - 1, start):
        at = -1
        while (at := block.find(marker, at + 1)) >= 0:
            yield place + at
