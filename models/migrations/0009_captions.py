"""Captions' revisions, and the languages that were removed."""

from typing import Any

from peewee import Database

SCHEMA = """
ALTER TABLE captions ADD COLUMN revision TEXT NOT NULL DEFAULT '';

CREATE TABLE removed_captions (
    video_id TEXT NOT NULL REFERENCES videos (id) ON DELETE CASCADE,
    language TEXT NOT NULL,
    PRIMARY KEY (video_id, language)
)
"""


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA.split(";"):
        db.execute_sql(statement)
