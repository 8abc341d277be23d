"""Uploads, from their creation until their pieces have been removed."""

from typing import Any

from peewee import Database

SCHEMA = """
CREATE TABLE uploads (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL CHECK (state IN ('receiving', 'finished', 'terminated')),
    metadata TEXT NOT NULL,
    length BIGINT,
    received BIGINT NOT NULL,
    pieces TEXT NOT NULL,
    holder TEXT NOT NULL,
    active_at TIMESTAMPTZ NOT NULL,
    expires_at TIMESTAMPTZ NOT NULL
);
CREATE INDEX uploads_by_state ON uploads (state);
CREATE INDEX uploads_by_expires_at ON uploads (expires_at)
"""


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA.split(";"):
        db.execute_sql(statement)
