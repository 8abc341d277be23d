"""Laying an upload out in periods on one timeline. Joined files play in the first one's tracks."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from media.errors import UnusableMedia
from media.plan import Period, StreamExtent
from media.plan.timeline import MAX_HOURS, as_clock
from media.source.packet_scan import PacketScan, PacketStats
from media.source.probe import ProbedStream
from media.source.tracks import TEXT_SUBTITLES, Tracks, choose_tracks, stream_specifiers
from media.source.truncation import truncation_warning
from media.source.video import BLANK_VIDEO, read_video

MAX_AUDIO_LEAD = 0.1  # seconds of sound before the first picture that are not worth a frozen frame


class Part(Struct, frozen=True):
    scan: PacketScan
    tracks: Tracks
    specifiers: dict[int, str]

    @property
    def signature(self) -> list[object]:
        """What must agree for parts to play as one: the main codecs, and the picture's corrections."""
        codecs = [(self.specifiers[each.index], each.codec_name) for each in self.tracks.timed[:2]]
        video = read_video(self.tracks.video, build="") if self.tracks.video else BLANK_VIDEO
        return [codecs, video.orientation, video.interlaced, video.colour.transfer, video.colour.full_range]


def matching_parts(scans: Sequence[PacketScan]) -> list[Part]:
    """The first that can be played, and those after it for as long as they are like it."""
    parts, refusals = [], []
    for scan in scans:
        try:
            tracks = choose_tracks(scan.header, scan.packet_counts)
        except UnusableMedia as refusal:
            refusals.append(refusal)
        else:
            parts.append(Part(scan, tracks, stream_specifiers(scan.header, is_joined=len(scans) > 1)))
    if not parts:
        raise refusals[0]
    return list(takewhile(lambda part: part.signature == parts[0].signature, parts))


def join_parts(
    parts: Sequence[Part], scans: Sequence[PacketScan], rate: Fraction
) -> tuple[tuple[Period, ...], int, list[str]]:
    """The periods, the timeline's length in frames, and a warning for each way in which it falls short."""
    periods: list[Period] = []
    frames, warnings = 0, []
    for part in parts:
        own, end = _lay_out(part.scan, part.tracks, rate, frames)
        periods += (_in_tracks_of(parts[0], part, period) for period in own)
        if cut_short := truncation_warning(part.scan, part.tracks, float((end - frames) / rate)):
            warnings.append(cut_short if len(scans) == 1 else f"{cut_short} That is one of its joined parts.")
        if len(part.tracks.audio) > len(parts[0].tracks.audio):
            warnings.append("An audio track that only a later part of the file has was left out.")
        frames = end
    kept = float(frames / rate)
    if kept > MAX_HOURS * 3600:
        raise UnusableMedia(f"This video lasts {as_clock(kept)}, and the limit is {MAX_HOURS} hours.")
    if len(parts) < len(scans):
        used = [part.scan for part in parts]
        lost = sum(scan.length for scan in scans if scan not in used)
        whole = f"It lasts {as_clock(kept + lost)}" if lost else "One of them cannot be read"
        warnings.append(
            "The file joins recordings that cannot play as one. "
            f"{whole}, and only {as_clock(kept)} of it was kept."
        )
    return tuple(periods), frames, list(dict.fromkeys(warnings))


def _in_tracks_of(first: Part, part: Part, period: Period) -> Period:
    """With its extents under the first part's stream numbers. Subtitles lie where the primary track does."""
    texts = (each.index for each in part.scan.header.streams if each.codec_name in TEXT_SUBTITLES)
    own = period.extents | dict.fromkeys(texts, period.extents[part.tracks.timed[0].index])
    numbers = {specifier: stream for stream, specifier in first.specifiers.items()}
    extents = {numbers[part.specifiers[at]]: own[at] for at in own if part.specifiers[at] in numbers}
    return replace(period, extents=extents)


def _lay_out(scan: PacketScan, tracks: Tracks, rate: Fraction, frame: int) -> tuple[list[Period], int]:
    """The periods, end to end from a frame of the timeline, and the frame after them."""
    streams, primary = {stream.index: stream for stream in tracks.timed}, tracks.timed[0].index
    is_discontinuous = len(scan.sections) > 1
    periods: list[Period] = []
    for section in scan.sections:
        by_stream = {at: stats for at, stats in section.items() if at in streams and stats.count}
        if primary not in by_stream or (is_discontinuous and not _worth_showing(by_stream[primary])):
            continue
        starts = {at: _start(streams[at], stats, scan) for at, stats in by_stream.items()}
        # The origin is a whole number of frames before the picture, so that its frames stay on the grid.
        early = starts[primary] - min(starts.values())
        origin = starts[primary] - (float(math.ceil(early * rate) / rate) if early > MAX_AUDIO_LEAD else 0)
        ends = {at: stats.end - origin for at, stats in by_stream.items()}
        extents = {at: _extent(scan, at, by_stream[at], origin, float(frame / rate)) for at in by_stream}
        mid_gop = by_stream[primary].has_keyframe and not by_stream[primary].starts_on_keyframe
        periods.append(Period(frame, origin, extents, mid_gop))
        # An encoder's padding makes sound a little longer than its picture, which needs no extra frames.
        length = max(ends.values())
        frame += max(1, round(rate * (ends[primary] if length < ends[primary] + 0.05 else length)))
    if not periods:
        raise UnusableMedia("This recording is too damaged to play.", scan.log)
    return periods, frame


def _extent(scan: PacketScan, stream: int, stats: PacketStats, origin: float, offset: float) -> StreamExtent:
    source = scan.late.get(stream, scan.source)
    if len(scan.sections) > 1:
        source = source.within((stats.first_byte, stats.end_byte or scan.end_byte))
    return StreamExtent(
        last=offset + stats.last - origin,
        byte_range=source.ranges[-1] if source.ranges else None,
        header_range=source.ranges[0] if len(source.ranges) > 1 else None,
        first=offset + stats.start - origin,
        start_offset=0.0 if source == scan.source else max(0.0, stats.start - origin),
        aspect_changes=tuple((offset + time - origin, aspect) for time, aspect in stats.aspect_changes),
    )


def _worth_showing(stats: PacketStats) -> bool:
    """Bad reception leaves scraps with wild timestamps."""
    return stats.has_keyframe and stats.end - stats.start >= 0.25


def _start(stream: ProbedStream, stats: PacketStats, scan: PacketScan) -> float:
    """Ogg's first packets may be dated before the stream's start, and are then never played."""
    if scan.header.container == "ogg" and stream.start_time is not None:
        return max(stats.start, stream.start_time)
    return stats.start
