"""Mono tracks that are the channels of one recording, as cameras and broadcast masters store them."""

import re
from collections.abc import Sequence

from media.source.probe import Stream

# Containers in which uncompressed mono tracks that say nothing of themselves are left and right, in turn.
PAIRED = ("mxf", "mov", "gxf")
STEREO = ("FL", "FR")
ALIASES = {"mono": "FC", "DL": "FL", "DR": "FR"}  # a matrix-encoded mix plays as stereo
CHANNELS = (*STEREO, "FC", "LFE", "BL", "BR", "FLC", "FRC", "BC", "SL", "SR")  # in FFmpeg's order

Recording = dict[str, Stream]  # by channel; under "" if one stream has them all


def group_channels(streams: Sequence[Stream], container: str) -> list[Recording]:
    """Every stream is in one recording, in the file's order."""
    recordings, rest = [], list(streams)
    while rest:
        recording = _labelled(rest) or _unlabelled(rest[:2], container) or {"": rest[0]}
        recordings.append(recording)
        del rest[: len(recording)]
    return recordings


def _labelled(streams: Sequence[Stream]) -> Recording | None:
    recording: Recording = {}
    for stream in streams:
        channel = _channel(stream)
        if channel not in CHANNELS or channel in recording or not _alike(stream, streams[0]):
            break
        recording[channel] = stream
    # The centre has the same label as plain mono, so it counts only among other channels of a surround mix.
    if recording.keys() - STEREO == {"FC"}:
        recording = dict(list(recording.items())[: list(recording).index("FC")])
    return recording if recording.keys() >= {*STEREO} else None


def _unlabelled(pair: Sequence[Stream], container: str) -> Recording | None:
    is_pair = (
        container in PAIRED
        and len(pair) == 2
        and all(each.codec_name.startswith("pcm_") and _channel(each) in ("", "FC") for each in pair)
        and _alike(*pair)
        and pair[0].tag("title") == pair[1].tag("title")
    )
    return dict(zip(STEREO, pair, strict=True)) if is_pair else None


def _channel(stream: Stream) -> str:
    found = re.fullmatch(r"(?:1 channels \()?(mono|[A-Z]+)\)?", stream.channel_layout)
    return ALIASES.get(found[1], found[1]) if found else ""


def _alike(one: Stream, other: Stream) -> bool:
    return (
        one.channels == other.channels == 1
        and (one.codec_name, one.sample_rate) == (other.codec_name, other.sample_rate)
        and one.tag("language") == other.tag("language")
        and abs((one.start_time or 0) - (other.start_time or 0)) < 0.001
        and abs((one.duration or 0) - (other.duration or 0)) < 0.1
    )
