"""When each stream really starts and ends, from its packets: headers are too often wrong."""

import math
from array import array
from collections import Counter

from media.ffmpeg.reading import Input
from media.source.probe import Packet, Probe, Stream

# Containers that may be joined end to end or captured from a broadcast, so that their clocks jump.
JUMPY = ("mpegts", "mpeg")
# Containers that can be read from the middle, and that need not list their streams at the start.
STREAMED = (*JUMPY, "flv")
MAX_GAP = 10.0  # seconds with no packet of any stream; more is a jump, as it is for FFmpeg
MAX_OVERLAP = 0.5
MAX_PACKET = 600  # seconds; a frame that claims to last longer has a broken duration
RATE_SAMPLE = 20_000  # timestamps kept for finding the frame rate
UNCOMPRESSED = ("pcm_", "rawvideo")  # their silence and black may be all zeros


class Trace:
    """What was seen of one stream between two jumps."""

    def __init__(self, first: Packet, stream: Stream) -> None:
        # AVI and MPEG-PS date some frames only by when they are decoded, which is this long before they show.
        self.delay = stream.has_b_frames * first.duration_time
        self.start, self.last = math.inf, -math.inf  # when its first and last packets are shown
        self.held = 0.0  # how long the last one lasts
        self.times: list[float] = []  # the first few, in decoding order
        self.clocks: list[float] = []  # when those are decoded
        self.count = 0
        self.first_byte = self.last_byte = first.pos or 0
        self.end_byte: int | None = None  # where the stream's next stretch starts
        self.starts_on_keyframe = "K" in first.flags
        self.has_keyframe = False
        self.keyframe_bytes, self.keyframe_times = array("q"), array("d")  # of a picture
        self.aspects: list[tuple[float, float]] = []  # its pixels' from each time on, if they change
        self.clock = 0.0  # the latest decoding time
        self.next_time = 0.0
        self.starts_over = False  # a keyframe lay before what came ahead of it
        self._is_picture = stream.codec_type == "video"

    @property
    def end(self) -> float:
        return self.last + self.held

    def add(self, packet: Packet) -> None:
        stamps = [time for time in (packet.pts_time, packet.dts_time) if time is not None] or [self.next_time]
        time, self.clock = stamps[0], stamps[-1]
        self.next_time = time + (packet.duration_time if 0 < packet.duration_time <= MAX_PACKET else 0)
        self.last_byte = packet.pos or self.last_byte
        is_keyframe = "K" in packet.flags
        self.has_keyframe |= is_keyframe
        if "D" in packet.flags:  # an edit list hides it
            return
        self.count += 1
        self.starts_over |= is_keyframe and packet.pts_time is not None and time < self.last - 1
        shown = time + (self.delay if packet.pts_time is None and packet.dts_time is not None else 0.0)
        self.start, self.last = min(self.start, shown), max(self.last, shown)
        # MP4's durations run between decodings, so a pause's may sit on any frame but the final one.
        self.held = self.next_time - time
        if self.count <= RATE_SAMPLE:
            self.times.append(time)
            self.clocks.append(self.clock)
        if is_keyframe and self._is_picture and packet.pos is not None:
            self.keyframe_bytes.append(packet.pos)
            self.keyframe_times.append(shown)


class Survey:
    """One file's packets, gathered into stretches that map each stream to its trace."""

    def __init__(self, source: Input, header: Probe, zeros_from: int | None = None) -> None:
        """`zeros_from` is where a long run of zeros to the file's end begins."""
        self.source, self.header, self.zeros_from = source, header, zeros_from
        self.log, self.is_suspect = header.log, header.is_suspect
        self.streams = {stream.index: stream for stream in header.streams}
        self.timed = {stream.index for stream in header.streams if stream.codec_type in ("video", "audio")}
        self.stretches: list[dict[int, Trace]] = [{}]
        self.late: dict[int, Input] = {}  # how to read each stream that starts after FFmpeg's analysis
        self.furthest = Packet(0, pos=source.offset)
        self.is_unfinished = False  # the zeros are a download's that was allotted its room but not finished
        self.stops_short = False  # the demuxer gives up at some damage, though packets lie beyond it
        self._current: dict[int, int] = {}
        self._may_jump = self.timed if header.container in JUMPY else set()

    @property
    def end_byte(self) -> int:
        return self.source.offset + self.header.format.size

    @property
    def packet_counts(self) -> Counter[int]:
        counts: Counter[int] = Counter()
        for stretch in self.stretches:
            counts.update({stream: trace.count for stream, trace in stretch.items()})
        return counts

    @property
    def length(self) -> float:
        """Roughly, in seconds."""
        spans = [
            [(each.start, each.end) for each in stretch.values() if each.count] for stretch in self.stretches
        ]
        return sum(max(end for _, end in own) - min(own)[0] for own in spans if own)

    def traces(self, stream: int) -> list[Trace]:
        return [stretch[stream] for stretch in self.stretches if stream in stretch]

    def add(self, packet: Packet) -> None:
        stream, position = packet.stream_index, packet.pos or 0
        if position >= (self.furthest.pos or 0):
            self.furthest = packet
        if self.zeros_from is not None and position >= self.zeros_from:
            self.is_unfinished |= stream in self.timed and not self.streams[stream].codec_name.startswith(
                UNCOMPRESSED
            )
            if self.is_unfinished:
                return
        place = self._current.get(stream, len(self.stretches) - 1)
        if stream in self._may_jump and self._jumps(packet, self.stretches[place]):
            if not self._joins(packet, self.stretches[-1]):
                self.stretches.append({})
            place = len(self.stretches) - 1
        self._put(packet, place)

    def add_afterwards(self, packet: Packet) -> None:
        """Of a stream that was read on its own. It follows the jumps that the others made."""
        place = self._current.get(packet.stream_index, 0)
        while place + 1 < len(self.stretches) and (packet.pos or 0) >= min(
            trace.first_byte for trace in self.stretches[place + 1].values()
        ):
            place += 1
        if len(self.stretches) == 1 or any(
            trace.start - MAX_GAP <= (packet.dts_time or trace.clock) <= trace.end + MAX_GAP
            for trace in self.stretches[place].values()
        ):
            self._put(packet, place)

    def _put(self, packet: Packet, place: int) -> None:
        stream, stretch = packet.stream_index, self.stretches[place]
        if stream not in stretch:
            if stream in self._current:
                self.stretches[self._current[stream]][stream].end_byte = packet.pos
            stretch[stream] = Trace(packet, self.streams.get(stream) or Stream(index=stream))
            self._current[stream] = place
        stretch[stream].add(packet)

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
