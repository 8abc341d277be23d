"""A file that is being imported. It is known by its whole content, and must not change meanwhile."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator
from typing import BinaryIO

from cli.upload import cache
from cli.upload.server import Failure

BLOCK = 2**20
CLOCK_STEP = 3  # Seconds within which some file systems give two changes the same time.


class Changed(Failure):
    pass


class Original:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        status = os.fstat(file.fileno())
        self.size = status.st_size
        self.stamp = _stamp(status)
        self.is_settled = time.time() - status.st_ctime > CLOCK_STEP

    def import_key(self, show: Callable[[int], None]) -> str:
        lookup = ("key", os.path.realpath(self.file.name), self.stamp)
        if key := cache.read(*lookup):
            return key
        digest = hashlib.sha256()
        for block in self.blocks(0, self.size, show):
            digest.update(block)
        key = f"sha256:{digest.hexdigest()}"
        if self.is_settled:
            cache.write(key, *lookup)
        return key

    def blocks(self, start: int, stop: int, show: Callable[[int], None]) -> Iterator[bytes]:
        self.file.seek(start)
        while start < stop:
            block = self.file.read(min(BLOCK, stop - start))
            if not block or _stamp(os.fstat(self.file.fileno())) != self.stamp:
                raise Changed("The file changed while it was being read. Try again when it is complete.")
            yield block
            start += len(block)
            show(start)


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    # The change time too, because programs set the modification time back.
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
