"""Finding videos by words of their title, description or file name, whatever the case and the accents.

Neither database folds accents unaided, so each row keeps its text folded. A search first folds the rows that
are new or changed, which so may have been written by anything, plain SQL too.
"""

import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import Any

from peewee import Case, fn

from models.database import DATABASE_AWAY, db, is_sqlite
from models.videos import Video

BATCH = 200
# Letters that Unicode does not take apart, and the marks that phones and word processors put in.
PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"} | dict(zip("øłđðħı‘’“”–—", "olddhi''\"\"--", strict=True))  # noqa: RUF001
)


def mentioning(search: str) -> list[Any]:
    """A condition for each word."""
    if not (words := dict.fromkeys(fold(search).split())):
        return []
    with suppress(*DATABASE_AWAY):  # On a full disk, the rest are still found by their titles as typed.
        _fold_changed_rows()
    position = fn.INSTR if is_sqlite() else fn.STRPOS
    return [position(fn.COALESCE(Video.search_text, fn.LOWER(Video.title)), word) > 0 for word in words]


def fold(text: str) -> str:
    return text.lower() if text.isascii() else "".join(map(_fold_letter, text))


@lru_cache(maxsize=8192)
def _fold_letter(letter: str) -> str:
    """One at a time, since normalising takes the square of the length of a run of accents."""
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", letter).casefold())
    return "".join(part for part in parts if not unicodedata.combining(part)).translate(PLAIN)


def _fold_changed_rows() -> None:
    columns = (Video.id, Video.title, Video.description, Video.filename)
    changed = Video.select(*columns).where(Video.search_text.is_null()).order_by(Video.id).limit(BATCH)
    while changed.exists():
        with db.atomic():
            videos = changed.clone() if is_sqlite() else changed.for_update()
            texts = {v.id: fold(f"{v.title}\n{v.filename}\n{v.description}") for v in videos}
            if texts:  # Another search may have been quicker.
                folded = Video.update(search_text=Case(Video.id, list(texts.items())))
                folded.where(Video.id.in_(list(texts))).execute()
