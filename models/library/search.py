"""Finding videos by their words and sorting them by title, whatever the case and the accents.

Neither database folds accents unaided, so each row keeps its text folded. A search first folds the rows that
are new or changed, which so may have been written by anything, plain SQL too.
"""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import Any

from peewee import SQL, NodeList, fn

from models.database import DATABASE_AWAY, db, is_sqlite, marks
from models.library.search_index import add_to_index, candidates
from models.videos import Video

BATCH = 250
MAX_SORT_KEY = 200  # Characters. An entry of PostgreSQL's index is at most 2,704 bytes.
# Letters that Unicode does not take apart, and the marks that phones and word processors put in.
PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th"} | dict(zip("øłđðħı‘’“”–—", "olddhi''\"\"--", strict=True))  # noqa: RUF001
)


def mentioning(search: str, *, for_admin: bool = False) -> Any:
    """A condition on videos. A viewer searches no file names, and waits for no backlog of changed rows."""
    if search:
        fold_changed_rows(only_some=not for_admin)
    text = fn.COALESCE(Video.search_text, fn.LOWER(Video.title))
    return containing(search, text, *([Video.search_filename] if for_admin else []))


def among_candidates(search: str) -> Any:
    """A condition that changes no answer, and spares a search of all videos from reading them."""
    found = candidates(_words(search))
    return SQL("TRUE") if found is None else Video.id.in_(found)


def containing(search: str, *texts: Any) -> Any:
    """A condition that each word is in one of these folded texts."""
    position = fn.INSTR if is_sqlite() else fn.STRPOS
    found = [
        NodeList([position(text, word) > 0 for text in texts], " OR ", parens=True) for word in _words(search)
    ]
    # In a row: `&` would nest them, and SQLite's parser gives up at about ninety.
    return NodeList(found or [SQL("TRUE")], " AND ", parens=True)


def _words(search: str) -> list[str]:
    """The longest first, which most rows lack, and none that another implies. Many then cost as few do."""
    words = sorted(dict.fromkeys(fold(search).split()), key=len, reverse=True)
    return [word for at, word in enumerate(words) if not any(word in longer for longer in words[:at])]


def sort_key(title: str) -> str:
    """Each number is led by its length, so that 2 comes before 10."""
    return re.sub(r"0*([0-9]+)", lambda match: f"{len(match[1]):03}{match[1]}", fold(title))[:MAX_SORT_KEY]


def fold(text: str) -> str:
    return text.lower() if text.isascii() else "".join(map(_fold_letter, text))


@lru_cache(maxsize=8192)
def _fold_letter(letter: str) -> str:
    """One at a time, since normalising takes the square of the length of a run of accents."""
    parts = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", letter).casefold())
    return "".join(part for part in parts if not unicodedata.combining(part)).translate(PLAIN)


def fold_changed_rows(*, only_some: bool = False) -> None:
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
                _store([_folded(*row) for row in rows])
            if only_some:
                return


def _folded(video_id: str, title: str, filename: str, description: str) -> tuple[str, ...]:
    return video_id, fold(f"{title}\n{description}"), fold(filename), sort_key(title)


def _store(rows: list[tuple[str, ...]]) -> None:
    """In plain SQL, since building so long a query would cost more than running it."""
    db.execute_sql(
        "UPDATE videos SET search_text = column2, search_filename = column3, sort_title = column4 "
        f"FROM (VALUES {', '.join(map(marks, rows))}) AS folded WHERE id = column1",
        [value for row in rows for value in row],
    )
    add_to_index([(video_id, f"{text}\n{filename}") for video_id, text, filename, _ in rows])
