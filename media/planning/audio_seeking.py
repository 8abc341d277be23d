"""Which sound can be made in pieces that join unheard. Each must start on exactly the right sample."""

from itertools import pairwise
from typing import Literal

from media.ffmpeg.inputs import DISCONTINUOUS
from media.source.packet_scan import MAX_GAP, MAX_OVERLAP
from media.source.probe import Probe, ProbedStream

# Their frames are all as long, so a timestamp that is rounded to the millisecond still tells which one it is.
FRAMED = ("aac", "ac3", "eac3", "mp2", "mp3", "opus")
FRAMED_CODECS = {
    **dict.fromkeys(("mov", "matroska", "flv", "mp3"), FRAMED),
    # A capture's first frame may be cut. Only AAC's next one then starts where one of ours does.
    "mpegts": ("aac",),
}
SAMPLE_EXACT = ("mov", "mxf", "wav", "w64", "aiff", "caf")  # for uncompressed sound
MAX_JITTER = 0.004  # seconds: less than the segmenter would put right, and than half a frame
FRAME_UNIT = 8  # samples, which every codec's frames are a multiple of


def audio_seeks_by(header: Probe, stream: ProbedStream) -> Literal["frame", "sample"] | None:
    if stream.codec_name in FRAMED_CODECS.get(header.container, ()):
        return "frame" if _is_steady(_times(header, stream), stream.sample_rate) else None
    return "sample" if stream.codec_name.startswith("pcm_") and header.container in SAMPLE_EXACT else None


def _is_steady(times: list[float], sample_rate: int) -> bool:
    """After a gap, or with drift, a frame's time no longer tells how many samples came before it."""
    if len(times) < 2:
        return True
    samples = (times[-1] - times[0]) * sample_rate / (len(times) - 1)
    frame = FRAME_UNIT * round(samples / FRAME_UNIT) / sample_rate
    return all(abs(time - times[0] - number * frame) <= MAX_JITTER for number, time in enumerate(times))


def _times(header: Probe, stream: ProbedStream) -> list[float]:
    """Of the frames that were probed, up to the first period's end."""
    own = (each for each in header.packets if each.stream_index == stream.index and "D" not in each.flags)
    times = [each.pts_time for each in own if each.pts_time is not None]
    if header.container in DISCONTINUOUS:
        for count, (earlier, later) in enumerate(pairwise(times), 1):
            if not -MAX_OVERLAP <= later - earlier <= MAX_GAP:
                return times[:count]
    return times
