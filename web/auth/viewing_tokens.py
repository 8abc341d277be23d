"""The tokens that ride in a viewer's addresses: of a signed link, or in proof of a password."""

import time

from web.auth.access import Guarded, LinkHolder, PasswordHolder, Stranger
from web.auth.identity import signer
from web.errors import ApiError, Problem

OF_PASSWORD = "p."
MAX_TOKEN = 100


def link_token(item_id: str, expiry: int) -> str:
    """Opens one video or collection until a time, in seconds since 1970."""
    return signer("link").sign(f"{item_id}.{expiry}").decode().removeprefix(f"{item_id}.")


def password_token(item: Guarded) -> str:
    """It is signed over the password's hash, and so lasts exactly as long as the password."""
    return OF_PASSWORD + signer("password").get_signature(_locked(item)).decode()


def member_token(collection_id: str, token: str) -> str:
    """A collection's token, as the addresses of its videos carry it."""
    return f"{collection_id}~{token}" if token else ""


def link_only(token: str) -> str:
    """What may go into an address that is shown or shared. Whoever gets that must know the password too."""
    return "" if token.rpartition("~")[2].startswith(OF_PASSWORD) else token


def holder_of(token: str, item: Guarded) -> LinkHolder | PasswordHolder | Stranger | None:
    """None for a link that was not made here for this item. A password that is out of date is no password."""
    if len(token) > MAX_TOKEN:  # A signature stays valid with any rubbish in it, and pages repeat the token.
        return None
    if token.startswith(OF_PASSWORD):
        is_current = signer("password").verify_signature(_locked(item), token.removeprefix(OF_PASSWORD))
        return PasswordHolder(item.id) if is_current and item.password_hash else Stranger()
    if token.count(".") != 1 or not signer("link").validate(f"{item.id}.{token}"):
        return None
    if int(token.partition(".")[0]) <= time.time():
        raise ApiError(Problem.LINK_EXPIRED)
    return LinkHolder(item.id)


def _locked(item: Guarded) -> str:
    return f"{item.id} {item.password_hash}"
