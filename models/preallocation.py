"""Room inside SQLite's own files. No other program can take it, so the database works on a full disk.

SQLite reuses free pages and its write-ahead log. But it deletes the log and the log's index at a stop, and
a full disk would never give them back. So each has a second name, a hard link that keeps its blocks.
"""

import fcntl
import os
import struct
import sys
from contextlib import suppress
from pathlib import Path

from models.database import db, is_sqlite

SIZE = 2 * 2**20
LOG_HEADER = 32  # Bytes. A log without a valid one counts as empty.
IN_USE = 128  # The byte of the index on which each process that uses it holds a read lock.


def preallocate() -> None:
    """For while there is room."""
    if not is_sqlite():
        return
    with db.connection_context():
        log, index = _files()
        if db.pragma("freelist_count") * db.pragma("page_size") < SIZE / 2 or log.stat().st_size < SIZE:
            _grow()
        for file in (log, index):
            with suppress(OSError):  # Some file systems have no hard links.
                if file.stat().st_nlink == 1:
                    _spare(file).unlink(missing_ok=True)
                    _spare(file).hardlink_to(file)


def reuse_spares() -> None:
    """For a full disk, before this process connects. It does nothing to a database that is open.

    It resets the index as SQLite's first connection does, under the same locks, but with zeros where that
    truncates. SQLite then finds the index in use and blank, and rebuilds it in place.
    """
    if not is_sqlite() or sys.platform != "linux":
        return
    log, index = _files()
    found = index if index.exists() else _spare(index)
    with suppress(OSError):
        descriptor = os.open(found, os.O_RDWR)  # Never closed: that would drop SQLite's own locks on it.
        _lock(descriptor, fcntl.F_WRLCK)
        try:
            os.pwrite(descriptor, bytes(os.fstat(descriptor).st_size), 0)
            _reuse_log(log)
        except OSError:
            _lock(descriptor, fcntl.F_UNLCK)
            raise
        _lock(descriptor, fcntl.F_RDLCK)
        if found != index:
            index.hardlink_to(found)


def rewind_log() -> None:
    """The next write starts at the log's beginning."""
    if is_sqlite():
        with db.connection_context():
            db.execute_sql("PRAGMA wal_checkpoint(RESTART)").fetchall()


def _grow() -> None:
    was_secure = db.pragma("secure_delete")
    db.pragma("secure_delete", 1)  # Or pages that are freed at once would never be written.
    try:
        with db.atomic():
            db.execute_sql(f"CREATE TABLE padding AS SELECT zeroblob({SIZE})")
            db.execute_sql("DROP TABLE padding")
    finally:
        db.pragma("secure_delete", was_secure)


def _reuse_log(log: Path) -> None:
    """A log that is there was left by a crash, and holds commits. The spare's are in the database."""
    if not log.exists() and _spare(log).stat().st_nlink == 1:
        with _spare(log).open("r+b", buffering=0) as spare:
            spare.write(bytes(LOG_HEADER))
            os.fsync(spare.fileno())
        log.hardlink_to(_spare(log))


def _lock(descriptor: int, kind: int) -> None:
    """The lock is the descriptor's and not the process's, so SQLite sees it as another's."""
    fcntl.fcntl(descriptor, fcntl.F_OFD_SETLK, struct.pack("hhqqi4x", kind, os.SEEK_SET, IN_USE, 1, 0))


def _files() -> tuple[Path, Path]:
    database = Path(db.database).resolve()  # SQLite follows symbolic links.
    return Path(f"{database}-wal"), Path(f"{database}-shm")


def _spare(file: Path) -> Path:
    return file.with_name(f"{file.name}.spare")
