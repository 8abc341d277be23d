"""A snapshot is the whole database at one moment, as a SQLite file, whichever database it came from.

It is built by the ordinary migrations and records them. So a new table is copied without a word here,
and a later release reads an old snapshot by migrating it like any other database.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import datetime
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import peewee
from peewee import Database, SqliteDatabase, fn

from models.database import db, is_sqlite
from models.discards import Discard
from models.fields import UtcDateTime, new_id, now
from models.queue.attempts import Attempt
from models.queue.state import QueueState
from models.queue.trash import KEPT_FOR
from models.schema import applied_migrations, runner
from models.store import Store, record_store, recorded_store
from models.streams import Stream
from models.uploads import Upload
from models.videos import IN_PROGRESS, Status, Video

BATCH = 100  # Rows in memory at once. One row can be a whole caption file.

# What merely starting a server and signing in leaves behind. A restore replaces these, and nothing else.
REPLACEABLE = ("admin", "queue_state", "sign_ins", "site", "store")

_moment = UtcDateTime[datetime]()
# SQLite hands back numbers for booleans and text for times. Keyed by the type of the receiving column.
CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "boolean": bool,
    **dict.fromkeys(
        ("timestamptz", "timestamp with time zone"),
        lambda value: _moment.db_value(_moment.python_value(value)),
    ),
}


class InUse(Exception):
    """The database holds something that a restore would destroy."""


def take_snapshot(folder: Path) -> Database:
    """Into a new file in the folder, blocking no writer. The caller closes the result."""
    snapshot = _open(folder / new_id())
    with db.connection_context(), db.atomic("DEFERRED" if is_sqlite() else "REPEATABLE READ"):
        runner(snapshot).up(applied_migrations(db.obj)[-1])
        with snapshot.atomic():
            snapshot.execute_sql("PRAGMA defer_foreign_keys = ON")
            _clear(snapshot, _tables(snapshot))
            for table in _tables(snapshot):
                _copy(table, db.obj, snapshot)
            _drop_orphans(snapshot)
    runner(snapshot).up()
    _drop_disposable(snapshot)
    return snapshot


def load_snapshot(path: Path) -> None:
    """All of it or nothing, into a migrated database that is not in use, and which keeps its store."""
    with closing(_open(path)) as snapshot, db.connection_context(), db.atomic():
        runner(snapshot).up()
        require_unused()
        store = recorded_store()
        _clear(db.obj, REPLACEABLE)
        for table in _tables(snapshot):
            _copy(table, snapshot, db.obj)
        # Or the first sweep would delete what an old backup may have been restored for.
        Video.update(trashed_at=now()).where(Video.trashed_at <= now() - KEPT_FOR).execute()
        record_store(marker_id=store.marker_id, location=store.location)


def require_unused() -> None:
    for table in _tables(db.obj):
        if table not in REPLACEABLE and peewee.Table(table).select(peewee.SQL("1")).exists(db.obj):
            raise InUse(f"The database is in use (it has {table}). Restore into a new, empty one.")
    if QueueState.read().worker_is_alive:
        raise InUse("The database is in use (a worker is running on it). Stop the server first.")


def _drop_orphans(snapshot: Database) -> None:
    """A delete in the sqlite3 shell, which enforces no foreign keys, leaves the rows that referred to it."""
    for table, row, *_ in snapshot.execute_sql("PRAGMA foreign_key_check").fetchall():
        snapshot.execute_sql(f'DELETE FROM "{table}" WHERE rowid = ?', (row,))


def _drop_disposable(snapshot: Database) -> None:
    """Work in flight belongs to the server that does it. A video that was being processed goes first."""
    front = (Video.select(fn.MIN(Video.queue_rank)).scalar(snapshot) or 0) - 1
    for query in (
        Video.update(processing_status=Status.QUEUED, queue_rank=front).where(
            Video.processing_status.in_(IN_PROGRESS)
        ),
        Video.update(search_text=None),  # So the restored site indexes it.
        Attempt.delete().where(Attempt.is_open),
        Stream.delete().where(Stream.is_draft | Stream.expires_at.is_null(False)),
        Discard.delete(),
        Upload.delete(),
        QueueState.update(hold_reason=None, lease_holder=None, lease_until=0),
        Store.update(marker_id=None, location=None),
    ):
        query.execute(snapshot)


def _open(path: Path) -> Database:
    # With no journal on disk, the one file is whole whenever no transaction is open.
    return SqliteDatabase(str(path), pragmas={"foreign_keys": 1, "journal_mode": "memory", "synchronous": 0})


def _tables(database: Database) -> list[str]:
    """Each after those that it refers to."""
    own = (runner(database).table_name, "search_index")  # The second, in all its parts, is made again.
    names = {name for name in database.get_tables() if not name.startswith(own)}
    parents = {name: {key.dest_table for key in database.get_foreign_keys(name)} - {name} for name in names}
    return list(TopologicalSorter(dict(sorted(parents.items(), reverse=True))).static_order())


def _clear(database: Database, tables: Iterable[str]) -> None:
    """Migrations put in the one row of some tables."""
    for table in tables:
        database.execute_sql(f'DELETE FROM "{table}"')


def _copy(table: str, source: Database, target: Database) -> None:
    columns = target.get_columns(table)
    names = ", ".join(f'"{column.name}"' for column in columns)
    conversions = [CONVERSIONS.get(column.data_type.lower()) for column in columns]
    marks = f"({', '.join([target.param] * len(columns))})"
    for rows in _batches(source, f'SELECT {names} FROM "{table}"'):
        values = [
            convert(value) if convert and value is not None else value
            for row in rows
            for convert, value in zip(conversions, row, strict=True)
        ]
        target.execute_sql(f'INSERT INTO "{table}" ({names}) VALUES {", ".join([marks] * len(rows))}', values)


def _batches(database: Database, query: str) -> Iterator[list[tuple[Any, ...]]]:
    if isinstance(database, SqliteDatabase):
        cursor = database.execute_sql(query)
        yield from iter(lambda: cursor.fetchmany(BATCH), [])
    else:  # psycopg2 would read a plain query's whole result into memory.
        database.execute_sql(f"DECLARE snapshot CURSOR FOR {query}")
        yield from iter(lambda: database.execute_sql(f"FETCH {BATCH} FROM snapshot").fetchall(), [])
        database.execute_sql("CLOSE snapshot")
