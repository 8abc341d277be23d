"""The collection that an upload's video is to join."""

from typing import Any

from peewee import Database


def up(migrator: Any, db: Database) -> None:
    for column in ("collection_id", "path"):
        db.execute_sql(f"ALTER TABLE uploads ADD COLUMN {column} TEXT")
