"""Indexes that spare the storage totals and a search from reading whole rows."""

from typing import Any

from peewee import Database, SqliteDatabase

SCHEMA = (
    "CREATE INDEX videos_by_stream_size ON videos (stream_size)",
    "CREATE INDEX sources_by_size ON sources (size)",
)
# PostgreSQL's B-tree would refuse a long description.
SQLITE = ("CREATE INDEX videos_by_text ON videos (search_text, title, id)",)


def up(migrator: Any, db: Database) -> None:
    for statement in (*SCHEMA, *(SQLITE if isinstance(db, SqliteDatabase) else ())):
        db.execute_sql(statement)
