"""The sizes at which a video can be downloaded."""

from msgspec import Struct

from models.streams import Stream


class Download(Struct, frozen=True):
    label: str
    width: int
    height: int
    bytes: int
    url: str


def downloads_of(stream: Stream, root: str) -> list[Download]:
    """Largest first."""
    return []
