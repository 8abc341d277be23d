"""The sizes in which a video can be downloaded."""

from msgspec import Struct

from media.package.mp4 import expected_size
from media.package.variants import Variant
from models.streams import Stream
from web.views.streams import variants_of


class Download(Struct, frozen=True):
    label: str
    width: int
    height: int
    bytes: int  # A close estimate.
    url: str


def downloads_of(stream: Stream, root: str) -> list[Download]:
    """Largest first. `root` is the video's media root, ending in a slash. It reads no storage."""
    return [
        Download(size, each[0].width, each[0].height, expected_size(each), f"{root}video.mp4?size={size}")
        for size, each in renditions_by_size(stream).items()
    ]


def renditions_by_size(stream: Stream) -> dict[str, tuple[Variant, ...]]:
    """What goes into each download: a rung, and then all the sound."""
    variants = variants_of(stream)
    sound = [each for each in variants if each.kind == "audio"]
    return {each.name: (each, *sound) for each in variants if each.kind == "video"}
