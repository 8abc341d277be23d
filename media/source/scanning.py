"""Scanning an upload: each file that it joins, from as little of it as will do, and to its true end."""

from collections.abc import Callable
from itertools import islice, pairwise
from pathlib import Path

from media.errors import ReadFailed, UnusableMedia
from media.ffmpeg.inputs import Input
from media.ffmpeg.read_check import READ_FAILED, suspect_reads
from media.source.aspect_changes import add_aspect_changes
from media.source.ffprobe import probe, read_packets, require_readable
from media.source.formats.format_headers import may_change_aspect
from media.source.joined_files import headerless_starts, part_starts
from media.source.late_streams import add_late_streams, header_with, late_streams
from media.source.packet_scan import PacketScan
from media.source.probe import Probe

# Containers with an index, whose end can be read without reading the rest.
INDEXED = ("mov", "matroska", "avi", "asf", "flv", "mxf")
SMALL_FILE = 48 << 20  # cheaper to read whole than to launch ffprobe again
MAX_PARTS = 1000
ZERO_RUN = 1 << 16  # bytes
# A container adds less than this to its last packet: a share of its size, and some bytes.
FRAMING, TRAILER = 1.1, 4096


def scan_parts(path: Path) -> list[PacketScan]:
    """Most uploads are one part. One that cannot be opened has a scan with no streams."""
    header = _probe(Input(path, ""))
    whole = Input(path, header.container)
    with path.open("rb") as file:
        starts = list(islice(part_starts(file, header.container), MAX_PARTS + 1))
        if len(starts) == 1:
            scan = _scan(whole, header)
            if not (more := headerless_starts(file, scan)):
                return [scan]
            starts += more
    if len(starts) > MAX_PARTS:
        raise UnusableMedia(f"This file joins more than {MAX_PARTS:,} recordings, which is the limit.")
    return [_scan_part(whole.within(byte_range)) for byte_range in pairwise([*starts, path.stat().st_size])]


def _probe(source: Input) -> Probe:
    return probe(source, _packet_limit(source))


def _packet_limit(source: Input) -> int:
    return 20_000 if source.size <= SMALL_FILE else 600


def _scan_part(source: Input) -> PacketScan:
    try:
        return _scan(source, _probe(source))
    except UnusableMedia:
        return PacketScan(source, Probe())


def _scan(source: Input, header: Probe) -> PacketScan:
    """Read a small file whole, and of a large one only the two ends, if its container allows."""
    scan = PacketScan(source, header)
    if header.container == "mov" and any(each.codec_type == "video" for each in header.streams):
        scan.zeros_from = _zeros_from(source.path, scan.end_byte)
    for packet in header.packets:
        scan.add(packet)
    if len(header.packets) >= _packet_limit(source) and not _add_tail(scan):
        scan = _read_through(scan, header)
    scan = _confirmed(scan, lambda: _probe(source))
    if late := late_streams(scan):
        header = header_with(scan, late)
        scan = _confirmed(_read_through(scan, header), lambda: header)
        add_late_streams(scan, late)
    add_aspect_changes(scan)
    return scan


def _confirmed(scan: PacketScan, header: Callable[[], Probe]) -> PacketScan:
    """Doubt about where the packets end is the file's own once two readings end at the same one."""
    for _ in range(2):
        if not (scan.is_suspect or _goes_on(scan)):
            return scan
        require_readable(scan.source)
        earlier, scan = scan, _read_through(scan, header())
        if scan.furthest.pos == earlier.furthest.pos:
            scan.stops_short = _goes_on(scan)
            return scan
    raise ReadFailed(READ_FAILED, scan.log)


def _read_through(earlier: PacketScan, header: Probe) -> PacketScan:
    scan = PacketScan(earlier.source, header, earlier.zeros_from)
    _read(scan)
    return scan


def _read(scan: PacketScan, start: float | None = None) -> None:
    child = read_packets(scan.source, scan.add, start)
    scan.log += child.log.text()
    scan.is_suspect |= bool(suspect_reads(child, scan.header.container))


def _add_tail(scan: PacketScan) -> bool:
    """Whether the file's end could be read, and the two ends together show all that the plan needs."""
    header = scan.header
    if header.container not in INDEXED or not header.format.duration:
        return False
    head, tail = scan.sections[0], PacketScan(scan.source, header, scan.zeros_from)
    if not scan.timed <= head.keys() or any(map(may_change_aspect, header.streams)):
        return False
    _read(tail, start=max(0, header.format.duration - 2))
    for stream, stats in tail.sections[0].items():
        known = head.setdefault(stream, stats)
        known.count += stats.count
        if stats.last >= known.last:
            known.last, known.last_duration = stats.last, stats.last_duration
    scan.log, scan.is_suspect, scan.furthest = tail.log, tail.is_suspect, tail.furthest
    return bool(tail.sections[0]) and not tail.is_unfinished


def _goes_on(scan: PacketScan) -> bool:
    """ffprobe stops at a failed read without a word. So unless the end is plain, look for more after it."""
    header, last = scan.header, scan.furthest
    reached = last.pos or 0
    ends = max((stats.end for stats in scan.sections[-1].values()), default=0)
    is_as_long_as_stated = header.container in INDEXED and 0 < (header.format.duration or 0) < ends + 0.1
    if is_as_long_as_stated or scan.end_byte - reached < FRAMING * last.size + TRAILER:
        return False
    require_readable(scan.source.within((reached, scan.end_byte)))
    again = PacketScan(scan.source, header)
    for start in (max(0, (last.dts_time or last.pts_time or 0) - 2), None):  # not every file can seek
        if not again.sections[0]:
            _read(again, start)
    return (again.furthest.pos or 0) > reached


def _zeros_from(path: Path, size: int) -> int | None:
    """Where a long run of zeros to the end of a file, or of its first `size` bytes, begins."""
    with path.open("rb") as file:
        end = size
        while end > 0:
            start = file.seek(max(0, end - ZERO_RUN))
            if data := file.read(end - start).rstrip(b"\0"):
                return start + len(data) if end < size else None
            end = start
    return None
