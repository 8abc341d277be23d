"""An encoder's working folder, and the one original that it keeps there."""

import fcntl
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from config import Settings
from runtime import disk
from storage.base import OutOfTime, Storage

KEEP_SECONDS = 60  # unused. Its video may have been deleted.


class Originals:
    def __init__(self, settings: Settings) -> None:
        self._settings, self.folder = settings, _own_folder(settings.data_dir / "encoders")
        self._lock = threading.Lock()
        self._key: str | None = None
        self._used_at = 0.0

    def fetch(self, storage: Storage, key: str, is_wanted: Callable[[], bool]) -> Path | None:
        """A download that is given up goes on with the next span."""
        with self._lock:
            if key != self._key:
                self._forget()
                if lacking := disk.bytes_lacking(self._settings, storage.size(key)):
                    raise disk.DiskFull(f"Its disk needs {disk.megabytes(lacking)} more for the original.")
                self._key = key
            while is_wanted():
                with suppress(OutOfTime):
                    return storage.fetch(key, self.folder / "original" / "file", time.monotonic() + 1)
            return None

    def note_use(self) -> None:
        self._used_at = time.monotonic()

    def forget_unused(self) -> None:
        if self._key and time.monotonic() - self._used_at > KEEP_SECONDS:
            with self._lock:
                self._forget()

    def _forget(self) -> None:
        self._key = None
        shutil.rmtree(self.folder / "original", ignore_errors=True)


def _own_folder(parent: Path) -> Path:
    """It is locked for as long as this process lives, which tells it from one that a killed encoder left."""
    parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    fcntl.flock(turn := os.open(parent, os.O_RDONLY), fcntl.LOCK_EX)
    for other in parent.iterdir():
        with suppress(BlockingIOError, FileNotFoundError):
            descriptor = os.open(other, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(other, ignore_errors=True)
            finally:
                os.close(descriptor)
    folder = Path(tempfile.mkdtemp(dir=parent))
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_EX)
    os.close(turn)
    return folder
