"""A file arriving in S3, as the parts of a multipart upload.

Parts are of one size, as R2 requires. Bytes that do not fill one when a request ends are kept as an object
of their own, the tail, with which the next request begins. Parts wait on disk, so memory stays flat.
"""

import math
import tempfile
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import IO

import msgspec
from msgspec.structs import replace

from storage.base import Missing, Storage, StorageError, UploadCheckpoint, incoming_key
from storage.disk import disk_errors
from storage.s3.bucket import LONG_TIMEOUT, TIMEOUT, client, in_background, s3_errors

PART_STEP = 8 * 2**20
MOST_PARTS = 10_000
PARTS_IN_FLIGHT = 3


class Pieces(msgspec.Struct, frozen=True):
    part_size: int
    multipart_id: str = ""
    etags: tuple[str, ...] = ()
    tail: str = ""


def part_size(size: int) -> int:
    return PART_STEP * max(1, math.ceil(size / MOST_PARTS / PART_STEP))


class S3UploadWriter:
    def __init__(
        self, storage: Storage, bucket: str, spool: Path, key: str, checkpoint: UploadCheckpoint, size: int
    ) -> None:
        if checkpoint.offset and not checkpoint.pieces:
            raise Missing("The bytes received so far are not in the bucket.")
        self.storage, self.bucket, self.spool = storage, bucket, spool
        self.key, self.size = key, size
        self.latest = checkpoint
        self.pieces = _pieces(checkpoint) if checkpoint.pieces else Pieces(part_size(size))
        self.first_tail = self.pieces.tail
        self.in_flight: deque[tuple[Future[str], int]] = deque()
        self.offset = checkpoint.offset
        self.part = self._new_part()
        if self.first_tail:
            try:
                with disk_errors("write to"):
                    self.part.writelines(storage.read(self.first_tail))
            except BaseException:
                self.close()
                raise

    @disk_errors("write to")
    def write(self, chunks: Sequence[bytes]) -> None:
        for chunk in chunks:
            while chunk:
                taken = self.part.write(chunk[: self.pieces.part_size - self.part.tell()])
                self.offset += taken
                chunk = chunk[taken:]
                if self.part.tell() == self.pieces.part_size:
                    self._send_part()

    def checkpoint(self) -> UploadCheckpoint:
        while self.in_flight and self.in_flight[0][0].done():
            self._await_part()
        return self.latest

    @disk_errors("write to")
    def flush(self) -> UploadCheckpoint:
        if self.part.tell() and self.offset == self.size:
            self._send_part()  # The last one may be small.
        while self.in_flight:
            self._await_part()
        if self.offset > self.latest.offset:
            tail = f"{incoming_key(self.key)}/{token_hex(8)}"
            self.part.seek(0)
            with s3_errors("write to"):
                client().put_object(Bucket=self.bucket, Key=tail, Body=self.part)
            self._advance(self.offset, replace(self.pieces, tail=tail))
        return self.latest

    def kept(self, checkpoint: UploadCheckpoint) -> None:
        if self.first_tail and _pieces(checkpoint).tail != self.first_tail:
            with suppress(StorageError):  # `abandon` gets it later.
                self.storage.delete(self.first_tail)
            self.first_tail = ""

    def join(self) -> None:
        """Turn all that was written into the object."""
        self.flush()
        with s3_errors("write to"):
            if not self.pieces.etags:
                client().put_object(Bucket=self.bucket, Key=self.key, Body=b"")
                return
            client(LONG_TIMEOUT).complete_multipart_upload(
                Bucket=self.bucket,
                Key=self.key,
                UploadId=self.pieces.multipart_id,
                MultipartUpload={
                    "Parts": [{"PartNumber": n, "ETag": tag} for n, tag in enumerate(self.pieces.etags, 1)]
                },
            )

    @disk_errors("write to")
    def close(self) -> None:
        # A part with wrong bytes that landed late would replace the next request's right one.
        wait([part for part, _ in self.in_flight], timeout=TIMEOUT)
        self.part.close()

    @disk_errors("write to")
    def _new_part(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self.spool)

    def _send_part(self) -> None:
        if not self.pieces.multipart_id:
            with s3_errors("write to"):
                created = client().create_multipart_upload(Bucket=self.bucket, Key=self.key)
            self.pieces = replace(self.pieces, multipart_id=created["UploadId"])
        if len(self.in_flight) == PARTS_IN_FLIGHT:
            self._await_part()
        number = len(self.pieces.etags) + len(self.in_flight) + 1
        self.part.seek(0)
        self.in_flight.append((in_background(self._upload, self.part, number), self.offset))
        self.part = self._new_part()

    def _upload(self, part: IO[bytes], number: int) -> str:
        with part, s3_errors("write to"):
            return client().upload_part(
                Bucket=self.bucket,
                Key=self.key,
                UploadId=self.pieces.multipart_id,
                PartNumber=number,
                Body=part,
            )["ETag"]

    def _await_part(self) -> None:
        """Wait for the oldest part. One that failed stays first in line, so no checkpoint ever passes it."""
        etag = self.in_flight[0][0].result()
        _, end = self.in_flight.popleft()
        self._advance(end, replace(self.pieces, etags=(*self.pieces.etags, etag), tail=""))

    def _advance(self, offset: int, pieces: Pieces) -> None:
        self.pieces = pieces
        self.latest = UploadCheckpoint(offset, msgspec.json.encode(pieces).decode())


def _pieces(checkpoint: UploadCheckpoint) -> Pieces:
    return msgspec.json.decode(checkpoint.pieces, type=Pieces)
