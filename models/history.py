"""Which migrations a database has had, without applying any."""

from peewee import Database
from playhouse.migrations import Runner

from models import schema


def runner(database: Database) -> Runner:
    return Runner(database, str(schema.MIGRATIONS))


def applied_migrations(database: Database) -> list[str]:
    """In order. Raises DatabaseTooNew if this code does not know one of them."""
    history = runner(database).status()
    if unknown := [migration.name for migration in history if migration.path is None]:
        raise schema.DatabaseTooNew(
            f"The database is from a newer Onereel (it has migration {unknown[0]}). Upgrade Onereel."
        )
    return [migration.name for migration in history if migration.applied]
