"""What independent spans need: a draft's headers, and the encoders that help."""

from typing import Any

from peewee import Database

SCHEMA = (
    "ALTER TABLE streams ADD COLUMN headers TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE attempts ADD COLUMN helped_seconds DOUBLE PRECISION NOT NULL DEFAULT 0",
    "ALTER TABLE queue_state ADD COLUMN worker_cores INTEGER NOT NULL DEFAULT 1",
    "ALTER TABLE queue_state ADD COLUMN encoders TEXT NOT NULL DEFAULT '[]'",
)


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA:
        db.execute_sql(statement)
