"""The originals that an encoder reads. One from a bucket is downloaded, and kept for the next span."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from config import Settings
from runtime import disk
from storage.base import OutOfTime, Storage

KEEP_SECONDS = 60  # unused. Its video may have been deleted.


class Originals:
    """Each has a folder of its own, since a span of the last video may still run when the next begins."""

    def __init__(self, settings: Settings, storage: Storage, folder: Path) -> None:
        self._settings, self._storage, self._folder = settings, storage, folder
        self._lock, self._downloading = threading.Lock(), threading.Lock()
        self._in_use: list[Path] = []  # once for each span
        self._used_at: dict[Path, float] = {}

    @contextmanager
    def open(self, key: str, is_wanted: Callable[[], bool]) -> Iterator[Path | None]:
        """None once it is not wanted. A download that is given up goes on with the next span."""
        with self._lock:
            self._in_use.append(folder := self._folder / sha256(key.encode()).hexdigest())
        try:
            self.forget_unused(seconds=0)
            yield self._fetch(key, folder, is_wanted)
        finally:
            with self._lock:
                self._in_use.remove(folder)
                self._used_at[folder] = time.monotonic()

    def forget_unused(self, seconds: float = KEEP_SECONDS) -> None:
        with self._lock:
            for folder, used_at in list(self._used_at.items()):
                if folder not in self._in_use and time.monotonic() - used_at >= seconds:
                    shutil.rmtree(folder, ignore_errors=True)
                    del self._used_at[folder]

    def _fetch(self, key: str, folder: Path, is_wanted: Callable[[], bool]) -> Path | None:
        with self._downloading:
            to_come = self._storage.size(key) - sum(file.stat().st_size for file in folder.glob("*"))
            if lacking := disk.bytes_lacking(self._settings, to_come):
                raise disk.DiskFull(f"Its disk needs {disk.megabytes(lacking)} more.")
            while is_wanted():
                with suppress(OutOfTime):
                    return self._storage.fetch(key, folder / "original", time.monotonic() + 1)
            return None
