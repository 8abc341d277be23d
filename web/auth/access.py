"""The access rule: who may be asking, and what each may do and watch. It has no effects."""

from msgspec import Struct

from models.library.collections import Collection
from models.library.media_access import MediaAccess
from models.videos import Video, Visibility


class Person(Struct, frozen=True):
    """The admin, signed in."""


class TokenHolder(Struct, frozen=True):
    """A program with an API token."""


class LinkHolder(Struct, frozen=True):
    """Whoever has a link, to a video or a collection, that has not expired."""

    id: str


class PasswordHolder(Struct, frozen=True):
    """Whoever has given the present password of a video or a collection."""

    id: str


class Stranger(Struct, frozen=True):
    pass


Principal = Person | TokenHolder | LinkHolder | PasswordHolder | Stranger
Guarded = Video | MediaAccess | Collection


def may_manage(principal: Principal) -> bool:
    """Whether it may use the routes that are not public."""
    return isinstance(principal, Person | TokenHolder)


def may_watch(principal: Principal, item: Guarded, within: Collection | None = None) -> bool:
    """`within` is a collection that holds the item, and whose link or password opens all that it holds."""
    if may_manage(principal):
        return True
    if item.is_trashed:
        return False
    opened = within or item
    if isinstance(principal, LinkHolder):
        return principal.id == opened.id
    if isinstance(principal, PasswordHolder):
        is_locked = bool(opened.password_hash) and opened.visibility != Visibility.PRIVATE
        return principal.id == opened.id and is_locked
    return item.visibility != Visibility.PRIVATE and not item.password_hash


def is_open(item: Guarded) -> bool:
    """Whether its address is all that it takes."""
    return may_watch(Stranger(), item)


def is_listed(item: Guarded) -> bool:
    """Whether the site, its feeds and search engines may tell of it."""
    return is_open(item) and item.visibility == Visibility.PUBLIC


def asks_for_password(item: Guarded) -> bool:
    return may_watch(PasswordHolder(item.id), item)
