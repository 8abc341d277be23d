"""The contract that every storage keeps. Keys are relative paths with forward slashes."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Protocol


class StorageError(Exception):
    """Storage could not do it now. The message is fit for an admin, and holds no secret."""


class Missing(StorageError):
    """Storage works, and has no such key."""


class OutOfTime(Exception):
    """A download met its deadline. The same call goes on from where it stopped."""


class Storage(Protocol):
    def put(self, files: Mapping[str, Path]) -> None:
        """Store files under their keys, durably and each one whole. A file is gone once it is stored."""

    def fetch(self, key: str, to: Path, deadline: float = math.inf) -> Path:
        """A local file to read, never to change: the stored one itself, or a download at `to`.

        A download that is there already is not repeated. `deadline` is on the monotonic clock.
        """

    def locate(self, key: str) -> str:
        """A path or a short-lived URL from which FFmpeg can read a little of the file."""

    def delete(self, prefix: str) -> None:
        """Remove one key, or everything under a prefix that ends in a slash. None need exist."""

    def sizes(self, prefix: str) -> Iterator[tuple[str, int]]:
        """Every key under a prefix, with its size."""

    def check(self) -> None:
        """Raise StorageError unless a file can be stored right now."""
