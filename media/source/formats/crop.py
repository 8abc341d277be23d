"""A crop that the container asks for: MP4's clean aperture, or Matroska's pixel crop.

FFmpeg applies them from 7.1 on. This reads them for the releases before, to the same result.
"""

import struct
from contextlib import suppress
from typing import IO

from msgspec import Struct

from media.source.formats import boxes, ebml
from media.source.probe import ProbedStream, ratio

VISUAL_SAMPLE_ENTRY = 78  # bytes before the boxes inside one
TRACKS, TRACK, VIDEO = 0x1654AE6B, 0xAE, 0xE0
CROP_LEFT, CROP_RIGHT, CROP_TOP, CROP_BOTTOM = 0x54CC, 0x54DD, 0x54BB, 0x54AA
DISPLAY_WIDTH, DISPLAY_HEIGHT = 0x54B0, 0x54BA


class Crop(Struct, frozen=True):
    width: int
    height: int
    left: int
    top: int
    pixel_aspect: float


def read_crop(file: IO[bytes], container: str, stream: ProbedStream, ordinal: int) -> Crop | None:
    """Of a file's video track number `ordinal`. None unless it leaves a part of the picture."""
    whole, crop = (0, file.seek(0, 2)), None
    with suppress(*boxes.MALFORMED, ZeroDivisionError):
        if container == "mov":
            crop = _clean_aperture(file, whole, stream)
        elif container == "matroska":
            crop = _pixel_crop(file, whole, stream, ordinal)
    if crop is None or (crop.width, crop.height) == (stream.width, stream.height):
        return None
    right, bottom = stream.width - crop.left - crop.width, stream.height - crop.top - crop.height
    return (
        crop if min(crop.left, crop.top, right, bottom) >= 0 and min(crop.width, crop.height) >= 2 else None
    )


def _clean_aperture(file: IO[bytes], whole: boxes.Box, stream: ProbedStream) -> Crop:
    trak = boxes.children(file, boxes.find(file, whole, b"moov"), b"trak")[stream.index]
    start, end = boxes.find(file, trak, b"mdia", b"minf", b"stbl", b"stsd")
    (_, (start, end)), *_ = boxes.walk(file, (start + 8, end))
    clap = boxes.read(file, boxes.find(file, (start + VISUAL_SAMPLE_ENTRY, end), b"clap"))
    width, height, right, down = (above / below for above, below in struct.iter_unpack(">ii", clap[:32]))
    # Its place is given as that of its centre, from the picture's.
    left, top = (stream.width - width) / 2 + right, (stream.height - height) / 2 + down
    return Crop(round(width), round(height), int(left), int(top), ratio(stream.sample_aspect_ratio))


def _pixel_crop(file: IO[bytes], whole: ebml.Element, stream: ProbedStream, ordinal: int) -> Crop:
    elements = [whole]
    for identifier in (ebml.SEGMENT, TRACKS, TRACK, VIDEO):
        elements = [child for element in elements for child in ebml.children(file, element, identifier)]
    values = ebml.integers(file, elements[ordinal])
    left, right, top, bottom = (values.get(key, 0) for key in (CROP_LEFT, CROP_RIGHT, CROP_TOP, CROP_BOTTOM))
    width, height = stream.width - left - right, stream.height - top - bottom
    # The display size is that of what the crop leaves.
    shape = values.get(DISPLAY_WIDTH, width) / values.get(DISPLAY_HEIGHT, height)
    return Crop(width, height, left, top, shape * height / width)
