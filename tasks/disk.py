"""Room on the data folder's disk."""

import shutil

from config import Settings


def spare_bytes(settings: Settings) -> int:
    """What uploads and encodes may still use. The reserve keeps sign-in and deleting working."""
    return shutil.disk_usage(settings.data_dir).free - settings.disk_reserve
