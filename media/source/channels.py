"""Mono tracks that are the channels of one recording, as cameras and broadcast masters store them."""

import re
from collections.abc import Sequence

from media.ffmpeg.audio_filters import CHANNELS
from media.source.probe import ProbedStream

# Containers in which uncompressed mono tracks that say nothing of themselves are left and right, in turn.
PAIRED = ("mxf", "mov", "gxf")
STEREO = ("FL", "FR")
ALIASES = {"mono": "FC", "DL": "FL", "DR": "FR"}  # a matrix-encoded mix plays as stereo

ChannelGroup = dict[str, ProbedStream]  # by channel; under "" if one stream has them all


def group_channels(streams: Sequence[ProbedStream], container: str) -> list[ChannelGroup]:
    """Every stream is in one group, in the file's order."""
    groups, rest = [], list(streams)
    while rest:
        group = _labelled(rest) or _unlabelled(rest[:2], container) or {"": rest[0]}
        groups.append(group)
        del rest[: len(group)]
    return groups


def _labelled(streams: Sequence[ProbedStream]) -> ChannelGroup | None:
    group: ChannelGroup = {}
    for stream in streams:
        channel = _channel(stream)
        if channel not in CHANNELS or channel in group or not _alike(stream, streams[0]):
            break
        group[channel] = stream
    # The centre has the same label as plain mono, so it counts only among other channels of a surround mix.
    if group.keys() - STEREO == {"FC"}:
        group = dict(list(group.items())[: list(group).index("FC")])
    return group if group.keys() >= {*STEREO} else None


def _unlabelled(pair: Sequence[ProbedStream], container: str) -> ChannelGroup | None:
    is_pair = (
        container in PAIRED
        and len(pair) == 2
        and all(each.codec_name.startswith("pcm_") and _channel(each) in ("", "FC") for each in pair)
        and _alike(*pair)
        and pair[0].tag("title") == pair[1].tag("title")
    )
    return dict(zip(STEREO, pair, strict=True)) if is_pair else None


def _channel(stream: ProbedStream) -> str:
    found = re.fullmatch(r"(?:1 channels \()?(mono|[A-Z]+)\)?", stream.channel_layout)
    return ALIASES.get(found[1], found[1]) if found else ""


def _alike(one: ProbedStream, other: ProbedStream) -> bool:
    return (
        one.channels == other.channels == 1
        and (one.codec_name, one.sample_rate) == (other.codec_name, other.sample_rate)
        and one.tag("language") == other.tag("language")
        and abs((one.start_time or 0) - (other.start_time or 0)) < 0.001
        and abs((one.duration or 0) - (other.duration or 0)) < 0.1
    )
