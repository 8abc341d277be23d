"""Collections, the site, the trash, and what else an operator may set on a video."""

from contextlib import suppress
from typing import Any

from peewee import Database, DatabaseError, SqliteDatabase

# Each order of a list has an index that ends with all that the list may be filtered by, so that neither a
# filter nor a late page visits the table.
FILTERS = "processing_status, visibility, trashed_at) WHERE trashed_at IS NULL"
DATE = "COALESCE(published_at, created_at), id, published_at, created_at"

SCHEMA = f"""
ALTER TABLE videos ADD COLUMN published_at TIMESTAMPTZ;
ALTER TABLE videos ADD COLUMN trashed_at TIMESTAMPTZ;
ALTER TABLE videos ADD COLUMN chapters TEXT;
ALTER TABLE videos ADD COLUMN downloadable BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE videos ADD COLUMN allowed_origins TEXT NOT NULL DEFAULT '[]';
ALTER TABLE videos ADD COLUMN password_hash TEXT;
ALTER TABLE videos ADD COLUMN plays BIGINT NOT NULL DEFAULT 0;
ALTER TABLE videos ADD COLUMN search_filename TEXT;
ALTER TABLE videos ADD COLUMN sort_title TEXT;

DROP INDEX videos_by_age;
DROP INDEX videos_by_status;
DROP INDEX videos_by_visibility;
DROP INDEX videos_queue;
DROP INDEX IF EXISTS videos_by_text;
UPDATE videos SET search_text = NULL;

CREATE INDEX videos_queue ON videos (
    processing_status, queue_rank, COALESCE(queued_at, created_at), id, work, size, queued_at, created_at,
    trashed_at
);
CREATE INDEX videos_by_date ON videos ({DATE}, {FILTERS};
CREATE INDEX videos_by_title ON videos (sort_title, id, {FILTERS};
CREATE INDEX videos_by_length ON videos (COALESCE(duration, 0), id, duration, {FILTERS};
CREATE INDEX videos_by_size ON videos (size, id, {FILTERS};
CREATE INDEX videos_by_plays ON videos (plays, id, {FILTERS};
CREATE INDEX videos_in_trash ON videos (trashed_at, id, stream_size) WHERE trashed_at IS NOT NULL;
CREATE INDEX videos_listed ON videos ({DATE}, visibility, password_hash, trashed_at, manifest_url)
WHERE visibility = 'public' AND password_hash IS NULL AND trashed_at IS NULL AND manifest_url IS NOT NULL;

CREATE TABLE images (
    id TEXT PRIMARY KEY,
    content_type TEXT NOT NULL,
    data BYTEA NOT NULL
);

CREATE TABLE site (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    name TEXT NOT NULL DEFAULT 'Onereel',
    description TEXT NOT NULL DEFAULT '',
    accent TEXT,
    allowed_origins TEXT NOT NULL DEFAULT '[]',
    logo TEXT,
    icon TEXT
);
INSERT INTO site (id) VALUES (1);

CREATE TABLE collections (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    search_text TEXT NOT NULL DEFAULT '',
    visibility TEXT NOT NULL DEFAULT 'unlisted' CHECK (visibility IN ('private', 'unlisted', 'public')),
    password_hash TEXT,
    autoplay BOOLEAN NOT NULL DEFAULT FALSE,
    cover TEXT,
    import_key TEXT UNIQUE,
    created_at TIMESTAMPTZ NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX collections_by_age ON collections (created_at DESC, id);

CREATE TABLE collection_videos (
    collection_id TEXT NOT NULL REFERENCES collections (id) ON DELETE CASCADE,
    video_id TEXT NOT NULL REFERENCES videos (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    path TEXT,
    PRIMARY KEY (video_id, collection_id)
);
CREATE INDEX collection_videos_in_order ON collection_videos (collection_id, position, video_id)
"""
# PostgreSQL's B-tree would refuse a long description.
SQLITE = f"""
CREATE INDEX videos_by_text
ON videos (search_text, search_filename, title, id, password_hash, manifest_url, {FILTERS};
CREATE VIRTUAL TABLE search_index USING fts5 (video_id UNINDEXED, text, tokenize = 'trigram case_sensitive 1')
"""
# `short_strings` gives what is too short to have a trigram: each letter, and each pair.
POSTGRESQL = """
CREATE TABLE search_index (
    video_id TEXT PRIMARY KEY REFERENCES videos (id) ON DELETE CASCADE,
    text TEXT NOT NULL
);
CREATE FUNCTION short_strings(TEXT) RETURNS TEXT[] LANGUAGE SQL IMMUTABLE STRICT AS $$
    SELECT letters || ARRAY(SELECT one || other FROM unnest(letters, letters[2:]) AS pairs (one, other))
    FROM string_to_array($1, NULL) AS letters
$$;
CREATE INDEX search_index_by_short_string ON search_index USING GIN (short_strings(text) COLLATE "C")
"""
TRIGRAMS = """
CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE INDEX search_index_by_trigram ON search_index USING GIN (text gin_trgm_ops)
"""


def up(migrator: Any, db: Database) -> None:
    is_sqlite = isinstance(db, SqliteDatabase)
    for statement in f"{SCHEMA};{SQLITE if is_sqlite else POSTGRESQL}".split(";"):
        db.execute_sql(statement)
    if not is_sqlite:
        with suppress(DatabaseError), db.atomic():  # Where the extension is not to be had, a search scans.
            db.execute_sql(TRIGRAMS)
