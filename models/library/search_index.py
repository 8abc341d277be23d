"""A narrow copy of the folded texts, with a trigram index. On SQLite it is an FTS5 table.

It only proposes videos, which are then matched as ever. So an outdated entry does no harm, and neither
deleting a video nor editing one in plain SQL has to touch it.
"""

import re
from collections.abc import Sequence

from models.database import db, is_sqlite, marks

MOST_CANDIDATES = 2000  # With more, a scan meets a page of matches soon enough.
MOST_WORDS = 4
TRIGRAM = 3


def add_to_index(ids_and_texts: Sequence[tuple[str, str]]) -> None:
    places = ", ".join(map(marks, ids_and_texts))
    replacing = "" if is_sqlite() else "ON CONFLICT (video_id) DO UPDATE SET text = excluded.text"
    values = [value for row in ids_and_texts for value in row]
    db.execute_sql(f"INSERT INTO search_index (video_id, text) VALUES {places} {replacing}", values)


def candidates(words: Sequence[str]) -> list[str] | None:
    """The IDs of all videos that may have these words, if those are few. The longest come first."""
    long = [word for word in words[:MOST_WORDS] if len(word) >= TRIGRAM]
    if long and is_sqlite():
        return _few("search_index MATCH ?", " ".join('"{}"'.format(word.replace('"', '""')) for word in long))
    if long:
        patterns = ["%{}%".format(re.sub(r"[%_\\]", r"\\\g<0>", word)) for word in long]
        return _few(" AND ".join(["text LIKE %s"] * len(long)), *patterns)
    if is_sqlite() or not words:  # SQLite scans quickly enough, since it has a covering index.
        return None
    with db.atomic():
        db.execute_sql("SET LOCAL enable_seqscan = off")  # The function is far too slow to run on rows.
        return _few('short_strings(text) COLLATE "C" @> %s', list(words[:MOST_WORDS]))


def prune_index() -> None:
    """Drop the entries of deleted videos, and all but the newest of each other. PostgreSQL keeps none."""
    if is_sqlite():
        current = (
            "SELECT MAX(rowid) FROM search_index WHERE video_id IN (SELECT id FROM videos) GROUP BY video_id"
        )
        for row in db.execute_sql(
            f"SELECT rowid FROM search_index WHERE rowid NOT IN ({current})"
        ).fetchall():
            db.execute_sql("DELETE FROM search_index WHERE rowid = ?", row)


def _few(condition: str, *values: object) -> list[str] | None:
    query = (
        f"SELECT video_id FROM search_index WHERE {condition} "
        f"UNION ALL SELECT id FROM videos WHERE search_text IS NULL LIMIT {MOST_CANDIDATES}"
    )
    found = [video_id for (video_id,) in db.execute_sql(query, values)]
    return found if len(found) < MOST_CANDIDATES else None
