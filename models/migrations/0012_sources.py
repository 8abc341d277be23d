"""Sources, apart from their videos. Each video's one original becomes its current source."""

from typing import Any

from peewee import Database, SqliteDatabase

# Only captions from inside the file have a first time with no hours, as FFmpeg writes it: "00:01.000".
SCHEMA = """
CREATE TABLE sources (
    id TEXT PRIMARY KEY,
    video_id TEXT NOT NULL REFERENCES videos (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    filename TEXT NOT NULL DEFAULT '',
    size BIGINT NOT NULL DEFAULT 0,
    import_key TEXT,
    created_at TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP,
    duration DOUBLE PRECISION,
    info TEXT NOT NULL DEFAULT '{{}}',
    expires_at TIMESTAMPTZ
);
INSERT INTO sources (id, video_id, key, filename, size, import_key, created_at, duration, info)
SELECT videos.id, videos.id, 'videos/' || videos.id || '/original', filename, size, import_key, created_at,
    duration, COALESCE({facts}, '{{}}')
FROM videos LEFT JOIN streams ON streams.id = videos.stream_id;
CREATE INDEX sources_by_video ON sources (video_id);
CREATE INDEX sources_by_import_key ON sources (import_key) WHERE import_key IS NOT NULL;
CREATE INDEX sources_by_expiry ON sources (expires_at) WHERE expires_at IS NOT NULL;

ALTER TABLE videos ADD COLUMN source_id TEXT;
ALTER TABLE videos ADD COLUMN next_source_id TEXT;
ALTER TABLE videos ADD COLUMN previous_source_id TEXT;
ALTER TABLE videos ADD COLUMN queued_at TIMESTAMPTZ;
ALTER TABLE videos ADD COLUMN notice TEXT;
DROP INDEX videos_queue;
UPDATE videos SET source_id = id;
CREATE INDEX videos_queue ON videos (
    processing_status, queue_rank, COALESCE(queued_at, created_at), id, work, size, queued_at, created_at
);

ALTER TABLE streams ADD COLUMN source_id TEXT;
UPDATE streams SET source_id = video_id;
ALTER TABLE uploads ADD COLUMN replaces TEXT;
ALTER TABLE captions ADD COLUMN is_embedded BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE captions ADD COLUMN source_id TEXT;
UPDATE captions SET source_id = video_id, is_embedded = (substr(vtt, 14, 1) = '.')
"""
SQLITE = "json_extract(NULLIF(plan, ''), '$.facts')"
# The sqlite3 shell enforces no foreign keys, and so would leave a deleted video's sources behind.
SQLITE_CASCADE = (
    "CREATE TRIGGER delete_sources AFTER DELETE ON videos "
    "BEGIN DELETE FROM sources WHERE video_id = OLD.id; END"
)
POSTGRESQL = "CAST(NULLIF(plan, '') AS JSON) ->> 'facts'"


def up(migrator: Any, db: Database) -> None:
    is_sqlite = isinstance(db, SqliteDatabase)
    for statement in SCHEMA.format(facts=SQLITE if is_sqlite else POSTGRESQL).split(";"):
        db.execute_sql(statement)
    if is_sqlite:
        db.execute_sql(SQLITE_CASCADE)
