"""The pieces that a stream is stored in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from media.errors import WriteFailed

INIT = "init.mp4"


class Segment(Struct, frozen=True):
    rendition: str
    number: int  # from 0
    duration: float
    size: int
    codecs: str
    keyframe_end: int = 0  # of a picture's: the bytes up to the end of its first frame


class Closed(Struct, frozen=True):
    """A finished segment. `files` maps names inside the stream to scratch files, now the caller's."""

    segment: Segment
    files: dict[str, Path]


def segment_file(number: int) -> str:
    return f"{number}.m4s"


@contextmanager
def writing(what: str) -> Iterator[None]:
    """Report a full or broken disk as `WriteFailed`."""
    try:
        yield
    except OSError as error:
        raise WriteFailed(f"Could not write {what}: {error.strerror or 'disk error'}.", str(error)) from error
