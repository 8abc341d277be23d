"""Which sound can be made in pieces that join unheard. Each must start on exactly the right sample."""

from typing import Literal

from media.source.probe import Probe, ProbedStream

# Their frames are all as long, so a timestamp that is rounded to the millisecond still tells which one it is.
FRAMED = ("aac", "ac3", "eac3", "mp2", "mp3", "opus")
FRAMED_CODECS = {
    **dict.fromkeys(("mov", "matroska", "flv", "mp3"), FRAMED),
    # A capture's first frame may be cut. Only AAC's next one then starts where one of ours does.
    "mpegts": ("aac",),
}
SAMPLE_EXACT = ("mov", "mxf", "wav", "w64", "aiff", "caf")  # for uncompressed sound


def audio_seeks_by(header: Probe, stream: ProbedStream) -> Literal["frame", "sample"] | None:
    if stream.codec_name in FRAMED_CODECS.get(header.container, ()):
        return "frame"
    return "sample" if stream.codec_name.startswith("pcm_") and header.container in SAMPLE_EXACT else None
