"""`onereel init-storage`: going on with a store that has no marker, such as a new disk after a lost one."""

from contextlib import suppress

import click

from cli.startup import open_for_command
from models.database import db
from models.queue import lifecycle
from models.queue.attempts import Attempt, Stale
from models.streams import Stream
from runtime.store import mark
from storage.base import StorageError, Unmarked


@click.command()
def init_storage() -> None:
    """Accept the storage folder or bucket as it is now. Mount its volume first."""
    storage = open_for_command().storage
    try:
        try:
            storage.verify()
        except Unmarked:
            _discard_drafts()
            mark()
    except StorageError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"The store is {storage.description}. `onereel doctor` names the videos that it lacks.")


def _discard_drafts() -> None:
    """Their segments may have gone with the old store, and a video would complete without them."""
    with db.connection_context(), db.atomic():
        if attempt := Attempt.open():
            with suppress(Stale):
                lifecycle.suspend(attempt)
        for draft in list(Stream.select().where(Stream.is_draft)):
            draft.discard()
