"""A file that only takes up room, and gives it to the database when another program fills the disk.

Uploads and encodes stop at the reserve, but a runaway log does not, and signing in and deleting are writes.
"""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

SIZE = 8 * 2**20  # Twice what SQLite's write-ahead log grows to between checkpoints.


@asynccontextmanager
async def carrying_ballast(folder: Path) -> AsyncIterator[None]:
    async def keep_trimming() -> None:
        while True:
            await asyncio.to_thread(trim, folder)
            await asyncio.sleep(1)

    trimming = asyncio.create_task(keep_trimming())
    try:
        yield
    finally:
        trimming.cancel()


def trim(folder: Path) -> None:
    ballast = folder / "ballast"
    with suppress(OSError):  # The next round tries again.
        free = shutil.disk_usage(folder).free
        if free < SIZE / 4:
            ballast.unlink()
        elif free > 4 * SIZE and not ballast.exists():
            ballast.write_bytes(os.urandom(SIZE))  # Zeros take no room on a disk that compresses.
