"""A ticket is a viewing, signed. The player keeps the latest, so a viewing outlasts a restart."""

import msgspec
from itsdangerous import BadData, Signer
from itsdangerous.encoding import base64_decode, base64_encode

from web.auth.identity import signer
from web.errors import ApiError, Problem
from web.statistics.viewing import LIFETIME, Viewing


def ticket_signer() -> Signer:
    return signer("viewing")


def ticket_for(viewing: Viewing) -> str:
    return ticket_signer().sign(base64_encode(msgspec.json.encode(viewing))).decode()


def viewing_of(ticket: str, video_id: str, now: float) -> Viewing:
    try:
        viewing = msgspec.json.decode(base64_decode(ticket_signer().unsign(ticket)), type=Viewing)
    except (BadData, msgspec.DecodeError):
        viewing = None
    if not viewing or viewing.video_id != video_id or now > viewing.opened_at + LIFETIME:
        raise ApiError(Problem.CONFLICT, "The ticket is not for this video, or has expired. Ask for another.")
    return viewing
