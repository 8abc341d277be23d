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

    @property
    def name(self) -> str:
        """Inside its stream."""
        return f"{self.rendition}/{segment_file(self.number)}"


class FinishedSegment(Struct, frozen=True):
    segment: Segment
    file: Path  # now the caller's


class Header(Struct, frozen=True):
    """What a rendition's init segment is made from. All its spans have the same."""

    rendition: str
    configuration: bytes  # the decoder's


def segment_file(number: int) -> str:
    return f"{number}.m4s"
