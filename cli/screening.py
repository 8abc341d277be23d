"""Withdrawing telemetry that was published as captions."""

import logging

from media.captions.telemetry import cue_texts, is_telemetry, telemetry_warning
from models.database import db
from models.library.captions import Caption, UnscreenedCaption
from models.library.edits import edit, locked

log = logging.getLogger(__name__)

BATCH = 100  # Captions in one transaction.


def screen_captions() -> None:
    """Before anything is served. Safe to call from any number of processes at once."""
    waiting = UnscreenedCaption.select().order_by(UnscreenedCaption.video_id, UnscreenedCaption.language)
    with db.connection_context():
        while batch := list(waiting.limit(BATCH)):
            with db.atomic():
                for unscreened in batch:
                    if unscreened.delete_instance():
                        _screen(unscreened.video_id, unscreened.language)


def _screen(video_id: str, language: str) -> None:
    caption = Caption.get_or_none(Caption.video_id == video_id, Caption.language == language)
    if caption and is_telemetry(cue_texts(caption.vtt)) and (video := locked(video_id)):
        caption.delete_instance()
        edit(video_id, warnings=[*video.warnings, telemetry_warning(caption.label)])
        log.warning("Withdrew the captions %r of video_id: %s, which are telemetry.", language, video_id)
