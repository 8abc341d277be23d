"""Captions that were taken from a file's own tracks without a check for telemetry."""

from typing import Any

from peewee import Database

# Only those have a first time with no hours, as FFmpeg writes it: "WEBVTT", two line ends, then "00:01.000".
SCHEMA = """
CREATE TABLE unscreened_captions (
    video_id TEXT NOT NULL,
    language TEXT NOT NULL,
    PRIMARY KEY (video_id, language)
);
INSERT INTO unscreened_captions SELECT video_id, language FROM captions WHERE substr(vtt, 14, 1) = '.'
"""


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA.split(";"):
        db.execute_sql(statement)
