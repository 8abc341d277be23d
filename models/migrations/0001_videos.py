"""Videos, their streams and attempts, and the queue's state."""

from typing import Any

from peewee import Database, SqliteDatabase

# Columns of `videos` have defaults, so that plain SQL need name only those it cares about. Its indexes
# end with the columns that a count, a sum or a search reads, so that those never visit the table.
SCHEMA = """
CREATE TABLE videos (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL DEFAULT '',
    description TEXT NOT NULL DEFAULT '',
    visibility TEXT NOT NULL DEFAULT 'unlisted' CHECK (visibility IN ('private', 'unlisted', 'public')),
    filename TEXT NOT NULL DEFAULT '',
    size BIGINT NOT NULL DEFAULT 0,
    import_key TEXT,
    created_at TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP {is_time},
    processing_status TEXT NOT NULL DEFAULT 'queued' CHECK (processing_status IN (
        'queued', 'preparing', 'transcoding', 'generating_storyboard', 'creating_manifest',
        'uploading_to_storage', 'finalizing', 'completed', 'failed'
    )),
    processing_error TEXT,
    warnings TEXT NOT NULL DEFAULT '[]' CHECK (substr(warnings, 1, 1) = '['),
    queue_rank INTEGER NOT NULL DEFAULT 0,
    work DOUBLE PRECISION,
    stream_id TEXT,
    stream_size BIGINT NOT NULL DEFAULT 0,
    manifest_url TEXT,
    duration DOUBLE PRECISION,
    width INTEGER,
    height INTEGER,
    poster TEXT,
    custom_poster TEXT,
    storyboard TEXT
);
CREATE INDEX videos_queue ON videos (processing_status, queue_rank, created_at, id, work, size);
CREATE INDEX videos_by_age ON videos (created_at, id, title);
CREATE INDEX videos_by_status ON videos (processing_status, created_at, id);
CREATE INDEX videos_by_visibility ON videos (visibility, created_at, id, manifest_url);
CREATE INDEX videos_by_import_key ON videos (import_key);

CREATE TABLE streams (
    id TEXT PRIMARY KEY,
    video_id TEXT NOT NULL,
    is_draft BOOLEAN NOT NULL,
    fingerprint TEXT NOT NULL,
    plan TEXT NOT NULL,
    variants TEXT NOT NULL,
    has_poster BOOLEAN NOT NULL DEFAULT FALSE,
    has_storyboard BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX streams_by_video ON streams (video_id);

CREATE TABLE segments (
    stream_id TEXT NOT NULL REFERENCES streams (id) ON DELETE CASCADE,
    rendition TEXT NOT NULL,
    number INTEGER NOT NULL,
    duration DOUBLE PRECISION NOT NULL,
    size BIGINT NOT NULL,
    codecs TEXT NOT NULL,
    PRIMARY KEY (stream_id, rendition, number)
);

CREATE TABLE captions (
    video_id TEXT NOT NULL REFERENCES videos (id) ON DELETE CASCADE,
    language TEXT NOT NULL,
    label TEXT NOT NULL,
    vtt TEXT NOT NULL,
    PRIMARY KEY (video_id, language)
);

CREATE TABLE attempts (
    id TEXT PRIMARY KEY,
    video_id TEXT NOT NULL,
    is_open BOOLEAN UNIQUE CHECK (is_open),
    started_at TIMESTAMPTZ NOT NULL,
    ended_at TIMESTAMPTZ,
    stage TEXT NOT NULL,
    outcome TEXT,
    error TEXT,
    retries INTEGER NOT NULL,
    retry_at TIMESTAMPTZ,
    timings TEXT NOT NULL,
    work DOUBLE PRECISION NOT NULL,
    resumed_from DOUBLE PRECISION NOT NULL,
    progress DOUBLE PRECISION NOT NULL,
    progressed_at TIMESTAMPTZ,
    preview TEXT NOT NULL
);
CREATE INDEX attempts_by_video ON attempts (video_id, started_at);
CREATE INDEX attempts_by_outcome ON attempts (outcome, started_at);

CREATE TABLE discards (
    prefix TEXT PRIMARY KEY,
    video_id TEXT NOT NULL
);

CREATE TABLE queue_state (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    is_paused BOOLEAN NOT NULL,
    hold_reason TEXT,
    lease_holder TEXT,
    lease_until DOUBLE PRECISION NOT NULL
);
INSERT INTO queue_state (id, is_paused, lease_until) VALUES (1, FALSE, 0)
"""


def up(migrator: Any, db: Database) -> None:
    # SQLite would take any text, and one row that cannot be read would block the head of the queue.
    day = "substr(created_at, 1, 10)"
    check = f"CHECK (date(created_at) IS NOT NULL AND date({day}, '+0 days') IS {day})"
    for statement in SCHEMA.format(is_time=check if isinstance(db, SqliteDatabase) else "").split(";"):
        db.execute_sql(statement)
