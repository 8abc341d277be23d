"""Adding to rows that may not exist yet, inside `sole_writer`.

In plain SQL: peewee would take longer to write a batch's statements than the database does to run them.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from peewee import chunked

from models.database import db, marks
from models.statistics.tables import PARTS

ROWS_AT_ONCE = 200


class Sums(NamedTuple):
    """A table's columns, after `subject_id`."""

    table: str
    keys: tuple[str, ...]
    values: tuple[str, ...]

    @property
    def on_conflict(self) -> str:
        added = ", ".join(f"{name} = {self.table}.{name} + excluded.{name}" for name in self.values)
        return f"ON CONFLICT (subject_id, {', '.join(self.keys)}) DO UPDATE SET {added}"

    def add(self, rows: Iterable[Sequence[object]]) -> None:
        insert(self.table, rows, self.on_conflict)

    def add_subjects(self, subject_id: str, others: Sequence[str], sign: int) -> None:
        """Add all that the others have to one subject, or with a sign of -1, take it away."""
        keys, sums = ", ".join(self.keys), ", ".join(f"{sign} * SUM({name})" for name in self.values)
        db.execute_sql(
            f"INSERT INTO {self.table} SELECT {db.param}, {keys}, {sums} FROM {self.table} "
            f"WHERE subject_id IN {marks(others)} GROUP BY {keys} {self.on_conflict}",
            (subject_id, *others),
        )
        if sign < 0:
            is_empty = " AND ".join(f"{name} = 0" for name in self.values)
            db.execute_sql(
                f"DELETE FROM {self.table} WHERE subject_id = {db.param} AND {is_empty}", (subject_id,)
            )


DAYS = Sums("daily_plays", ("day",), ("plays", "milliseconds"))
REFERRERS = Sums("daily_referrers", ("day", "host"), ("plays",))


def among(query: str, values: Iterable[object], *first: object) -> list[Any]:
    """The rows of a query whose `{}` stands for a list of values, which may be long or empty."""
    found: list[Any] = []
    for some in chunked(values, ROWS_AT_ONCE):
        cursor = db.execute_sql(query.format(marks(some)), (*first, *some))
        found += cursor.fetchall() if cursor.description else []
    return found


def insert(table: str, rows: Iterable[Sequence[object]], on_conflict: str = "ON CONFLICT DO NOTHING") -> None:
    """Each row has all of the table's columns, in order."""
    for some in chunked(rows, ROWS_AT_ONCE):
        statement = f"INSERT INTO {table} VALUES {', '.join(map(marks, some))} {on_conflict}"
        db.execute_sql(statement, [value for row in some for value in row])


def stored_curves(subject_ids: Iterable[str]) -> dict[tuple[str, str], list[int]]:
    """By subject and content."""
    rows = among(
        "SELECT subject_id, content_id, counts FROM retention_curves WHERE subject_id IN {}", subject_ids
    )
    return {(subject_id, content_id): json.loads(counts) for subject_id, content_id, counts in rows}


def add_curves(curves: Mapping[tuple[str, str], Counter[int]]) -> None:
    stored, rows = stored_curves({subject_id for subject_id, _ in curves}), []
    for key, added in curves.items():
        counts = stored.get(key) or [0] * (PARTS + 1)
        for place, count in added.items():
            counts[place] += count
        rows.append((*key, json.dumps(counts, separators=(",", ":"))))
    replace = "ON CONFLICT (subject_id, content_id) DO UPDATE SET counts = excluded.counts"
    insert("retention_curves", rows, replace)
