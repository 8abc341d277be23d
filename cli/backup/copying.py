"""What both directions share: a backup's members, in their order, and a place to work."""

import fcntl
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec

from config import Settings
from models.database import DATABASE_AWAY
from storage.base import StorageError

HEADER, FILES, DATABASE = "onereel.json", "storage/", "onereel.db"


class Header(msgspec.Struct, frozen=True):
    created_at: datetime
    migrations: list[str]


@contextmanager
def copying(settings: Settings) -> Iterator[Path]:
    """A private scratch folder, and a plain message for whatever stops the copy."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it, too, cleans up.
    # The system's own temporary folder may be in memory, and an original can be many gigabytes.
    parent = settings.data_dir if settings.data_dir.is_dir() else None
    try:
        _remove_leftovers(settings.data_dir)
        with (
            TemporaryDirectory(prefix="copying-", dir=parent) as folder,
            Path(folder, "lock").open("w") as lock,
        ):
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield Path(folder)
    except (StorageError, OSError, *DATABASE_AWAY) as error:
        raise click.ClickException(f"The copy stopped: {str(error).splitlines()[0]}") from error


def _remove_leftovers(data_dir: Path) -> None:
    """Of a copy that was killed. One that still runs holds its lock."""
    for path in data_dir.glob("copying-*/lock"):
        with suppress(OSError), path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            shutil.rmtree(path.parent)
