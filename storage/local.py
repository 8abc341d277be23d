"""Storage in a folder."""

import math
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from storage.base import Missing, StorageError


class LocalStorage:
    def __init__(self, root: Path) -> None:
        self.root = root

    def put(self, files: Mapping[str, Path]) -> None:
        with _reporting("write to"):
            for key, file in files.items():
                target = self.root / key
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(file, target)
                sync(target)
            for folder in {(self.root / key).parent for key in files}:
                sync(folder)

    def fetch(self, key: str, to: Path, deadline: float = math.inf) -> Path:
        with _reporting("read from"):
            if not (self.root / key).is_file():
                raise Missing(f"{key} is not in storage.")
        return self.root / key

    def locate(self, key: str) -> str:
        return str(self.root / key)

    def delete(self, prefix: str) -> None:
        with _reporting("delete from"), suppress(FileNotFoundError):
            if prefix.endswith("/"):
                shutil.rmtree(self.root / prefix)
            else:
                (self.root / prefix).unlink()

    def sizes(self, prefix: str) -> Iterator[tuple[str, int]]:
        with _reporting("list"):
            for path in (self.root / prefix).rglob("*"):
                if path.is_file():
                    yield path.relative_to(self.root).as_posix(), path.stat().st_size

    def check(self) -> None:
        with _reporting("write to"):
            self.root.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryFile(dir=self.root, buffering=0) as probe:
                probe.write(b"probe")


def sync(path: Path) -> None:
    """Flush a file or a folder to disk, so that what the database is told survives a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _reporting(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"Could not {action} the data folder: {error.strerror}.") from error
