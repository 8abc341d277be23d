"""Reading a body a chunk at a time, only as fast as its viewer takes it."""

import asyncio
import math
import os
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, closing, suppress
from io import FileIO

from runtime.services import services
from storage.base import Reading, StorageError
from web.server.capacity import capacity
from web.threads import BODIES

# A slow viewer keeps one chunk in memory, so the more such viewers there are, the smaller chunks get.
CHUNK_BY_VIEWERS = {64: 256 * 1024, 256: 128 * 1024, math.inf: 16 * 1024}
TOO_SHORT = "A stored file is shorter than it was."

Chunks = AsyncGenerator[bytes | bytearray | memoryview, None]


async def from_storage(key: str, span: range) -> Chunks:
    """Unlike the others, it opens the file itself, once its first chunk is wanted."""
    source = await BODIES.finish(_open, key, span)
    with closing(source):
        async with aclosing(
            relayed(source) if isinstance(source, Reading) else from_disk(source, span)
        ) as body:
            async for chunk in body:
                yield chunk


def _open(key: str, span: range) -> FileIO | Reading:
    if path := services().storage.path(key):
        with suppress(OSError):  # Storage knows whether the file is missing, or its volume.
            return FileIO(path)
    reading = services().storage.read(key, span.start, span.stop)
    if reading.left < len(span):
        reading.close()
        raise StorageError(TOO_SHORT)
    return reading


def _chunk_size() -> int:
    return next(size for most, size in CHUNK_BY_VIEWERS.items() if len(capacity.blocked) < most)


async def from_disk(file: FileIO, span: range) -> Chunks:
    def read(reader: Callable[[int, int, int], bytes | bytearray]) -> bytes | bytearray:
        return reader(file.fileno(), min(_chunk_size(), len(span)), span.start)

    while span:
        if not (chunk := read(_from_page_cache) or await BODIES.finish(read, os.pread)):
            raise StorageError(TOO_SHORT)
        yield chunk
        if span := span[len(chunk) :]:
            await asyncio.sleep(0)  # A quick viewer never makes `send` wait, and others need a turn.


async def slices(data: memoryview) -> Chunks:
    while data:
        yield (chunk := data[: _chunk_size()])
        if data := data[len(chunk) :]:
            await asyncio.sleep(0)


async def relayed(reading: Reading) -> Chunks:
    while reading.left:
        yield await BODIES.finish(lambda: reading.read(_chunk_size()))


def _from_page_cache(descriptor: int, count: int, offset: int) -> bytes | bytearray:
    """What Linux can give without waiting for the disk needs no trip to a thread."""
    if flag := getattr(os, "RWF_NOWAIT", 0):
        chunk = bytearray(count)
        with suppress(OSError):
            if os.preadv(descriptor, [chunk], offset, flag) == count:
                return chunk
    return b""
