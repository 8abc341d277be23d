"""Writing to disk so that what the database is told survives a power cut."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from storage.base import StorageError


def sync(path: Path) -> None:
    """Flush a file or a folder."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def make_folder(folder: Path, within: Path) -> None:
    """With its parents, but never `within` itself."""
    if folder != within and not folder.is_dir():
        make_folder(folder.parent, within)
        folder.mkdir(exist_ok=True)
        sync(folder.parent)


@contextmanager
def disk_errors(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"Could not {action} the data folder: {error.strerror}.") from error
