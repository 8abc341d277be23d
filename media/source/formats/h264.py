"""The little of H.264 that decides where a stream can be cut."""

import re
import struct
from typing import IO

SLICE, IDR, SPS = 1, 5, 7  # kinds of unit
SOUND_X264 = 151  # the first build whose 4:4:4 follows the standard


class FormatChanged(ValueError):
    """A keyframe brings a format of its own, as in files that were joined without encoding."""


def is_idr(file: IO[bytes], position: int, end: int, configuration: bytes) -> bool:
    """Whether the frame in this part of a file is an IDR picture. Containers call other keyframes so too."""
    while position + 5 <= end:
        file.seek(position)
        length, header = struct.unpack(">IB", file.read(5))
        unit: int = header & 31
        if unit in (IDR, SLICE) or not length:
            return unit == IDR
        if unit == SPS and file.read(min(length - 1, 4096)).rstrip(b"\0") not in configuration:
            raise FormatChanged
        position += 4 + length
    return False


def faulty_x264_build(file: IO[bytes], position: int) -> int:
    """Or 0. Only the first frame names it, so a decoder that has sought would make garbage of the rest."""
    file.seek(position)
    found = re.search(rb"x264 - core (\d{1,4})", file.read(4096))
    return int(found[1]) if found and int(found[1]) < SOUND_X264 else 0
