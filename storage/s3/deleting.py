"""Deleting from a bucket. Where versioning is on, a plain delete only hides an object, which stays billed."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from botocore.exceptions import ClientError

from storage.base import StorageError
from storage.s3.bucket import LONG_TIMEOUT, client

if TYPE_CHECKING:
    from mypy_boto3_s3.type_defs import ObjectIdentifierTypeDef

log = logging.getLogger(__name__)

BATCH = 1000  # The most that one request takes.
NOT_OFFERED = (403, 405, 501)  # The key may not, or the store has no versions, as R2 and Garage.
TRANSIENT = {"InternalError", "ServiceUnavailable", "SlowDown"}


def delete_key(bucket: str, key: str) -> None:
    is_hidden = client().delete_object(Bucket=bucket, Key=key).get("DeleteMarker")
    if is_hidden and not _delete_versions(bucket, key):
        _warn_once(bucket)


def delete_prefix(bucket: str, prefix: str, keys: Iterable[str]) -> None:
    """`keys` are those that the bucket lists under it."""
    left = iter(keys)
    while batch := list(islice(left, BATCH)):
        if codes := _delete(bucket, [{"Key": key} for key in batch]):
            raise _failure(codes)
    _delete_versions(bucket, prefix)  # Even if none was listed: an earlier try may have hidden them all.


def _delete_versions(bucket: str, prefix: str) -> bool:
    """Delete markers too. False if the store, the key's rights or an object lock do not allow it."""
    try:
        while True:  # Always the first page, since the version at which the next would start is gone.
            page = client().list_object_versions(Bucket=bucket, Prefix=prefix)
            versions: list[ObjectIdentifierTypeDef] = [
                {"Key": entry["Key"], "VersionId": entry["VersionId"]}
                for entry in (*page.get("Versions", []), *page.get("DeleteMarkers", []))
                if prefix.endswith("/") or entry["Key"] == prefix
            ]
            if versions and (codes := _delete(bucket, versions)):
                if codes & TRANSIENT:
                    raise _failure(codes)
                return False
            if not (versions and page.get("IsTruncated")):
                return True
    except ClientError as error:
        if error.response["ResponseMetadata"]["HTTPStatusCode"] not in NOT_OFFERED:
            raise
        return False


def _delete(bucket: str, objects: "Sequence[ObjectIdentifierTypeDef]") -> set[str]:
    """The codes with which some were refused."""
    answer = client(LONG_TIMEOUT).delete_objects(Bucket=bucket, Delete={"Objects": objects, "Quiet": True})
    return {error["Code"] for error in answer.get("Errors", [])} - {"NoSuchKey", "NoSuchVersion"}


def _failure(codes: set[str]) -> StorageError:
    return StorageError(f"Could not delete from the S3 bucket: it answered {min(codes)}.")


@cache
def _warn_once(bucket: str) -> None:
    log.warning(
        "The bucket %s keeps deleted files as old versions. To have them removed, allow the key "
        "s3:ListBucketVersions and s3:DeleteObjectVersion, or add a lifecycle rule.",
        bucket,
    )
