"""Storage in a private bucket of any S3-compatible store."""

import math
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from botocore.exceptions import ClientError

from storage import marker
from storage.base import (
    INCOMING,
    Missing,
    OutOfTime,
    Readable,
    Reading,
    Storage,
    UploadCheckpoint,
    chunks_of,
    incoming_key,
)
from storage.disk import disk_errors
from storage.s3.bucket import client, error_code, in_background, s3_errors
from storage.s3.deleting import delete_key, delete_prefix
from storage.s3.upload_writer import PART_STEP, S3UploadWriter

FILES_IN_FLIGHT = 8
UNMARKED = "The bucket lacks this install's marker. Is it the right one?"


class S3Storage(Storage):
    check_interval = 60.0

    def __init__(self, bucket: str, spool: Path, recorded_id: marker.RecordedId) -> None:
        """`spool` is a folder in which a few parts of each arriving file may wait."""
        self.bucket, self.spool = bucket, spool
        self.description = f"the bucket {bucket}"
        self._marker = marker.Marker(recorded_id, self._can_read, UNMARKED)
        client()  # A wrong setting stops the start.

    @s3_errors("write to")
    def mark(self, marker_id: str) -> None:
        client().put_object(Bucket=self.bucket, Key=marker.PREFIX + marker_id, Body=b"")

    def verify(self) -> None:
        self._marker.verify()

    def _can_read(self, key: str) -> bool:
        with suppress(Missing), s3_errors("read from"):
            client().get_object(Bucket=self.bucket, Key=key)["Body"].read()
            return True
        return False

    @s3_errors("write to")
    def check(self, size: int = 1) -> None:
        self.verify()
        client().put_object(Bucket=self.bucket, Key=f"{INCOMING}probe", Body=bytes(size))
        self.delete(f"{INCOMING}probe")

    @disk_errors("read from")
    def put(self, files: Mapping[str, Path]) -> None:
        self._marker.verify_once()
        waiting = iter(files.items())
        in_flight: dict[Future[None], Path] = {}
        while True:
            for key, file in islice(waiting, FILES_IN_FLIGHT - len(in_flight)):
                in_flight[in_background(self._put_file, key, file)] = file
            if not in_flight:
                return
            # Only this thread removes files: one left running by an interruption must touch nothing.
            for transfer in wait(in_flight, return_when=FIRST_COMPLETED).done:
                transfer.result()
                in_flight.pop(transfer).unlink()

    def _put_file(self, key: str, file: Path) -> None:
        size = file.stat().st_size
        with file.open("rb") as source, s3_errors("write to"):
            if size > 8 * PART_STEP:
                self.write(key, source, size)
            else:
                client().put_object(Bucket=self.bucket, Key=key, Body=source)

    def write(self, key: str, source: Readable, size: int) -> None:
        self._marker.verify_once()
        if size <= PART_STEP:
            with s3_errors("write to"):
                client().put_object(Bucket=self.bucket, Key=key, Body=b"".join(chunks_of(source, size)))
            return
        try:
            with closing(self.open_upload(key, UploadCheckpoint(), size)) as writer:
                for chunk in chunks_of(source, size):
                    writer.write([chunk])
                writer.join()
        except BaseException:
            wait([in_background(self.abandon, key)], timeout=2)
            raise

    @disk_errors("write to")
    def fetch(self, key: str, to: Path, deadline: float = math.inf) -> Path:
        if to.exists():
            return to
        to.parent.mkdir(parents=True, exist_ok=True)
        partial = to.with_name(f"{to.name}.partial")
        with partial.open("ab") as file, self.read(key, file.tell()) as reading:
            for chunk in reading:
                file.write(chunk)
                if reading.left and time.monotonic() > deadline:
                    raise OutOfTime
        return partial.replace(to)

    @s3_errors("read from")
    def read(self, key: str, start: int = 0, stop: int | None = None) -> Reading:
        if stop is None or start < stop:
            try:
                span = f"bytes={start}-{'' if stop is None else stop - 1}"
                answer = client().get_object(Bucket=self.bucket, Key=key, Range=span)
            except ClientError as error:
                if error_code(error) == "NoSuchKey":
                    self._marker.verify_once()
                if error_code(error) != "InvalidRange":
                    raise
            else:
                body, length = answer["Body"], answer["ContentLength"]
                size = int(answer.get("ContentRange", "").rpartition("/")[2] or length)
                return Reading(size, length, s3_errors("read from")(body.read), body.close)
        return Reading(self.size(key))  # S3 has no way to ask for no bytes.

    @s3_errors("read from")
    def size(self, key: str) -> int:
        try:
            return client().head_object(Bucket=self.bucket, Key=key)["ContentLength"]
        except ClientError as error:
            if error_code(error) != "404":
                raise
        self.verify()  # An answer to HEAD does not say whether the key or the bucket is missing.
        raise Missing(f"{key} is not in storage.")

    @s3_errors("sign a link to")
    def presign(self, key: str, seconds: int, content_type: str | None = None) -> str:
        request = {"Bucket": self.bucket, "Key": key}
        if content_type:
            request["ResponseContentType"] = content_type
        return client().generate_presigned_url("get_object", request, ExpiresIn=seconds)

    def locate(self, key: str) -> str:
        self._marker.verify_once()
        return self.presign(key, 600)

    @s3_errors("delete from")
    def delete(self, prefix: str) -> None:
        self._marker.verify_once()
        if prefix.endswith("/"):
            delete_prefix(self.bucket, prefix, (key for key, _ in self.sizes(prefix)))
        else:
            delete_key(self.bucket, prefix)

    def sizes(self, prefix: str) -> Iterator[tuple[str, int]]:
        with s3_errors("list"):
            for page in client().get_paginator("list_objects_v2").paginate(Bucket=self.bucket, Prefix=prefix):
                for entry in page.get("Contents", []):
                    if not entry["Key"].startswith(marker.PREFIX):
                        yield entry["Key"], entry["Size"]

    def open_upload(self, key: str, checkpoint: UploadCheckpoint, size: int) -> S3UploadWriter:
        self._marker.verify_once()
        return S3UploadWriter(self, self.bucket, self.spool, key, checkpoint, size)

    def assemble(self, key: str, checkpoint: UploadCheckpoint) -> None:
        try:
            with closing(self.open_upload(key, checkpoint, checkpoint.offset)) as writer:
                writer.join()
        except Missing:
            if not self.holds(key, checkpoint.offset):  # Joining uses the parts up.
                raise

    @s3_errors("delete from")
    def abandon(self, key: str) -> None:
        self._marker.verify_once()
        # Listed, because a request that died may have begun one that no checkpoint names.
        for page in client().get_paginator("list_multipart_uploads").paginate(Bucket=self.bucket, Prefix=key):
            for multipart in page.get("Uploads", []):
                if multipart["Key"] == key:
                    with suppress(Missing), s3_errors("delete from"):
                        client().abort_multipart_upload(
                            Bucket=self.bucket, Key=key, UploadId=multipart["UploadId"]
                        )
        self.delete(f"{incoming_key(key)}/")
