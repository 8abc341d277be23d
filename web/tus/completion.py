"""How an upload ends. Any process may take these steps, any number of times, with a database connection."""

import logging
from contextlib import suppress

from models import uploads
from models.database import db
from models.uploads import State, Upload
from runtime.services import services
from runtime.wake_worker import wake_worker
from storage.base import Missing, StorageError, UploadCheckpoint
from web.tus import joining, protocol, slots

log = logging.getLogger(__name__)


def finish(upload: Upload) -> None:
    """Make a source of an upload that has all its bytes. The file comes first, so no row lacks one."""
    if upload.state != State.RECEIVING or not upload.is_complete:
        return
    try:
        services().storage.assemble(upload.key, UploadCheckpoint(upload.received, upload.pieces))
    except Missing:
        start_over(upload)
        return
    with db.atomic():
        if is_first := upload.finish(protocol.video_details(upload.metadata)):
            joining.join_as_asked(upload.id)
    if is_first:
        log.info("[upload] Received %s bytes for video_id: %s", upload.length, upload.video_id)
        wake_worker()
        _release(upload)


def terminate(upload: Upload) -> None:
    if upload.terminate():
        _release(upload)


def cancel(upload_id: str) -> bool:
    """False if there is nothing to cancel. If that is because the last byte came first, the video exists."""
    while upload := uploads.receiving(upload_id):
        finish(upload)
        if upload.cancel():
            _release(upload)
            return True
    return False


def start_over(upload: Upload) -> None:
    """Storage has lost the pieces, say to a bucket's lifecycle rule. The client still has the file."""
    if upload.record(services().settings.upload_expiry, received=0, pieces=""):
        log.warning(
            "[upload] Storage lost what had arrived, so it starts over, for video_id: %s", upload.video_id
        )


def _release(upload: Upload) -> None:
    slots.free(upload.id)
    with suppress(StorageError):  # Maintenance does this again before it removes the row.
        services().storage.abandon(upload.key)
