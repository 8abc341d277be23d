"""Captions from a file beside the video. They follow that file until someone changes or removes them here."""

from enum import StrEnum
from hashlib import sha256

from peewee import TextField

from models.database import db
from models.library.captions import Caption, PerLanguage, RemovedCaption
from models.library.edits import edit, set_caption


class Outcome(StrEnum):
    ADDED = "added"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"  # The file holds nothing new.
    CONFLICT = "conflict"  # It does, but someone may have corrected or removed the captions here.
    TELEMETRY = "telemetry"


class Sidecar(PerLanguage):
    digest = TextField()  # Of the WebVTT that was last taken from the file.


def take_sidecar(video_id: str, language: str, label: str, vtt: str, *, replace: bool) -> Outcome | None:
    """None if there is no such video. Captions that are there keep their label."""
    with db.atomic():
        if not edit(video_id):
            return None
        caption = Caption.get_or_none(Caption.video_id == video_id, Caption.language == language)
        earlier = Sidecar.get_or_none(Sidecar.video_id == video_id, Sidecar.language == language)
        taken = earlier.digest if earlier else None
        is_free = not (caption or RemovedCaption.get_or_none(video_id=video_id, language=language))
        if caption and caption.vtt == vtt:
            outcome = Outcome.UNCHANGED
        elif is_free or replace or (caption and _digest(caption.vtt) == taken):
            set_caption(video_id, language, caption.label if caption else label, vtt)
            outcome = Outcome.REPLACED if caption else Outcome.ADDED
        else:
            return Outcome.UNCHANGED if _digest(vtt) == taken else Outcome.CONFLICT
        row = Sidecar.insert(video_id=video_id, language=language, digest=_digest(vtt))
        key = [Sidecar.video_id, Sidecar.language]
        row.on_conflict(conflict_target=key, preserve=[Sidecar.digest]).execute()
        return outcome


def _digest(vtt: str) -> str:
    return sha256(vtt.encode()).hexdigest()
