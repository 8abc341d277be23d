"""Room on the data folder's disk."""

import math
import shutil

from config import Settings

HEADROOM = 32 * 2**20  # Enough to make progress. A video that meets the reserve later waits for room.


class DiskFull(Exception):
    pass


def spare_bytes(settings: Settings) -> int:
    """What uploads and encodes may still use. The reserve keeps sign-in and deleting working."""
    return shutil.disk_usage(settings.data_dir).free - settings.disk_reserve


def could_ever_fit(settings: Settings, original_size: int) -> bool:
    return _needed(settings, original_size) <= shutil.disk_usage(settings.data_dir).total


def shortage(settings: Settings, original_size: int) -> str | None:
    """Why a video cannot start now. One that can never fit starts, to fail with that reason."""
    needed = _needed(settings, original_size if could_ever_fit(settings, original_size) else 0)
    if shutil.disk_usage(settings.data_dir).free >= needed:
        return None
    return f"The disk is nearly full: the next video starts when {math.ceil(needed / 1e6):,} MB are free."


def clear_work_dir(settings: Settings) -> None:
    """Only the lease's holder works there, and on one video at a time."""
    shutil.rmtree(settings.work_dir, ignore_errors=True)


def _needed(settings: Settings, original_size: int) -> int:
    download = original_size if settings.s3_bucket else 0
    return settings.disk_reserve + HEADROOM + download
