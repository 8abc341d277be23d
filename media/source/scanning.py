"""Surveying an upload: each file that it joins, from as little of it as will do, and to its true end."""

from collections.abc import Callable
from itertools import islice, pairwise
from pathlib import Path

from media.errors import ReadFailed, UnusableMedia
from media.ffmpeg.reading import READ_FAILED, Input, suspicions
from media.source.aspects import add_aspects
from media.source.formats.format_headers import may_change_aspect
from media.source.late_streams import add_late_streams, described, late_streams
from media.source.packet_scan import Survey
from media.source.parts import part_starts, splits
from media.source.probe import Probe
from media.source.probing import probe, read_packets, require_readable

# Containers with an index, whose end can be read without reading the rest.
INDEXED = ("mov", "matroska", "avi", "asf", "flv", "mxf")
SMALL_FILE = 48 << 20  # cheaper to read whole than to launch ffprobe again
MAX_PARTS = 1000
ZERO_RUN = 1 << 16  # bytes
# A container adds less than this to its last packet: a share of its size, and some bytes.
FRAMING, TRAILER = 1.1, 4096


def survey_parts(path: Path) -> list[Survey]:
    """Most uploads are one part. One that cannot be opened has a survey with no streams."""
    header = _probe(Input(path, ""))
    whole = Input(path, header.container)
    with path.open("rb") as file:
        starts = list(islice(part_starts(file, header.container), MAX_PARTS + 1))
        if len(starts) == 1:
            survey = _survey(whole, header)
            if not (more := splits(file, survey)):
                return [survey]
            starts += more
    if len(starts) > MAX_PARTS:
        raise UnusableMedia(f"This file joins more than {MAX_PARTS:,} recordings, which is the limit.")
    return [_survey_part(whole.within(window)) for window in pairwise([*starts, path.stat().st_size])]


def _probe(source: Input) -> Probe:
    return probe(source, _packet_limit(source))


def _packet_limit(source: Input) -> int:
    return 20_000 if source.size <= SMALL_FILE else 600


def _survey_part(source: Input) -> Survey:
    try:
        return _survey(source, _probe(source))
    except UnusableMedia:
        return Survey(source, Probe())


def _survey(source: Input, header: Probe) -> Survey:
    """Read a small file whole, and of a large one only the two ends, if its container allows."""
    survey = Survey(source, header)
    if header.container == "mov" and any(each.codec_type == "video" for each in header.streams):
        survey.zeros_from = _zeros_from(source.path, survey.end_byte)
    for packet in header.packets:
        survey.add(packet)
    if len(header.packets) >= _packet_limit(source) and not _add_tail(survey):
        survey = _read_through(survey, header)
    survey = _confirmed(survey, lambda: _probe(source))
    if late := late_streams(survey):
        header = described(survey, late)
        survey = _confirmed(_read_through(survey, header), lambda: header)
        add_late_streams(survey, late)
    add_aspects(survey)
    return survey


def _confirmed(survey: Survey, header: Callable[[], Probe]) -> Survey:
    """Doubt about where the packets end is the file's own once two readings end at the same one."""
    for _ in range(2):
        if not (survey.is_suspect or _goes_on(survey)):
            return survey
        require_readable(survey.source)
        earlier, survey = survey, _read_through(survey, header())
        if survey.furthest.pos == earlier.furthest.pos:
            survey.stops_short = _goes_on(survey)
            return survey
    raise ReadFailed(READ_FAILED, survey.log)


def _read_through(earlier: Survey, header: Probe) -> Survey:
    survey = Survey(earlier.source, header, earlier.zeros_from)
    _read(survey)
    return survey


def _read(survey: Survey, start: float | None = None) -> None:
    child = read_packets(survey.source, survey.add, start)
    survey.log += child.log.text()
    survey.is_suspect |= bool(suspicions(child, survey.header.container))


def _add_tail(survey: Survey) -> bool:
    """Whether the file's end could be read, and the two ends together show all that the plan needs."""
    header = survey.header
    if header.container not in INDEXED or not header.format.duration:
        return False
    head, tail = survey.stretches[0], Survey(survey.source, header, survey.zeros_from)
    if not survey.timed <= head.keys() or any(map(may_change_aspect, header.streams)):
        return False
    _read(tail, start=max(0, header.format.duration - 2))
    for stream, trace in tail.stretches[0].items():
        known = head.setdefault(stream, trace)
        known.count += trace.count
        if trace.last >= known.last:
            known.last, known.held = trace.last, trace.held
    survey.log, survey.is_suspect, survey.furthest = tail.log, tail.is_suspect, tail.furthest
    return bool(tail.stretches[0]) and not tail.is_unfinished


def _goes_on(survey: Survey) -> bool:
    """ffprobe stops at a failed read without a word. So unless the end is plain, look for more after it."""
    header, last = survey.header, survey.furthest
    reached = last.pos or 0
    ends = max((trace.end for trace in survey.stretches[-1].values()), default=0)
    is_as_long_as_stated = header.container in INDEXED and 0 < (header.format.duration or 0) < ends + 0.1
    if is_as_long_as_stated or survey.end_byte - reached < FRAMING * last.size + TRAILER:
        return False
    require_readable(survey.source.within((reached, survey.end_byte)))
    again = Survey(survey.source, header)
    for start in (max(0, (last.dts_time or last.pts_time or 0) - 2), None):  # not every file can seek
        if not again.stretches[0]:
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
