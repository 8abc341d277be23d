"""A file that only takes up room, and gives it to the database when another program has filled the disk.

Uploads and encodes stop at the reserve, but a runaway log does not, and starting, signing in and deleting
are writes. That program also takes whatever is freed, so room is given a little at a time, as it is needed.
"""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar, TypeVarTuple

from models.database import DATABASE_AWAY
from models.preallocation import preallocate, rewind_log
from runtime.disk import FULL_BELOW, lacks_room
from runtime.services import services

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

FILE = "ballast"
SIZE = 8 * 2**20
FIRST_SLICE = 2**17


def set_room_aside() -> None:
    folder = services().settings.data_dir
    with suppress(OSError):  # The next round tries again.
        if shutil.disk_usage(folder).free > FULL_BELOW + 2 * SIZE:
            preallocate()
            with (folder / FILE).open("ab") as file:
                # Zeros take no room on a disk that compresses.
                file.write(os.urandom(max(0, SIZE - file.tell())))


def with_disk_reserve(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Run database work that is safe to repeat, and find room for it if a full disk fails it."""
    try:
        return work(*arguments)
    except DATABASE_AWAY:
        if not lacks_room(services().settings):
            raise
    with suppress(*DATABASE_AWAY):
        _releasing(rewind_log)
    return _releasing(partial(work, *arguments))


def _releasing(work: Callable[[], Result]) -> Result:
    file, size = services().settings.data_dir / FILE, FIRST_SLICE
    while True:
        try:
            return work()
        except DATABASE_AWAY:
            if not (file.exists() and (left := file.stat().st_size)):
                raise
            os.truncate(file, max(0, left - size))
            size *= 2
