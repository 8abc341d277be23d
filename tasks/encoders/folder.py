"""An encoder's working folder. Several encoders, on one machine or many, may share the data folder."""

import fcntl
import shutil
from contextlib import suppress
from secrets import token_hex

from config import Settings

PARENT = "encoders"


class WorkingFolder:
    """A file beside it is locked for as long as its encoder lives.

    Not the folder itself, since NFS keeps a folder's lock from other machines.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings, self.path = settings, settings.data_dir / PARENT / token_hex(8)
        self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._lock = (unlisted := self.path.with_suffix(".new")).open("w")
        fcntl.flock(self._lock, fcntl.LOCK_EX)
        unlisted.rename(self.path.with_suffix(".lock"))  # Only now, or it might pass for abandoned.
        self.path.mkdir()

    def close(self) -> None:
        self._lock.close()
        remove_abandoned(self._settings)


def remove_abandoned(settings: Settings) -> None:
    """The folders of encoders that have ended. One that cannot be removed keeps its lock file for later."""
    for path in (settings.data_dir / PARENT).glob("*.lock"):
        with suppress(OSError), path.open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if path.with_suffix("").exists():
                shutil.rmtree(path.with_suffix(""))
            path.unlink()
