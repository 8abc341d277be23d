"""Removing the stored files that the database has discarded."""

from models.attempts import Attempt
from models.database import db
from models.discards import Discard
from tasks.services import services


def sweep() -> None:
    """Safe to run from any process at any time. Raises StorageError, and leaves the rest for next time."""
    with db.connection_context():
        discards = list(Discard.select())
        attempt = Attempt.open() if discards else None
        # An attempt that is being stopped may yet store a file, so its video is swept again afterwards.
        unsettled = attempt.video_id if attempt and not attempt.is_live() else None
        for discard in discards:
            services().storage.delete(discard.prefix)
            if discard.video_id != unsettled:
                discard.delete_instance()
