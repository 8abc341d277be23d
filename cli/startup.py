"""What every command does before its own work."""

import click

from models.database import DATABASE_AWAY
from models.schema import DatabaseTooNew, migrate
from tasks.logs import start_logging
from tasks.services import Services, services


def open_site() -> Services:
    """The configured services, with the database migrated."""
    start_logging()
    site = services()
    try:
        site.settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
        migrate()
    except DatabaseTooNew as error:
        raise click.ClickException(str(error)) from error
    except (*DATABASE_AWAY, OSError) as error:
        raise click.ClickException(f"Cannot open the database: {str(error).splitlines()[0]}") from error
    return site
