"""The contract that every storage keeps. Keys are relative paths with forward slashes. Every call blocks."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import msgspec

# Files that are still arriving keep their pieces under this prefix. Nothing there is worth a backup.
INCOMING = "incoming/"
CHUNK = 2**20


class StorageError(Exception):
    """Storage could not do it now. The message is fit for an admin, and holds no secret."""


class Missing(StorageError):
    """Storage works, and has no such key."""


class Unmarked(StorageError):
    """The store's marker is not there: its volume is not mounted, or this is another folder or bucket."""


class OutOfTime(Exception):
    """A download met its deadline. The same call goes on from where it stopped."""


class Readable(Protocol):
    def read(self, count: int, /) -> bytes: ...


@dataclass
class Reading(AbstractContextManager["Reading"]):
    """An open range of a stored file. It gives all of the range or raises StorageError."""

    size: int  # Of the whole file.
    left: int = 0
    pull: Callable[[int], bytes] = bytes
    close: Callable[[], None] = lambda: None

    def read(self, count: int = -1) -> bytes:
        count = self.left if count < 0 else min(count, self.left)
        data = b""
        while len(data) < count:
            if not (more := self.pull(count - len(data))):
                raise StorageError("Storage sent less than the whole file.")
            data += more
        self.left -= count
        return data

    def __iter__(self) -> Iterator[bytes]:
        with self:
            while chunk := self.read(CHUNK // 4):
                yield chunk

    def __exit__(self, *exception: object) -> None:
        self.close()


class UploadCheckpoint(msgspec.Struct, frozen=True):
    """How much of an upload is safely stored. Bytes count once the caller has kept their checkpoint."""

    offset: int = 0
    pieces: str = ""  # Where they are, in the storage's own words.


class UploadWriter(Protocol):
    """Appends to an arriving file, for one thread at a time."""

    def write(self, chunks: Sequence[bytes]) -> None: ...

    def checkpoint(self) -> UploadCheckpoint:
        """A checkpoint for as much as is cheap to make safe now."""

    def flush(self) -> UploadCheckpoint:
        """A checkpoint for everything written. Nothing may be written afterwards."""

    def kept(self, checkpoint: UploadCheckpoint) -> None:
        """The caller has kept this checkpoint, so what only older ones needed may go."""

    def close(self) -> None: ...


class Storage(Protocol):
    """Without its marker, whatever would change the store or find a file missing raises Unmarked."""

    description: str
    check_interval: float  # The most seconds between two checks, which a bucket bills.

    def mark(self, marker_id: str) -> None:
        """Write a marker, and the folder if there is none. For set-up alone."""

    def verify(self) -> None:
        """Raise StorageError unless the marker can be read right now."""

    def check(self, size: int = 1) -> None:
        """The same, and unless so many bytes can be stored."""

    def put(self, files: Mapping[str, Path]) -> None:
        """Store files under their keys, durably and each one whole. A file is gone once it is stored."""

    def write(self, key: str, source: Readable, size: int) -> None:
        """Store the next `size` bytes of a source, durably, whole or not at all."""

    def fetch(self, key: str, to: Path, deadline: float = math.inf) -> Path:
        """A local file to read, never to change: the stored one itself, or a download at `to`.

        A download that is there already is not repeated. `deadline` is on the monotonic clock.
        """

    def read(self, key: str, start: int = 0, stop: int | None = None) -> Reading:
        """Open the bytes that the slice `[start:stop]` would give."""

    def size(self, key: str) -> int: ...

    def holds(self, key: str, size: int) -> bool:
        try:
            return self.size(key) == size
        except Missing:
            return False

    def path(self, key: str) -> Path | None:
        """Where the file would be on this machine, unless storage is elsewhere."""
        return None

    def presign(self, key: str, seconds: int, content_type: str | None = None) -> str | None:
        """A URL from which anyone may GET the file for a while, if this storage has such things."""
        return None

    def locate(self, key: str) -> str:
        """A path or a short-lived URL from which FFmpeg can read a little of the file."""

    def delete(self, prefix: str) -> None:
        """Remove one key, or everything under a prefix that ends in a slash. None need exist."""

    def sizes(self, prefix: str) -> Iterator[tuple[str, int]]:
        """Every key under a prefix that is empty or ends in a slash, with its size. Markers are not keys."""

    # A file that arrives over many requests, and perhaps through many processes.

    def open_upload(self, key: str, checkpoint: UploadCheckpoint, size: int) -> UploadWriter:
        """Go on from a checkpoint, towards at most `size` bytes. Raises Missing if its bytes are gone."""

    def assemble(self, key: str, checkpoint: UploadCheckpoint) -> None:
        """Make the checkpoint's bytes the file at `key`. Safe to repeat. Raises Missing if they are gone."""

    def abandon(self, key: str) -> None:
        """Remove whatever pieces are left. An assembled file stays."""


def incoming_key(key: str) -> str:
    return INCOMING + key.replace("/", "-")


def chunks_of(source: Readable, size: int) -> Iterator[bytes]:
    while size:
        if not (chunk := source.read(min(size, CHUNK))):
            raise StorageError(f"The file to store ended {size} bytes early.")
        size -= len(chunk)
        yield chunk
