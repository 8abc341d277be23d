"""When each stream really starts and ends, from its packets: headers are too often wrong."""

import math
from array import array
from collections import Counter

from media.ffmpeg.inputs import DISCONTINUOUS, Input
from media.source.probe import Packet, Probe, ProbedStream

MAX_GAP = 10.0  # seconds with no packet of any stream; more is a discontinuity, as for FFmpeg
MAX_OVERLAP = 0.5
MAX_PACKET = 600  # seconds; a frame that claims to last longer has a broken duration
RATE_SAMPLE = 20_000  # timestamps kept for finding the frame rate
UNCOMPRESSED = ("pcm_", "rawvideo")  # their silence and black may be all zeros


class PacketStats:
    """What was seen of one stream between two discontinuities."""

    def __init__(self, first: Packet, stream: ProbedStream) -> None:
        # AVI and MPEG-PS date some frames only by when they are decoded, which is this long before they show.
        self.delay = stream.has_b_frames * first.duration_time
        self.start, self.last = math.inf, -math.inf  # when its first and last packets are shown
        self.last_duration = 0.0
        self.times: list[float] = []  # the first few, in decoding order
        self.decode_times: list[float] = []  # when those are decoded
        self.count = 0
        self.first_byte = self.last_byte = first.pos or 0
        self.end_byte: int | None = None  # where the stream's next section starts
        self.starts_on_keyframe = "K" in first.flags
        self.has_keyframe = False
        self.keyframe_bytes, self.keyframe_times = array("q"), array("d")  # of a picture
        self.aspect_changes: list[tuple[float, float]] = []  # its pixels' from each time on, if they change
        self.dts = 0.0  # the latest decoding time
        self.next_time = 0.0
        self.restarts = False  # a keyframe lay before what came ahead of it
        self._is_video = stream.codec_type == "video"

    @property
    def end(self) -> float:
        return self.last + self.last_duration

    def add(self, packet: Packet) -> None:
        stamps = [time for time in (packet.pts_time, packet.dts_time) if time is not None] or [self.next_time]
        time, self.dts = stamps[0], stamps[-1]
        self.next_time = time + (packet.duration_time if 0 < packet.duration_time <= MAX_PACKET else 0)
        self.last_byte = packet.pos or self.last_byte
        is_keyframe = "K" in packet.flags
        self.has_keyframe |= is_keyframe
        if "D" in packet.flags:  # an edit list hides it
            return
        self.count += 1
        self.restarts |= is_keyframe and packet.pts_time is not None and time < self.last - 1
        shown = time + (self.delay if packet.pts_time is None and packet.dts_time is not None else 0.0)
        self.start, self.last = min(self.start, shown), max(self.last, shown)
        # MP4's durations run between decodings, so a pause's may sit on any frame but the final one.
        self.last_duration = self.next_time - time
        if self.count <= RATE_SAMPLE:
            self.times.append(time)
            self.decode_times.append(self.dts)
        if is_keyframe and self._is_video and packet.pos is not None:
            self.keyframe_bytes.append(packet.pos)
            self.keyframe_times.append(shown)


class PacketScan:
    """One file's packets, in sections between discontinuities. Each section has the stats of its streams."""

    def __init__(self, source: Input, header: Probe, zeros_from: int | None = None) -> None:
        """`zeros_from` is where a long run of zeros to the file's end begins."""
        self.source, self.header, self.zeros_from = source, header, zeros_from
        self.log, self.is_suspect = header.log, header.is_suspect
        self.streams = {stream.index: stream for stream in header.streams}
        self.timed = {stream.index for stream in header.streams if stream.codec_type in ("video", "audio")}
        self.sections: list[dict[int, PacketStats]] = [{}]
        self.late: dict[int, Input] = {}  # how to read each stream that starts after FFmpeg's analysis
        self.furthest = Packet(0, pos=source.offset)
        self.is_unfinished = False  # the zeros are a download's that was allotted its room but not finished
        self.stops_short = False  # the demuxer gives up at some damage, though packets lie beyond it
        self._current: dict[int, int] = {}
        self._discontinuous = self.timed if header.container in DISCONTINUOUS else set()

    @property
    def end_byte(self) -> int:
        return self.source.offset + self.header.format.size

    @property
    def packet_counts(self) -> Counter[int]:
        counts: Counter[int] = Counter()
        for section in self.sections:
            counts.update({stream: stats.count for stream, stats in section.items()})
        return counts

    @property
    def length(self) -> float:
        """Roughly, in seconds."""
        shown = ([stats for stats in section.values() if stats.count] for section in self.sections)
        return sum(max(each.end for each in own) - min(each.start for each in own) for own in shown if own)

    def stats_of(self, stream: int) -> list[PacketStats]:
        return [section[stream] for section in self.sections if stream in section]

    def add(self, packet: Packet) -> None:
        stream, position = packet.stream_index, packet.pos or 0
        if position >= (self.furthest.pos or 0):
            self.furthest = packet
        if self.zeros_from is not None and position >= self.zeros_from:
            if stream in self.timed and not self.streams[stream].codec_name.startswith(UNCOMPRESSED):
                self.is_unfinished = True
            if self.is_unfinished:
                return
        place = self._current.get(stream, len(self.sections) - 1)
        if stream in self._discontinuous and self._is_discontinuity(packet, self.sections[place]):
            if not self._joins(packet, self.sections[-1]):
                self.sections.append({})
            place = len(self.sections) - 1
        self._put(stream, packet, place)

    def forget(self, stream: int) -> None:
        self._current.pop(stream, None)
        for section in self.sections:
            section.pop(stream, None)

    def add_afterwards(self, stream: int, packet: Packet) -> None:
        """Of a stream that was read on its own. It follows the others' discontinuities."""
        place = self._current.get(stream, 0)
        while place + 1 < len(self.sections) and (packet.pos or 0) >= min(
            stats.first_byte for stats in self.sections[place + 1].values()
        ):
            place += 1
        if len(self.sections) == 1 or any(
            stats.start - MAX_GAP <= (packet.dts_time or stats.dts) <= stats.end + MAX_GAP
            for stats in self.sections[place].values()
        ):
            self._put(stream, packet, place)

    def _put(self, stream: int, packet: Packet, place: int) -> None:
        section = self.sections[place]
        if stream not in section:
            if stream in self._current:
                self.sections[self._current[stream]][stream].end_byte = packet.pos
            section[stream] = PacketStats(packet, self.streams.get(stream) or ProbedStream(index=stream))
            self._current[stream] = place
        section[stream].add(packet)

    def _is_discontinuity(self, packet: Packet, section: dict[int, PacketStats]) -> bool:
        own = section.get(packet.stream_index)
        if own is None or packet.dts_time is None or packet.pos is None:
            return False
        if own.dts - MAX_OVERLAP <= packet.dts_time <= own.dts + MAX_GAP:
            return False
        latest = max(stats.dts for stream, stats in section.items() if stream in self._discontinuous)
        return not own.dts <= packet.dts_time <= latest + MAX_GAP

    def _joins(self, packet: Packet, section: dict[int, PacketStats]) -> bool:
        """Whether another stream has made the same jump already."""
        return packet.stream_index not in section and any(
            abs(stats.dts - (packet.dts_time or 0)) <= MAX_GAP for stats in section.values()
        )
