"""When a token was last used, and what a webhook's receiver has asked for."""

from typing import Any

from peewee import Database

SCHEMA = """
ALTER TABLE tokens ADD COLUMN last_used_at TIMESTAMPTZ;
ALTER TABLE webhooks ADD COLUMN is_disabled BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE webhooks ADD COLUMN quiet_until TIMESTAMPTZ
"""


def up(migrator: Any, db: Database) -> None:
    for statement in SCHEMA.split(";"):
        db.execute_sql(statement)
