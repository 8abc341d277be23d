"""What one run leaves for the next, in the user's cache folder. Losing it costs only time."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def read(*lookup: object) -> str:
    with suppress(OSError):
        return _path(lookup).read_text()
    return ""


def write(answer: str, *lookup: object) -> None:
    with suppress(OSError):
        note = _path(lookup)
        note.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # An upload's address holds a video's ID.
        draft = note.with_suffix(f".{os.getpid()}")
        draft.write_text(answer)
        draft.replace(note)


def delete(*lookup: object) -> None:
    with suppress(OSError):
        _path(lookup).unlink()


def _path(lookup: tuple[object, ...]) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "onereel" / hashlib.sha256(ascii(lookup).encode()).hexdigest()
