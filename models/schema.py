"""Bringing a database up to date with the scripts in migrations/."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from peewee import Database
from playhouse.migrations import Runner

from models.database import db, is_sqlite

MIGRATIONS = Path(__file__).with_name("migrations")
ADVISORY_LOCK = int.from_bytes(b"onereel")


class DatabaseTooNew(Exception):
    pass


def migrate() -> None:
    """Safe to call from any number of processes at once."""
    with _migration_lock():
        applied_migrations(db.obj)
        runner(db.obj).up()


def runner(database: Database) -> Runner:
    return Runner(database, str(MIGRATIONS))


def applied_migrations(database: Database) -> list[str]:
    """In order. Raises DatabaseTooNew if this code does not know one of them."""
    history = runner(database).status()
    if unknown := [migration.name for migration in history if migration.path is None]:
        raise DatabaseTooNew(
            f"The database is from a newer Onereel (it has migration {unknown[0]}). Upgrade Onereel."
        )
    return [migration.name for migration in history if migration.applied]


@contextmanager
def _migration_lock() -> Iterator[None]:
    if is_sqlite():
        # Taken before connecting, because switching a new file to WAL does not wait for other processes.
        with Path(f"{db.database}.lock").open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            with db.connection_context():
                yield
    else:
        with db.connection_context(), db.atomic():
            db.execute_sql("SELECT pg_advisory_xact_lock(%s)", (ADVISORY_LOCK,))
            yield
