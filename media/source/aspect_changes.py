"""Finding when a picture's pixels change their aspect, as between the programmes of a broadcast."""

from contextlib import suppress
from itertools import groupby

from media.errors import UnusableMedia
from media.ffmpeg.inputs import ByteRange
from media.source.ffprobe import probe_streams
from media.source.formats.format_headers import IN_BAND, format_changes, may_change_aspect, stated_aspect
from media.source.packet_scan import PacketScan
from media.source.probe import ProbedStream, ratio
from media.source.video import pixel_aspect

MAX_FORMATS = 32  # each may cost launches of ffprobe
PROBED_BYTES = 8 << 20


def add_aspect_changes(scan: PacketScan) -> None:
    """Give the stats of each picture whose pixels change their aspect the times at which they do."""
    for stream in scan.header.streams:
        if stream.codec_type == "video" and (scan.header.container in IN_BAND or may_change_aspect(stream)):
            _add_changes(scan, stream)


def _add_changes(scan: PacketScan, stream: ProbedStream) -> None:
    sections = scan.stats_of(stream.index)
    with scan.source.path.open("rb") as file:
        changes = [format_changes(file, each, scan.header.container, stream.codec_name) for each in sections]
    flat = [change for own in changes for change in own]
    ends = [*(position for _, position, _ in flat[1:]), scan.end_byte]
    ranges = {header: (start, end) for (_, start, header), end in zip(flat, ends, strict=False)}
    if len(ranges) < 2:
        return
    aspects = {
        header: pixel_aspect(aspect)
        for header, byte_range in list(ranges.items())[:MAX_FORMATS]
        if (aspect := stated_aspect(stream, header) or _probed_aspect(scan, stream, byte_range))
    }
    if len(set(aspects.values())) > 1:
        for stats, own in zip(sections, changes, strict=True):
            known = ((time, aspects[header]) for time, _, header in own if header in aspects)
            stats.aspect_changes = [next(run) for _, run in groupby(known, key=lambda change: change[1])]


def _probed_aspect(scan: PacketScan, stream: ProbedStream, byte_range: ByteRange) -> float | None:
    start, end = byte_range
    source = scan.source.within((start, min(end, start + PROBED_BYTES)))
    if scan.header.container in IN_BAND:
        with suppress(UnusableMedia):
            for found in probe_streams(source, PROBED_BYTES):
                if (found.id, found.codec_name) == (stream.id, stream.codec_name) and found.width:
                    return ratio(found.sample_aspect_ratio) or 1.0
    return None
