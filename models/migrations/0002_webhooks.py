"""Webhook endpoints, and the messages owed to them."""

from typing import Any

from peewee import Database

SCHEMA = """
CREATE TABLE webhooks (
    id TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    secret TEXT NOT NULL,
    created_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE deliveries (
    id TEXT PRIMARY KEY,
    webhook_id TEXT NOT NULL REFERENCES webhooks (id) ON DELETE CASCADE,
    body TEXT NOT NULL,
    created_at TIMESTAMPTZ NOT NULL,
    tries INTEGER NOT NULL,
    due_at TIMESTAMPTZ,
    result TEXT
);
CREATE INDEX deliveries_by_due_at ON deliveries (due_at)
"""


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA.split(";"):
        db.execute_sql(statement)
