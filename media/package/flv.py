"""Reading H.264 and AAC packets from FFmpeg.

FLV is the plainest framing that it writes: each packet arrives as soon as it is encoded, with its time, and
already in the form that MP4 stores.
"""

from collections.abc import Callable, Iterator
from typing import IO

from msgspec import Struct

from media.ffmpeg.commands import TIMESTAMP_OFFSET

AUDIO, VIDEO = 8, 9
CONFIGURATION, DATA = 0, 1


class FlvPacket(Struct, frozen=True, gc=False):
    time: float  # when it is shown, to the millisecond
    keyframe: bool
    data: bytes | memoryview
    configuration: bytes  # the decoder's: an avcC record or an AudioSpecificConfig


def read_flv(
    pipe: IO[bytes], on_configuration: Callable[[bytes], object] | None = None
) -> Iterator[FlvPacket]:
    """The packets of a stream with one track, up to the last whole one."""
    pipe.read(9)
    configuration = b""
    while len(tag := pipe.read(15)) == 15:  # the last tag's size, then this one's header
        kind, size = tag[4], int.from_bytes(tag[5:8])
        body = memoryview(pipe.read(size))
        if len(body) < size:
            return
        if kind not in (AUDIO, VIDEO):
            continue
        data = body[5 if kind == VIDEO else 2 :]
        if body[1] == CONFIGURATION:
            configuration = bytes(data)
            if on_configuration:
                on_configuration(configuration)
        elif body[1] == DATA:
            milliseconds = int.from_bytes(tag[11:12] + tag[8:11])
            if kind == VIDEO:
                milliseconds += int.from_bytes(body[2:5], signed=True)
            is_keyframe = kind == AUDIO or body[0] >> 4 == 1
            yield FlvPacket(milliseconds / 1000 - TIMESTAMP_OFFSET, is_keyframe, data, configuration)
