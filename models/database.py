"""The connection to SQLite or PostgreSQL, and the little in which the two differ.

Connections belong to threads. Wrap each unit of work in `with db.connection_context():`, inside the
thread that does it; connections are pooled, and a broken one is dropped on the way out.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peewee
from playhouse.pool import MaxConnectionsExceeded, PooledPostgresqlDatabase, PooledSqliteDatabase

db = peewee.DatabaseProxy()

# The database is away or busy. The same work may succeed later.
DATABASE_AWAY = (peewee.OperationalError, peewee.InterfaceError, MaxConnectionsExceeded)

# Of one process, to PostgreSQL. Web and worker together stay within the 20 that small plans allow.
POOL_SIZE = 8
POOL_TIMEOUT = 10  # Seconds for which a thread waits for a connection.

PRAGMAS = {
    "busy_timeout": 10_000,
    "journal_mode": "wal",
    "synchronous": "full",
    "foreign_keys": 1,
    "wal_autocheckpoint": 64,  # Pages. The log starts over well within the room that `preallocate` gives it.
}


def _plural(model: type) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", model.__name__).lower() + "s"


class Table(peewee.Model):
    """Unless it says otherwise, the table of `SignIn` is `sign_ins`."""

    class Meta:
        database = db
        table_function = _plural


class _Sqlite(PooledSqliteDatabase):  # type: ignore[misc]
    def begin(self, lock_type: str | None = None) -> None:
        # A transaction that reads first would fail at its first write instead of waiting its turn.
        super().begin(lock_type or "IMMEDIATE")


def open_database(url: str) -> None:
    """Point `db` at a database. Nothing connects until the first query."""
    if url.startswith("sqlite:///"):
        path = Path(url.removeprefix("sqlite:///"))
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        db.initialize(_Sqlite(str(path), pragmas=PRAGMAS, max_connections=None, check_same_thread=False))
    else:
        db.initialize(
            PooledPostgresqlDatabase(
                "postgresql://" + url.partition("://")[2],
                field_types={"DATETIME": "TIMESTAMPTZ"},
                max_connections=POOL_SIZE,
                timeout=POOL_TIMEOUT,
                # Without these, a server that vanished from the network blocks a query for many minutes.
                connect_timeout=5,
                keepalives_idle=5,
                keepalives_interval=2,
                tcp_user_timeout=15_000,
            )
        )


def is_sqlite() -> bool:
    return isinstance(db.obj, peewee.SqliteDatabase)


def database_clock() -> Any:
    """Seconds since 1970 as an SQL expression: the one clock that every machine agrees on."""
    if is_sqlite():
        return peewee.SQL("((julianday('now') - 2440587.5) * 86400)")
    return peewee.SQL("CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS DOUBLE PRECISION)")


def marks(values: Sequence[object]) -> str:
    """The placeholders of a row or a list, for plain SQL."""
    return f"({', '.join([db.param] * len(values))})"


def count(rows: Any) -> int:
    """peewee's own visits every row. Asked in this way, SQLite counts a whole table by its pages."""
    return int(rows.select(peewee.fn.COUNT(peewee.SQL("*"))).order_by().scalar())


def paged(rows: Any, page: int, per_page: int) -> tuple[list[Any], int]:
    """A page of an ordered query, and how many rows there are on all pages. The last page tells that."""
    shown = list(rows.paginate(page, per_page))
    is_last = len(shown) < per_page and (shown or page == 1)
    return shown, (page - 1) * per_page + len(shown) if is_last else count(rows)
