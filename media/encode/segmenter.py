"""Splitting one rendition's packets into segments, and checking that each holds what the plan gives it."""

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, repeat
from pathlib import Path

from msgspec import Struct

from media.errors import EncodeFailed, writing
from media.ffmpeg.audio_filters import first_sample
from media.ffmpeg.commands import EncodeRun
from media.ffmpeg.filters import END_TOLERANCE
from media.package import fmp4
from media.package.flv import FlvPacket
from media.package.fmp4 import Sample
from media.package.segments import FinishedSegment, Segment, segment_file
from media.plan import AAC_FRAME, AudioRendition, Plan, Rendition, Rung, StreamExtent

SILENCE = bytes.fromhex("211004608c1c")  # one frame of stereo AAC-LC
MAX_DRIFT = 0.75  # of a packet: how far sound may stray from its timestamps before it is put back
DRIFT_PACKETS = 48  # packets that must all have strayed the same way

Packets = Iterable[FlvPacket]


class SeekOvershot(EncodeFailed):
    """The frames began after the one that was wanted, as they may after a seek."""


class MissingPackets(EncodeFailed):
    """The packets ended before the plan does."""

    def __init__(self, what: str, seconds: float) -> None:
        super().__init__(f"The {what} came out short at {seconds:.1f} s.")
        self.seconds = seconds


class Fragment(Struct, frozen=True):
    """What goes into one segment."""

    number: int
    start: int  # in the track's ticks
    samples: list[Sample]
    configuration: bytes


def fragments_of(plan: Plan, run: EncodeRun, rendition: Rendition, packets: Packets) -> Iterator[Fragment]:
    if isinstance(rendition, Rung):
        return _split_video(plan, rendition, run.segments, packets)
    return _split_audio(plan, rendition, run, packets)


def _split_video(plan: Plan, rung: Rung, segments: range, packets: Packets) -> Iterator[Fragment]:
    rate = float(plan.rate)
    ticks, delay = fmp4.video_clock(plan)[1], fmp4.reorder_delay(plan, rung)
    first = plan.first_packet(rung, segments.start) * rung.step
    numbered = ((round(packet.time * rate), packet) for packet in packets)
    opening = next(((frame, packet) for frame, packet in numbered if frame >= first), None)
    if opening is None or opening[0] != first:
        raise SeekOvershot(f"The picture could not be decoded at {plan.seconds(first):.1f} s.")
    numbered_from_first = chain([opening], numbered)

    for number in segments:
        start, end = plan.boundaries[number : number + 2]
        wanted = list(range(plan.first_packet(rung, number) * rung.step, end, rung.step))
        held = list(islice(numbered_from_first, len(wanted)))
        if len(held) < len(wanted):
            raise MissingPackets(f"{rung.name} rendition", plan.seconds(wanted[len(held)]))
        if sorted(frame for frame, _ in held) != wanted or not held[0][1].keyframe:
            raise EncodeFailed(f"The {rung.name} rendition lacks frames at {plan.seconds(start):.1f} s.")
        # A rung that skips the frame at a boundary shows its next one that much early, so all align.
        decoded = [start, *wanted[1:], end]
        shown = [start, *(frame for frame, _ in held[1:])]
        samples = [
            Sample(packet.data, (until - at) * ticks, (frame - at) * ticks + delay, packet.keyframe)
            for (_, packet), frame, (at, until) in zip(held, shown, pairwise(decoded), strict=True)
        ]
        if any(sample.delay < 0 for sample in samples):
            raise EncodeFailed(f"The {rung.name} rendition's frames are further out of order than planned.")
        yield Fragment(number, start * ticks, samples, opening[1].configuration)


def _split_audio(plan: Plan, track: AudioRendition, run: EncodeRun, packets: Packets) -> Iterator[Fragment]:
    """Unless it has sought, a run is placed from its period's start, and so as every other such run was."""
    lead_in, extent = run.lead_in(plan, track), run.period.extents.get(track.stream, StreamExtent(0))
    wanted = slot = plan.first_packet(track, run.segments.start)
    if lead_in is None:
        slot = plan.first_packet(track, plan.segment_at(run.period.frame))
    else:  # An encoder's first packet lies one before its first sample.
        sample = first_sample(run.period, track, lead_in) - (0 if track.passthrough else AAC_FRAME // 2)
        packets = _starting_by(sample / track.sample_rate, extent, packets)
    gapless = islice(_gapless(track, slot, extent, packets), wanted - slot, None)
    for number in run.segments:
        start, end = plan.first_packet(track, number), plan.first_packet(track, number + 1)
        samples = [Sample(data, AAC_FRAME) for data in islice(gapless, end - start)]
        yield Fragment(number, start * AAC_FRAME, samples, fmp4.AAC_CONFIGURATIONS[track.sample_rate])


def _starting_by(time: float, extent: StreamExtent, packets: Packets) -> Packets:
    rest = iter(packets)
    opening = next(rest, None)
    if opening is None and time > extent.last:  # The track has ended.
        return ()
    if opening is None or opening.time > time:
        raise SeekOvershot(f"The sound could not be decoded at {time:.1f} s.")
    return chain([opening], rest)


def _gapless(
    track: AudioRendition, slot: int, extent: StreamExtent, packets: Packets
) -> Iterator[bytes | memoryview]:
    """A packet for each slot from this one on, by its timestamp. Silence fills gaps and both ends."""
    per_second, begun = track.sample_rate / AAC_FRAME, False
    # Packets that lie halfway between slots must round the same way wherever a run starts.
    phase = math.remainder(extent.first * per_second, 1) if track.seeks_by else 0
    for window in _windows(packets, DRIFT_PACKETS):
        packet = window[0]
        late = 1 + packet.time * per_second - slot - (0 if begun else phase)
        if begun and abs(late) > MAX_DRIFT:  # timestamps jitter, so only a drift that lasts is put right
            drifts = [1 + each.time * per_second - slot - n for n, each in enumerate(window)]
            late = max(0, min(drifts)) + min(0, max(drifts))
        if abs(late) > (MAX_DRIFT if begun else 0.5):
            if late < 0:
                continue
            yield from repeat(SILENCE, round(late))
            slot += round(late)
        yield packet.data
        slot, begun = slot + 1, True
    if slot / per_second < extent.last - END_TOLERANCE:
        raise MissingPackets("sound", slot / per_second)
    yield from repeat(SILENCE)


def _windows(packets: Packets, size: int) -> Iterator[list[FlvPacket]]:
    """Each packet with those after it, which are fewer at the end."""
    window: list[FlvPacket] = []
    for packet in packets:
        if len(window := [*window[1 - size :], packet]) == size:
            yield window
    yield from (window[start:] for start in range(len(window) == size, len(window)))


def write_segment(plan: Plan, rendition: Rendition, fragment: Fragment, folder: Path) -> FinishedSegment:
    pieces = fmp4.media_segment(fragment.number, fragment.start, fragment.samples)
    path = folder / f"{rendition.name}-{segment_file(fragment.number)}"
    with writing("a segment"), path.open("wb", buffering=1 << 20) as file:
        file.writelines(pieces)
    seconds = plan.segment_seconds(rendition, fragment.number)
    codecs = fmp4.codecs(rendition, fragment.configuration)
    size, later = sum(map(len, pieces)), sum(len(sample.data) for sample in fragment.samples[1:])
    keyframe_end = size - later if isinstance(rendition, Rung) else 0
    segment = Segment(rendition.name, fragment.number, seconds, size, codecs, keyframe_end)
    return FinishedSegment(segment, path)
