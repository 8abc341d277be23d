"""Where originals and streams live: one interface, on local disk and on S3."""

from config import Settings
from storage.base import Storage
from storage.local import LocalStorage
from storage.marker import RecordedId


def open_storage(settings: Settings, recorded_id: RecordedId) -> Storage:
    if not settings.s3_bucket:
        return LocalStorage(settings.storage_dir, recorded_id)
    from storage.s3 import S3Storage  # boto3 is slow to import, and large.

    return S3Storage(settings.s3_bucket, settings.data_dir, recorded_id)
