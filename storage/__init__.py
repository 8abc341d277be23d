"""Where originals and streams live: one interface, on local disk and on S3."""

from config import Settings
from storage.base import Storage
from storage.local import LocalStorage


def open_storage(settings: Settings) -> Storage:
    return LocalStorage(settings.data_dir / "storage")
