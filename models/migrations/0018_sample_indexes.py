"""Which streams have the sample indexes that downloads need."""

from typing import Any

from peewee import Database

# The worker looks every few seconds for a video in the first index whose stream is in the second.
SCHEMA = (
    "ALTER TABLE streams ADD COLUMN is_indexed BOOLEAN NOT NULL DEFAULT FALSE",
    "CREATE INDEX videos_downloadable ON videos (stream_id, downloadable) WHERE downloadable",
    "CREATE INDEX streams_unindexed ON streams (id, is_indexed) WHERE NOT is_indexed",
)


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA:
        db.execute_sql(statement)
