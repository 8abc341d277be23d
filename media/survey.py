"""When each stream really starts and ends, from its packets: headers are too often wrong."""

import math
from collections import Counter
from pathlib import Path

from media.probe import Packet, Probe, probe, read_packets

# Containers that may be joined end to end or captured from a broadcast, so that their clocks jump.
JUMPY = ("mpegts", "mpeg")
# Containers with an index, whose end can be read without reading the rest.
INDEXED = ("mov", "matroska", "avi", "asf", "flv", "mxf")
SMALL_FILE = 48 << 20  # cheaper to read whole than to launch ffprobe again
MAX_GAP = 10.0  # seconds with no packet of any stream; more is a jump, as it is for FFmpeg
MAX_OVERLAP = 0.5
MAX_PACKET = 600  # seconds; a frame that claims to last longer has a broken duration
BLOCK = 1 << 16
RATE_SAMPLE = 20_000  # timestamps kept for finding the frame rate


class Trace:
    """What was seen of one stream between two jumps."""

    def __init__(self, first: Packet, reorder: int) -> None:
        # AVI and MPEG-PS date some frames only by when they are decoded, which is this long before they show.
        self.delay = reorder * first.duration_time
        self.start, self.last = math.inf, -math.inf  # when its first and last packets are shown
        self.held = 0.0  # how long the last one lasts
        self.times: list[float] = []  # the first few, in decoding order
        self.count = 0
        self.first_byte = self.last_byte = first.pos or 0
        self.end_byte: int | None = None  # where the stream's next stretch starts
        self.starts_on_keyframe = "K" in first.flags
        self.has_keyframe = False
        self.clock = 0.0  # the latest decoding time
        self.next_time = 0.0
        self.starts_over = False  # a keyframe lay before what came ahead of it, as in two joined files

    @property
    def end(self) -> float:
        return self.last + self.held

    def add(self, packet: Packet) -> None:
        stamps = [time for time in (packet.pts_time, packet.dts_time) if time is not None] or [self.next_time]
        time, self.clock = stamps[0], stamps[-1]
        self.next_time = time + (packet.duration_time if 0 < packet.duration_time <= MAX_PACKET else 0)
        self.last_byte = packet.pos or self.last_byte
        self.has_keyframe |= "K" in packet.flags
        if "D" in packet.flags:  # an edit list hides it
            return
        self.count += 1
        self.starts_over |= "K" in packet.flags and packet.pts_time is not None and time < self.last - 1
        delay = self.delay if packet.pts_time is None and packet.dts_time is not None else 0.0
        self.start, self.last = min(self.start, time + delay), max(self.last, time + delay)
        # MP4's durations run between decodings, so a pause's may sit on any frame but the final one.
        self.held = self.next_time - time
        if self.count <= RATE_SAMPLE:
            self.times.append(time)


class Survey:
    """A file's packets, gathered into stretches that map each stream to its trace."""

    def __init__(self, header: Probe, blank_from: int | None) -> None:
        self.header, self.log, self.blank_from = header, header.log, blank_from
        self.stretches: list[dict[int, Trace]] = [{}]
        self._current: dict[int, int] = {}
        self._reorder = {stream.index: stream.has_b_frames for stream in header.streams}
        self.timed = {stream.index for stream in header.streams if stream.codec_type in ("video", "audio")}
        self._may_jump = self.timed if header.container in JUMPY else set()

    @property
    def packet_counts(self) -> Counter[int]:
        counts: Counter[int] = Counter()
        for stretch in self.stretches:
            counts.update({stream: trace.count for stream, trace in stretch.items()})
        return counts

    def add(self, packet: Packet) -> None:
        if self.blank_from is not None and (packet.pos or 0) >= self.blank_from:
            return
        stream = packet.stream_index
        place = self._current.get(stream, len(self.stretches) - 1)
        if stream in self._may_jump and self._jumps(packet, self.stretches[place]):
            self.stretches[place][stream].end_byte = packet.pos
            if not self._joins(packet, self.stretches[-1]):
                self.stretches.append({})
            place = len(self.stretches) - 1
        self._current[stream] = place
        if stream not in self.stretches[place]:
            self.stretches[place][stream] = Trace(packet, self._reorder.get(stream, 0))
        self.stretches[place][stream].add(packet)

    def _jumps(self, packet: Packet, stretch: dict[int, Trace]) -> bool:
        own = stretch.get(packet.stream_index)
        if own is None or packet.dts_time is None or packet.pos is None:
            return False
        if own.clock - MAX_OVERLAP <= packet.dts_time <= own.clock + MAX_GAP:
            return False
        latest = max(trace.clock for stream, trace in stretch.items() if stream in self._may_jump)
        return not own.clock <= packet.dts_time <= latest + MAX_GAP

    def _joins(self, packet: Packet, stretch: dict[int, Trace]) -> bool:
        """Whether another stream has made the same jump already."""
        return packet.stream_index not in stretch and any(
            abs(trace.clock - (packet.dts_time or 0)) <= MAX_GAP for trace in stretch.values()
        )


def survey_file(source: Path) -> Survey:
    """Read a small file whole, and of a large one only the two ends, if its container allows."""
    limit = 20_000 if source.is_file() and source.stat().st_size <= SMALL_FILE else 600
    header = probe(source, limit)
    indexed_video = header.container == "mov" and any(each.codec_type == "video" for each in header.streams)
    survey = Survey(header, _blank_from(source) if indexed_video else None)
    for packet in header.packets:
        survey.add(packet)
    if len(header.packets) < limit or _add_tail(source, survey):
        return survey
    survey = Survey(header, survey.blank_from)
    survey.log += read_packets(source, survey.add)
    return survey


def _add_tail(source: Path, survey: Survey) -> bool:
    """Whether the file's end could be read, and the two ends together show every stream."""
    header = survey.header
    if header.container not in INDEXED or not header.format.duration:
        return False
    begun = all(stream in survey.stretches[0] for stream in survey.timed)
    head, tail = survey.stretches[0], Survey(header, survey.blank_from)
    survey.log += read_packets(source, tail.add, start=max(0, header.format.duration - 2))
    for stream, trace in tail.stretches[0].items():
        known = head.setdefault(stream, trace)
        known.count += trace.count
        if trace.last >= known.last:
            known.last, known.held = trace.last, trace.held
    return bool(tail.stretches[0]) and begun


def _blank_from(source: Path) -> int | None:
    """Where a long run of zeros to the file's end begins: a download that was allotted but not finished."""
    with source.open("rb") as file:
        size = end = file.seek(0, 2)
        while end > 0:
            start = file.seek(max(0, end - BLOCK))
            if data := file.read(end - start).rstrip(b"\0"):
                return start + len(data) if end < size else None
            end = start
    return None
