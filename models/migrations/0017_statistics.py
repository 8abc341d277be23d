"""Statistics of videos, collections and the site."""

from typing import Any

from peewee import Database, SqliteDatabase

SUBJECT = "TEXT NOT NULL REFERENCES subjects (id) ON DELETE CASCADE"

SCHEMA = f"""
CREATE TABLE subjects (
    id TEXT PRIMARY KEY,
    video_id TEXT UNIQUE REFERENCES videos (id) ON DELETE CASCADE,
    collection_id TEXT UNIQUE REFERENCES collections (id) ON DELETE CASCADE
);

CREATE TABLE summed_videos (
    collection_id {SUBJECT},
    video_id {SUBJECT},
    PRIMARY KEY (video_id, collection_id)
) {{clustered}};
CREATE INDEX summed_videos_by_collection ON summed_videos (collection_id, video_id);

CREATE TABLE daily_plays (
    subject_id {SUBJECT},
    day TEXT NOT NULL,
    plays BIGINT NOT NULL,
    milliseconds BIGINT NOT NULL,
    PRIMARY KEY (subject_id, day)
) {{clustered}};
CREATE INDEX daily_plays_by_day ON daily_plays (day, subject_id, plays, milliseconds);

CREATE TABLE daily_referrers (
    subject_id {SUBJECT},
    day TEXT NOT NULL,
    host TEXT NOT NULL,
    plays BIGINT NOT NULL,
    PRIMARY KEY (subject_id, day, host)
) {{clustered}};

CREATE TABLE retention_curves (
    subject_id {SUBJECT},
    content_id TEXT NOT NULL,
    counts TEXT NOT NULL,
    PRIMARY KEY (subject_id, content_id)
)
"""


def up(migrator: Any, db: Database) -> None:
    clustered = "WITHOUT ROWID" if isinstance(db, SqliteDatabase) else ""
    for statement in SCHEMA.format(clustered=clustered).split(";"):
        db.execute_sql(statement)
