"""The admin's password, sign-ins and API tokens."""

from secrets import token_urlsafe
from typing import Any

from peewee import Database

SCHEMA = """
CREATE TABLE admin (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    password_hash TEXT,
    password_is_fixed BOOLEAN NOT NULL,
    signing_key TEXT NOT NULL
);

CREATE TABLE sign_ins (
    digest TEXT PRIMARY KEY,
    expires_at TIMESTAMPTZ NOT NULL
);

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    created_at TIMESTAMPTZ NOT NULL
)
"""


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA.split(";"):
        db.execute_sql(statement)
    db.execute_sql(f"INSERT INTO admin VALUES (1, NULL, FALSE, {db.param})", (token_urlsafe(32),))
