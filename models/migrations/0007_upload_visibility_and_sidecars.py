"""A visibility that is chosen after an upload began, and which captions came from files beside a video."""

from typing import Any

from peewee import Database

SCHEMA = """
ALTER TABLE uploads ADD COLUMN visibility TEXT CHECK (visibility IN ('private', 'unlisted', 'public'));
CREATE TABLE sidecars (
    video_id TEXT NOT NULL REFERENCES videos (id) ON DELETE CASCADE,
    language TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (video_id, language)
)
"""


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA.split(";"):
        db.execute_sql(statement)
