"""One request's bytes, on their way into storage. Everything here blocks, and runs in one thread."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from models.database import DATABASE_AWAY, db
from models.uploads import Upload
from runtime.services import services
from storage.base import Missing, UploadCheckpoint, UploadWriter
from web.errors import ApiError, Problem
from web.tus import admission, completion, slots
from web.tus.locks import taken_over
from web.tus.protocol import Checksum

CHECKPOINT_SECONDS = 1


class BodyWriter:
    writer: UploadWriter

    def __init__(self, upload: Upload, checksum: Checksum | None, lifetime: float) -> None:
        """`lifetime` is how long the upload is kept if this process dies before the request ends."""
        self.upload = upload
        self.lifetime = lifetime
        self.checksum = checksum
        self.hash = hashlib.new(checksum.algorithm, usedforsecurity=False) if checksum else None
        self.end = upload.received
        self.heard_at = time.monotonic()
        self.has_new_bytes = False  # Since the last checkpoint. A connection that is merely open is idle.
        self.checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS

    def open(self) -> None:
        upload, site = self.upload, services()
        checkpoint = UploadCheckpoint(upload.received, upload.pieces)
        with self._noticing_loss():
            self.writer = site.storage.open_upload(
                upload.key, checkpoint, upload.length or site.settings.max_upload_bytes
            )
        with db.connection_context():
            if not upload.is_held():  # Opening may have waited for another writer.
                raise taken_over()

    def write(self, chunks: Sequence[bytes]) -> None:
        """Called several times a second, with nothing while the client is silent."""
        if size := sum(map(len, chunks)):
            self._note_activity()
        self.end += size
        admission.require_fit(self.upload.length, self.end)
        if self.hash:
            for chunk in chunks:
                self.hash.update(chunk)
        with self._noticing_loss():
            self.writer.write(chunks)
            if time.monotonic() >= self.checkpoint_at:
                self._checkpoint()
                self.checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS

    def commit(self, is_whole: bool) -> None:
        """Keep all that arrived, also of a request that broke off, unless it cannot be verified."""
        if self.checksum and self.hash:
            if not is_whole:
                return
            if self.hash.digest() != self.checksum.digest:
                raise ApiError(Problem.CHECKSUM_MISMATCH)
        with self._noticing_loss():
            self._record(self.writer.flush(), services().settings.upload_expiry)

    def close(self) -> None:
        if hasattr(self, "writer"):
            self.writer.close()

    def _note_activity(self) -> None:
        if time.monotonic() - self.heard_at >= slots.idle_seconds():
            with suppress(*DATABASE_AWAY), db.connection_context():
                admission.readmit(self.upload, self.lifetime)
        self.heard_at, self.has_new_bytes = time.monotonic(), True

    def _checkpoint(self) -> None:
        """Bounds what a killed process loses of a long request, and finds out if the request should stop."""
        unchanged = UploadCheckpoint(self.upload.received, self.upload.pieces)
        with suppress(*DATABASE_AWAY):  # It may be back by the time the request ends.
            self._record(unchanged if self.checksum else self.writer.checkpoint(), self.lifetime)
        if self.has_new_bytes:
            slots.renew(self.upload.id)
        self.has_new_bytes = False
        admission.require_room(0, [])

    def _record(self, checkpoint: UploadCheckpoint, lifetime: float) -> None:
        with db.connection_context():
            if not self.upload.record(
                lifetime, is_active=self.has_new_bytes, received=checkpoint.offset, pieces=checkpoint.pieces
            ):
                raise taken_over()
        self.writer.kept(checkpoint)

    @contextmanager
    def _noticing_loss(self) -> Iterator[None]:
        try:
            yield
        except Missing:
            with db.connection_context():
                completion.start_over(self.upload)
            raise ApiError(
                Problem.CONFLICT, "The upload's offset has changed. Ask for it with HEAD."
            ) from None
