"""Where originals and streams live: one interface, on local disk and on S3."""

from config import Settings
from storage.base import Storage
from storage.local import LocalStorage


def open_storage(settings: Settings) -> Storage:
    if not settings.s3_bucket:
        return LocalStorage(settings.storage_dir)
    from storage.s3 import S3Storage  # boto3 is slow to import, and large.

    return S3Storage(settings.s3_bucket, spool=settings.data_dir)
