"""The pieces that a stream is stored in."""

from pathlib import Path

from msgspec import Struct

INIT = "init.mp4"


class Segment(Struct, frozen=True):
    rendition: str
    number: int  # from 0
    duration: float
    size: int
    codecs: str
    keyframe_end: int = 0  # of a picture's: the bytes up to the end of its first frame


class FinishedSegment(Struct, frozen=True):
    """`files` maps names inside the stream to scratch files, now the caller's."""

    segment: Segment
    files: dict[str, Path]


def segment_file(number: int) -> str:
    return f"{number}.m4s"
