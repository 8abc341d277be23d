"""The access rule: who may be asking, and what each may do and watch. It has no effects."""

from msgspec import Struct

from models.videos import Visibility


class Person(Struct, frozen=True):
    """The admin, signed in."""


class TokenHolder(Struct, frozen=True):
    """A program with an API token."""


class LinkHolder(Struct, frozen=True):
    """Whoever has a link that has not expired."""

    video_id: str


class Stranger(Struct, frozen=True):
    pass


Principal = Person | TokenHolder | LinkHolder | Stranger


def may_manage(principal: Principal) -> bool:
    """Whether it may use the routes that are not public."""
    return isinstance(principal, Person | TokenHolder)


def may_watch(principal: Principal, video_id: str, visibility: str) -> bool:
    if isinstance(principal, LinkHolder):
        return principal.video_id == video_id
    return visibility != Visibility.PRIVATE or may_manage(principal)
