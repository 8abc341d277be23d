"""An upload to local disk. It grows in one piece, and bytes past the last checkpoint count for nothing."""

import fcntl
import os
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from storage.base import Missing, StorageError, UploadCheckpoint
from storage.disk import disk_errors, sync

LOCK_TIMEOUT = 5
MOST_BUFFERS = os.sysconf("SC_IOV_MAX")
WRITEBACK_BYTES = 2 * 2**20


class LocalUploadWriter:
    @disk_errors("write to")
    def __init__(self, path: Path, checkpoint: UploadCheckpoint) -> None:
        self.file = os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666), "wb", buffering=0)
        try:
            self._lock()
            held = os.fstat(self.file.fileno())
            # While this waited, the lock's holder may have moved the file, and another made a new one.
            if not os.path.samestat(held, path.stat()):
                raise StorageError("Another process has finished this file.")
            if checkpoint.pieces or held.st_size < checkpoint.offset:
                raise Missing("The bytes received so far are not in the data folder.")
            if not checkpoint.offset:
                sync(path.parent)
        except BaseException:
            self.file.close()
            raise
        self.written_back = self.file.seek(checkpoint.offset)

    def _lock(self) -> None:
        """Wait for an earlier writer, which may be in another process, to notice that it was replaced."""
        deadline = time.monotonic() + LOCK_TIMEOUT
        while time.monotonic() < deadline:
            try:
                return fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(0.02)
        raise StorageError("Another process is still writing to this file.")

    @disk_errors("write to")
    def write(self, chunks: Sequence[bytes]) -> None:
        if not chunks:
            return
        # One system call for many chunks, because this thread must win the interpreter back after each.
        written = os.writev(self.file.fileno(), chunks[:MOST_BUFFERS])
        for chunk in chunks:
            while written < len(chunk):
                written += self.file.write(chunk[written:])
            written -= len(chunk)
        if sys.platform == "linux" and self.file.tell() - self.written_back >= WRITEBACK_BYTES:
            # This starts the disk on the new bytes without waiting, so that the next fsync has little to do.
            # It also frees the pages that are written, so an upload reuses a few and evicts no segments.
            os.posix_fadvise(self.file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            self.written_back = self.file.tell()

    @disk_errors("write to")
    def flush(self) -> UploadCheckpoint:
        os.fsync(self.file.fileno())
        return UploadCheckpoint(self.file.tell())

    checkpoint = flush

    def kept(self, checkpoint: UploadCheckpoint) -> None:
        """Every checkpoint names the same file."""

    @disk_errors("write to")
    def close(self) -> None:
        self.file.close()
