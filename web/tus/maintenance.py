"""What no request is left to do. Every web process does it, from its start and then every few seconds."""

import asyncio
import logging

from models import uploads
from runtime.services import OUTAGES, services
from storage.base import StorageError
from web.threads import in_database
from web.tus import completion, slots

log = logging.getLogger(__name__)

INTERVAL = 5


async def maintain_uploads() -> None:
    while True:
        for step in (_finish_what_has_arrived, _remove_what_has_expired, _free_stray_slots):
            try:
                await in_database(step)
            except (StorageError, *OUTAGES):
                pass  # Requests and /healthz report outages, and the next round tries again.
            except Exception:
                log.exception("[upload] Maintenance failed")
        await asyncio.sleep(min(INTERVAL, services().settings.upload_expiry))


def _finish_what_has_arrived() -> None:
    for upload in uploads.unfinished():
        try:
            completion.finish(upload)
        except StorageError as error:  # One that is stuck must not hold up the others.
            log.warning("[upload] %s It will be tried again, for video_id: %s", error, upload.video_id)


def _remove_what_has_expired() -> None:
    for upload in uploads.expire():
        slots.free(upload.id)
        services().storage.abandon(upload.key)
        upload.delete_instance()


def _free_stray_slots() -> None:
    if holders := slots.holders():
        slots.free(*uploads.ended_among(holders))
