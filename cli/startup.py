"""What every command does before its own work."""

import errno
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import click
from peewee import DatabaseError, InterfaceError

from cli.screening import screen_captions
from config import Settings
from models.database import db, is_sqlite
from models.library.search import fold_changed_rows
from models.preallocation import reuse_spares
from models.schema import DatabaseTooNew, applied_migrations, migrate
from runtime.disk import lacks_room
from runtime.disk_reserve import with_disk_reserve
from runtime.logs import start_logging
from runtime.services import Services, services
from runtime.store import set_up
from storage.base import StorageError

log = logging.getLogger(__name__)

WRONG_PLACE = "Run this in the server's folder, or with the server's ONEREEL_DATA_DIR and DATABASE_URL."
NO_ROOM = "The data folder's disk is full, and Onereel has nothing left to release. Free 2 MB there."


def open_site() -> Services:
    """The configured services, with the database made or migrated, and the store set up."""
    start_logging()
    with opening():
        site = services()
        site.settings.data_dir.mkdir(parents=True, exist_ok=True, mode=0o700)
        _handle_full_disk(site.settings)
        with_disk_reserve(migrate)
        with_disk_reserve(screen_captions)
        fold_changed_rows()  # After an upgrade it is all of them, and the first search would wait.
        try:
            with_disk_reserve(set_up)
        except StorageError as error:  # The server starts all the same, and sets it up when it is back.
            log.warning("%s", error)
    return site


def open_for_command() -> Services:
    """The same for a command run by hand, perhaps in the wrong folder or without the server's settings."""
    settings = _print_data_location()
    if _lacks_database_file(settings):
        click.echo("There was no database there, so this starts a new install.", err=True)
    return open_site()


def open_existing() -> Services:
    """For a command that only looks: it neither makes an install nor migrates one."""
    settings = _print_data_location()
    with opening():
        if not _lacks_database_file(settings):
            site = services()
            _handle_full_disk(settings)
            if with_disk_reserve(_is_installed):
                return site
    raise click.ClickException(f"There is no Onereel install at {public(settings.database)}. {WRONG_PLACE}")


def public(url: str) -> str:
    """A server's URL without its credentials, which may also be in the query."""
    if url.startswith("sqlite:///"):
        return str(Path(url.removeprefix("sqlite:///")).absolute())
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def _print_data_location() -> Settings:
    settings = Settings.from_env(os.environ)
    files = f"the bucket {settings.s3_bucket}" if settings.s3_bucket else settings.data_dir
    click.echo(f"Using the database {public(settings.database)} and the files in {files}.", err=True)
    return settings


def _handle_full_disk(settings: Settings) -> None:
    if lacks_room(settings):
        log.warning("The disk is full. Sign in and delete videos, or make room in another way.")
        reuse_spares()


def _is_installed() -> bool:
    with db.connection_context():
        return bool(applied_migrations(db.obj))


def _lacks_database_file(settings: Settings) -> bool:
    with opening():
        return settings.database.startswith("sqlite:") and not Path(public(settings.database)).exists()


@contextmanager
def opening() -> Iterator[None]:
    try:
        yield
    except DatabaseTooNew as error:
        raise click.ClickException(str(error)) from error
    except (DatabaseError, InterfaceError) as error:
        if is_sqlite() and lacks_room(services().settings):
            raise click.ClickException(NO_ROOM) from error
        raise click.ClickException(
            f"Cannot open the database: {str(error).splitlines()[0].rstrip('.')}. "
            "Check DATABASE_URL or ONEREEL_DATA_DIR, and that the database is up."
        ) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise click.ClickException(NO_ROOM) from error
        raise click.ClickException(
            f"Cannot use {error.filename}: {error.strerror}. Check ONEREEL_DATA_DIR, and who owns it."
        ) from error
