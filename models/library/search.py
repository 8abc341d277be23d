"""Finding videos by words of their title, description or file name, whatever the case and the accents.

Neither database folds accents unaided, so each row keeps its text folded. A search first folds the rows that
are new or changed, which so may have been written by anything, plain SQL too.
"""

import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import Any

from peewee import fn

from models.database import DATABASE_AWAY, db, is_sqlite
from models.videos import Video

BATCH = 1000
# Letters that Unicode does not take apart, and the marks that phones and word processors put in.
PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"} | dict(zip("øłđðħı‘’“”–—", "olddhi''\"\"--", strict=True))  # noqa: RUF001
)


def mentioning(search: str) -> list[Any]:
    """A condition for each word."""
    if not (words := dict.fromkeys(fold(search).split())):
        return []
    fold_changed_rows()
    position = fn.INSTR if is_sqlite() else fn.STRPOS
    return [position(fn.COALESCE(Video.search_text, fn.LOWER(Video.title)), word) > 0 for word in words]


def fold(text: str) -> str:
    return text.lower() if text.isascii() else "".join(map(_fold_letter, text))


@lru_cache(maxsize=8192)
def _fold_letter(letter: str) -> str:
    """One at a time, since normalising takes the square of the length of a run of accents."""
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", letter).casefold())
    return "".join(part for part in parts if not unicodedata.combining(part)).translate(PLAIN)


def fold_changed_rows() -> None:
    """On a full disk it does nothing, and those rows are found only by their titles as typed."""
    columns = (Video.id, Video.title, Video.filename, Video.description)
    changed = (
        Video.select(*columns).where(Video.search_text.is_null()).order_by(Video.created_at).limit(BATCH)
    )
    with suppress(*DATABASE_AWAY), db.connection_context():
        while changed.exists():
            with db.atomic():
                rows = db.execute(changed if is_sqlite() else changed.for_update(skip_locked=True)).fetchall()
                if not rows:  # Others hold them.
                    return
                _store([value for video_id, *texts in rows for value in (video_id, fold("\n".join(texts)))])


def _store(ids_and_texts: list[str]) -> None:
    """In plain SQL, since building so long a query would cost more than running it."""
    pairs = ", ".join([f"({db.param}, {db.param})"] * (len(ids_and_texts) // 2))
    update = f"UPDATE videos SET search_text = column2 FROM (VALUES {pairs}) AS folded WHERE id = column1"
    db.execute_sql(update, ids_and_texts)
