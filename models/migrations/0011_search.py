"""The text that a search reads, which is cleared whenever it has to be made again."""

from typing import Any

from peewee import Database, SqliteDatabase

SCHEMA = (
    "ALTER TABLE videos ADD COLUMN search_text TEXT",
    "CREATE INDEX videos_to_fold ON videos (created_at) WHERE search_text IS NULL",
)
WHEN = "UPDATE OF title, description, filename ON videos FOR EACH ROW"
SQLITE = (
    f"CREATE TRIGGER clear_search_text AFTER {WHEN} "
    "BEGIN UPDATE videos SET search_text = NULL WHERE id = NEW.id; END",
)
POSTGRESQL = (
    "CREATE FUNCTION clear_search_text() RETURNS trigger LANGUAGE plpgsql "
    "AS 'BEGIN NEW.search_text := NULL; RETURN NEW; END'",
    f"CREATE TRIGGER clear_search_text BEFORE {WHEN} EXECUTE FUNCTION clear_search_text()",
)


def up(migrator: Any, db: Database) -> None:
    for statement in (*SCHEMA, *(SQLITE if isinstance(db, SqliteDatabase) else POSTGRESQL)):
        db.execute_sql(statement)
