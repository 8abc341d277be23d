"""Sources, apart from their videos. Each video's one original becomes its current source.

The release before may still be running: Dokku stops it a minute after the next has started, and a worker may
be on a machine of its own. So its web app's videos gain their sources here, and its worker can start none.
"""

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
SQLITE_FACTS = "json_extract(NULLIF(plan, ''), '$.facts')"
POSTGRESQL_FACTS = "CAST(NULLIF(plan, '') AS JSON) ->> 'facts'"

# The earlier worker would store plans that cannot be read. It gives no size, so the check refuses its claims.
ATTEMPTS = """
UPDATE videos SET processing_status = 'queued', queue_rank = (SELECT MIN(queue_rank) - 1 FROM videos)
WHERE id IN (SELECT video_id FROM attempts WHERE is_open)
    AND processing_status NOT IN ('queued', 'completed', 'failed');
UPDATE attempts SET is_open = NULL, ended_at = CURRENT_TIMESTAMP, outcome = COALESCE(outcome, 'suspended')
WHERE is_open;
ALTER TABLE attempts ADD COLUMN source_size BIGINT CHECK (source_size IS NOT NULL OR is_open IS NULL);
UPDATE attempts SET source_size = COALESCE((SELECT size FROM videos WHERE id = video_id), 0)
"""

WHEN = "AFTER INSERT ON videos FOR EACH ROW WHEN (NEW.source_id IS NULL)"
ADD_SOURCE = """
INSERT INTO sources (id, video_id, key, filename, size, import_key)
VALUES (NEW.id, NEW.id, 'videos/' || NEW.id || '/original', NEW.filename, NEW.size, NEW.import_key);
UPDATE videos SET source_id = id WHERE id = NEW.id;
"""
SQLITE = (
    f"CREATE TRIGGER add_source {WHEN} BEGIN {ADD_SOURCE} END",
    # The sqlite3 shell enforces no foreign keys, and so would leave a deleted video's sources behind.
    "CREATE TRIGGER delete_sources AFTER DELETE ON videos "
    "BEGIN DELETE FROM sources WHERE video_id = OLD.id; END",
)
POSTGRESQL = (
    "CREATE FUNCTION add_source() RETURNS trigger LANGUAGE plpgsql "
    f"AS $$BEGIN {ADD_SOURCE} RETURN NULL; END$$",
    f"CREATE TRIGGER add_source {WHEN} EXECUTE FUNCTION add_source()",
)


def up(migrator: Any, db: Database) -> None:
    facts, triggers = (
        (SQLITE_FACTS, SQLITE) if isinstance(db, SqliteDatabase) else (POSTGRESQL_FACTS, POSTGRESQL)
    )
    for statement in (*SCHEMA.format(facts=facts).split(";"), *ATTEMPTS.split(";"), *triggers):
        db.execute_sql(statement)
