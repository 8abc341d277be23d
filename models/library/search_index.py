"""SQLite's trigram index of the folded texts. PostgreSQL keeps its own, and decides by itself when to use it.

It only proposes videos, which are then matched as ever. So an outdated entry does no harm, and neither
deleting a video nor editing one in plain SQL has to touch it.
"""

from collections.abc import Sequence
from typing import Any

from peewee import SQL

from models.database import db, is_sqlite

MOST_CANDIDATES = 2000  # With more, a scan meets a page of matches soon enough.
MOST_WORDS = 4


def add_to_index(ids_and_texts: Sequence[tuple[str, str]]) -> None:
    if is_sqlite():
        marks, values = ", ".join(["(?, ?)"] * len(ids_and_texts)), [v for row in ids_and_texts for v in row]
        db.execute_sql(f"INSERT INTO search_index (video_id, text) VALUES {marks}", values)


def candidates(words: Sequence[str]) -> Any | None:
    """A query for the IDs of all videos that may have these words, if those are few."""
    phrases = ['"{}"'.format(word.replace('"', '""')) for word in words[:MOST_WORDS] if len(word) >= 3]
    if not (is_sqlite() and phrases):
        return None
    found, query = "FROM search_index WHERE search_index MATCH ?", [" ".join(phrases)]
    if db.execute_sql(f"SELECT 1 {found} LIMIT 1 OFFSET {MOST_CANDIDATES}", query).fetchall():
        return None
    return SQL(f"(SELECT video_id {found} UNION ALL SELECT id FROM videos WHERE search_text IS NULL)", query)


def prune_index() -> None:
    """Drop the entries of deleted videos, and all but the newest of each other."""
    if is_sqlite():
        current = (
            "SELECT MAX(rowid) FROM search_index WHERE video_id IN (SELECT id FROM videos) GROUP BY video_id"
        )
        for row in db.execute_sql(
            f"SELECT rowid FROM search_index WHERE rowid NOT IN ({current})"
        ).fetchall():
            db.execute_sql("DELETE FROM search_index WHERE rowid = ?", row)
