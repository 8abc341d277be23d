"""Removing the stored files that the database has discarded."""

from contextlib import suppress

from models.database import DATABASE_AWAY, db
from models.discards import Discard
from models.queue.attempts import Attempt
from models.queue.replacing import expire_previous
from models.queue.trash import expire_trash
from models.streams import discard_expired
from runtime.services import services
from storage.base import StorageError


def sweep() -> None:
    """Safe to run from any process at any time. What cannot be removed raises last, and stays discarded."""
    with db.connection_context():
        with suppress(*DATABASE_AWAY):  # On a full disk, removing files must come first.
            discard_expired()
            expire_previous()
            expire_trash()
        discards = list(Discard.select())
        attempt = Attempt.open() if discards else None
        # An attempt that is being stopped may yet store a file, so its video is swept again afterwards.
        unsettled = attempt.video_id if attempt and not attempt.is_live() else None
        failure, removed = None, []
        for discard in discards:
            try:
                services().storage.delete(discard.prefix)
            except StorageError as error:
                failure = error
                continue
            if discard.video_id != unsettled:
                removed.append(discard)
        for discard in removed:  # Last, since on a full disk the database may need the room.
            discard.delete_instance()
    if failure:
        raise failure
