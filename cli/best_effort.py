"""Reading as much of a stored file as can be read."""

from contextlib import closing

from runtime.store import require_store
from storage.base import CHUNK, Missing, Reading, Storage, StorageError, Unmarked

TRIES = 3  # At one place. A broken connection passes, and a bad sector does not.


class BestEffortReader:
    """A file that ends where it can be read no further. It raises only if the whole store is away."""

    def __init__(self, storage: Storage, key: str) -> None:
        self._storage, self._key, self._offset = storage, key, 0
        self._reading: Reading | None = None
        self.size: int | None = None  # None if it cannot even be opened.
        self.has_failed = False  # It is there, but not all of it could be read.
        self.read(0)

    def read(self, count: int, /) -> bytes:
        for _ in range(TRIES):
            try:
                self._reading = self._reading or self._storage.read(self._key, self._offset)
                self.size = self._reading.size
                data = self._reading.pull(count) if count else b""
            except (Missing, Unmarked):
                require_store()
                return b""
            except StorageError:
                self.close()
            else:
                self._offset += len(data)
                return data
        require_store()
        self.has_failed = True
        return b""

    def close(self) -> None:
        if self._reading:
            self._reading.close()
            self._reading = None


def is_readable(storage: Storage, key: str) -> bool:
    with closing(BestEffortReader(storage, key)) as file:
        while not file.has_failed and file.read(CHUNK):
            pass
        return not file.has_failed
