"""Which store holds the files. Set-up fills the row in."""

from typing import Any

from peewee import Database

SCHEMA = """
CREATE TABLE store (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    marker_id TEXT,
    location TEXT
)
"""


def up(migrator: Any, db: Database) -> None:
    db.execute_sql(SCHEMA)
    db.execute_sql("INSERT INTO store (id) VALUES (1)")
