"""Streams that outlive a re-encode, what a cancelled one goes back to, and where keyframes end."""

from typing import Any

from peewee import Database

SCHEMA = """
ALTER TABLE streams ADD COLUMN expires_at TIMESTAMPTZ;
CREATE INDEX streams_by_expiry ON streams (expires_at) WHERE expires_at IS NOT NULL;
ALTER TABLE videos ADD COLUMN stream_warnings TEXT;
ALTER TABLE segments ADD COLUMN keyframe_end BIGINT NOT NULL DEFAULT 0
"""


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA.split(";"):
        db.execute_sql(statement)
