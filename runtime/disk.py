"""Room on the disks of the data folder. Its `storage` may be a volume of its own."""

import shutil
from contextlib import suppress
from pathlib import Path

from config import Settings

HEADROOM = 32 * 2**20  # Enough to make progress. A video that meets the reserve later waits for room.
FULL_BELOW = 16 * 2**20
NEARLY_FULL = 0.1  # The share of a disk that is free.


class DiskFull(Exception):
    pass


def spare_bytes(settings: Settings) -> int:
    """What uploads and encodes may still use. The reserve keeps sign-in and deleting working."""
    free = min(_usage(folder).free for folder in (settings.data_dir, settings.storage_dir))
    return free - settings.disk_reserve


def is_full(settings: Settings) -> bool:
    """Uploads and encodes stop at the reserve, so another program has been at work."""
    return spare_bytes(settings) + settings.disk_reserve < FULL_BELOW


def bytes_lacking(settings: Settings, original_size: int) -> int:
    """How many more must be free before a video can start. From a bucket, its original is downloaded."""
    return max(0, HEADROOM + (original_size if settings.s3_bucket else 0) - spare_bytes(settings))


def shortage(settings: Settings, original_size: int) -> str | None:
    """Why the queue must wait. An original that is too large for a roomy disk fails instead, and alone."""
    usage = _usage(settings.data_dir)
    is_roomy = usage.free > NEARLY_FULL * usage.total
    if lacking := bytes_lacking(settings, 0 if is_roomy else original_size):
        return f"The disk is nearly full: the next video needs {megabytes(lacking)} more."
    return None


def lacks_room(settings: Settings) -> bool:
    """Whether the data folder's own disk is full, which is where a database may be."""
    return _usage(settings.data_dir).free < FULL_BELOW


def megabytes(size: int) -> str:
    """Rounded up to tens, so that a message does not change with every write to the disk."""
    return f"{-(-size // 10**7) * 10:,} MB"


def clear_work_dir(settings: Settings) -> None:
    """Only the lease's holder works there, and on one video at a time."""
    shutil.rmtree(settings.work_dir, ignore_errors=True)


def _usage(folder: Path) -> "shutil._ntuple_diskusage":
    """Of the disk above, if the folder is missing or its mount is broken. That is storage's to report."""
    with suppress(OSError):
        if folder.is_dir():
            return shutil.disk_usage(folder)
    return _usage(folder.parent)
