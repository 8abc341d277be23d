"""What one run leaves for the next, in the user's cache folder. Losing it costs only time."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def recall(*question: object) -> str:
    with suppress(OSError):
        return _note(question).read_text()
    return ""


def remember(answer: str, *question: object) -> None:
    with suppress(OSError):
        note = _note(question)
        note.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # An upload's address holds a video's ID.
        draft = note.with_suffix(f".{os.getpid()}")
        draft.write_text(answer)
        draft.replace(note)


def forget(*question: object) -> None:
    with suppress(OSError):
        _note(question).unlink()


def _note(question: tuple[object, ...]) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "onereel" / hashlib.sha256(ascii(question).encode()).hexdigest()
