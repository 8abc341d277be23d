"""Deciding what is already right and can be copied. When in doubt, it is encoded."""

from bisect import bisect_right
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from media.encode.inspection import Inspection
from media.ffmpeg.commands import Job, encode_command
from media.ffmpeg.runner import run
from media.package.flv import read_flv
from media.plan import AAC_FRAME, Colour, Plan
from media.plan.timeline import segment_lengths
from media.source.formats.h264 import FormatChanged, Index, is_idr
from media.source.formats.mp4_index import read_index
from media.source.probe import Probe, Stream

MAX_KEYFRAME_GAP = 10.5  # seconds: x264's default of 250 frames between keyframes, at 24 fps
SHORTEST_SEGMENT = 0.25
BIT_RATE_AT_1080P30 = 6.3e6
MAX_SOUND_BIT_RATE = 200_000
MAX_SCANNED = 512 << 20  # bytes; reading more would keep the first viewer waiting
OFF_GRID = 0.3  # of a frame: the jitter that is evened out


def may_copy_sound(header: Probe, stream: Stream) -> bool:
    """Stereo AAC-LC of a modest size, whose packets fill its duration with no gap."""
    return (
        (header.container, stream.codec_name, stream.profile, stream.channels) == ("mov", "aac", "LC", 2)
        and stream.sample_rate in (44100, 48000)
        and 0 < stream.bit_rate <= MAX_SOUND_BIT_RATE
        and -0.01 <= stream.nb_frames * AAC_FRAME / stream.sample_rate - (stream.duration or 0) <= 0.08
    )


def may_copy_picture(plan: Plan, header: Probe, stream: Stream) -> bool:
    """What the header can tell: H.264 that every player decodes, needs no correction and is small enough."""
    picture, top = plan.picture, plan.rungs[0]
    allowed = BIT_RATE_AT_1080P30 * (top.width * top.height / (1920 * 1080)) ** 0.75
    return (
        plan.container in ("mov", "matroska", "flv")
        and (stream.codec_name, stream.nal_length_size) == ("h264", 4)
        and stream.profile in ("Constrained Baseline", "Main", "High")
        and stream.pix_fmt == "yuv420p"
        and picture.colour in (Colour("bt709"), Colour("bt601"))
        and (picture.pixel_aspect, picture.turns, picture.interlaced) == (1, (), "no")
        and (top.width, top.height, top.step) == (stream.width, stream.height, 1)
        and (stream.bit_rate or 8 * header.format.size / plan.duration)
        <= allowed * (1.5 if plan.rate > 31 else 1)
    )


def copy_picture(plan: Plan, stream: Stream, source: Path) -> Plan | None:
    """The plan with its top rung copied and cut at the source's keyframes, if every frame allows it."""
    if abs((stream.start_time or 0) - plan.takes[0].origin) > 0.002 or not (
        index := _index(plan, stream, source)
    ):
        return None
    scale = float(plan.rate / index.timescale)
    places = [(time - index.times[0]) * scale for time in index.times]
    frames = [round(place) for place in places]
    count = len(frames)
    if (
        sorted(frames) != list(range(count))
        or any(abs(place - frame) > OFF_GRID for place, frame in zip(places, frames, strict=True))
        # An edit list hides frames, or the sound goes on past the picture, which a copy cannot be padded for.
        or round(plan.takes[0].extents[stream.index].last * plan.rate) != count - 1
        or plan.seconds(plan.cuts[-1] - count) > 0.15
    ):
        return None
    entry_points = [sample for sample in index.entry_points if frames[sample] == sample]
    cuts = keyframe_cuts(entry_points, count, float(plan.rate))
    if cuts is None:
        return None
    reorder = max(sample - frame for sample, frame in enumerate(frames))
    return replace(
        plan, cuts=cuts, rungs=(replace(plan.rungs[0], copied=True, reorder=reorder), *plan.rungs[1:])
    )


def _index(plan: Plan, stream: Stream, source: Path) -> Index | None:
    if plan.container == "mov" and stream.nb_frames:  # a fragmented file lists none
        with source.open("rb", buffering=0) as file:
            return read_index(file, stream.index)
    return _scan(plan, source) if source.stat().st_size <= MAX_SCANNED else None


def _scan(plan: Plan, source: Path) -> Index | None:
    """The index of a container that has none, from a trial copy."""
    times: list[int] = []
    entry_points: list[int] = []

    def read(pipe: IO[bytes]) -> None:
        configuration = None
        for number, packet in enumerate(read_flv(pipe)):
            configuration = configuration or packet.configuration
            if packet.configuration != configuration:
                raise FormatChanged
            if packet.keyframe and is_idr(BytesIO(packet.data), 0, len(packet.data), configuration):
                entry_points.append(number)
            times.append(round(packet.time * 1000))

    top = replace(plan.rungs[0], copied=True)
    job = Job((top,), plan.takes[0], range(plan.segment_count), is_trial=True)
    try:
        child = run(encode_command(plan, source, job, {top.name: read}))
    except FormatChanged:
        return None
    Inspection(plan, source, job).check_reads(child)
    return Index(1000, times, entry_points) if times and not child.status else None


def keyframe_cuts(keyframes: Sequence[int], frames: int, rate: float) -> tuple[int, ...] | None:
    """Cuts at keyframes, as near the usual lengths as they allow. None if they are too far apart."""
    if not keyframes or keyframes[0]:
        return None
    shortest = SHORTEST_SEGMENT * rate
    stops = [*(frame for frame in keyframes if 0 < frame <= frames - shortest), frames]
    cuts = [0]
    for length in segment_lengths():
        if cuts[-1] == frames:
            break
        soonest = min(bisect_right(stops, cuts[-1] + shortest), len(stops) - 1)
        cut = stops[max(soonest, bisect_right(stops, cuts[-1] + 1.02 * length * rate) - 1)]
        if cut - cuts[-1] > (MAX_KEYFRAME_GAP + SHORTEST_SEGMENT) * rate:
            return None
        cuts.append(cut)
    return tuple(cuts)
