"""Cutting one rendition's packets into segments, and checking that each holds what the plan gives it."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise, repeat
from pathlib import Path

from msgspec import Struct

from media.errors import EncodeFailed
from media.ffmpeg.filters import LOST_ENDING
from media.package import fmp4
from media.package.flv import Coded
from media.package.fmp4 import Sample
from media.package.segments import INIT, Closed, Segment, segment_file, writing
from media.plan import AAC_FRAME, Plan, Rendition, Rung, Sound, Take

SILENCE = bytes.fromhex("211004608c1c")  # one frame of stereo AAC-LC
AAC_CONFIGURATIONS = {48000: b"\x11\x90", 44100: b"\x12\x10"}  # stereo AAC-LC
SLIP = 0.75  # of a packet: how far sound may stray from its timestamps before it is put back
PATIENCE = 48  # packets that must all have strayed the same way


class Overshot(EncodeFailed):
    """The frames began after the one that was wanted, as they may after a seek."""


class RanOut(EncodeFailed):
    """The packets ended before the plan does."""

    def __init__(self, what: str, seconds: float) -> None:
        super().__init__(f"The {what} came out short at {seconds:.1f} s.")
        self.seconds = seconds


class Cut(Struct, frozen=True):
    number: int
    start: int  # in the track's ticks
    seconds: float
    samples: list[Sample]
    configuration: bytes


def cut_picture(plan: Plan, rung: Rung, segments: range, packets: Iterable[Coded]) -> Iterator[Cut]:
    rate = float(plan.rate)
    ticks, delay = fmp4.video_clock(plan)[1], fmp4.reorder_delay(plan, rung)
    first = plan.first_packet(rung, segments.start) * rung.step
    numbered = ((round(packet.time * rate), packet) for packet in packets)
    opening = next(((frame, packet) for frame, packet in numbered if frame >= first), None)
    if opening is None or opening[0] != first:
        raise Overshot(f"The picture could not be decoded at {plan.seconds(first):.1f} s.")
    numbered_from_first = chain([opening], numbered)

    for number in segments:
        start, end = plan.cuts[number : number + 2]
        wanted = list(range(plan.first_packet(rung, number) * rung.step, end, rung.step))
        held = list(islice(numbered_from_first, len(wanted)))
        if len(held) < len(wanted):
            raise RanOut(f"{rung.name} rendition", plan.seconds(wanted[len(held)]))
        if sorted(frame for frame, _ in held) != wanted or not held[0][1].keyframe:
            raise EncodeFailed(f"The {rung.name} rendition lacks frames at {plan.seconds(start):.1f} s.")
        # A rung that skips the frame at a cut shows its next one that much early, so all rungs cut alike.
        decoded = [start, *wanted[1:], end]
        shown = [start, *(frame for frame, _ in held[1:])]
        samples = [
            Sample(packet.data, (until - at) * ticks, (frame - at) * ticks + delay, packet.keyframe)
            for (_, packet), frame, (at, until) in zip(held, shown, pairwise(decoded), strict=True)
        ]
        if any(sample.delay < 0 for sample in samples):
            raise EncodeFailed(f"The {rung.name} rendition's frames are further out of order than planned.")
        yield Cut(number, start * ticks, plan.seconds(end - start), samples, opening[1].configuration)


def cut_sound(
    plan: Plan, sound: Sound, take: Take, segments: range, packets: Iterable[Coded]
) -> Iterator[Cut]:
    slots = range(plan.first_packet(sound, segments.start), plan.first_packet(sound, segments.stop))
    extent = take.extents.get(sound.stream)
    steady = _steady_sound(sound, slots, extent.last if extent else 0.0, packets)
    for number in segments:
        start, end = plan.first_packet(sound, number), plan.first_packet(sound, number + 1)
        samples = [Sample(data, AAC_FRAME) for data in islice(steady, end - start)]
        seconds = (end - max(start, 1)) * AAC_FRAME / sound.sample_rate
        yield Cut(number, start * AAC_FRAME, seconds, samples, AAC_CONFIGURATIONS[sound.sample_rate])


def _steady_sound(
    sound: Sound, slots: range, ends: float, packets: Iterable[Coded]
) -> Iterator[bytes | memoryview]:
    """A packet for each slot, placed by its timestamp, with silence before, after and in any gap."""
    per_second = sound.sample_rate / AAC_FRAME
    slot, begun = slots.start, False
    for window in _windows(packets, PATIENCE):
        packet = window[0]
        late = 1 + packet.time * per_second - slot
        if begun and abs(late) > SLIP:  # timestamps jitter, so only a slip that lasts is put right
            slips = [1 + each.time * per_second - slot - n for n, each in enumerate(window)]
            late = max(0, min(slips)) + min(0, max(slips))
        if abs(late) > (SLIP if begun else 0.5):
            if late < 0:
                continue
            yield from repeat(SILENCE, round(late))
            slot += round(late)
        yield packet.data
        slot, begun = slot + 1, True
    if slot / per_second < ends - LOST_ENDING:
        raise RanOut("sound", slot / per_second)
    yield from repeat(SILENCE)


def _windows(packets: Iterable[Coded], size: int) -> Iterator[list[Coded]]:
    """Each packet with those after it, which are fewer at the end."""
    window: list[Coded] = []
    for packet in packets:
        if len(window := [*window[1 - size :], packet]) == size:
            yield window
    yield from (window[start:] for start in range(len(window) == size, len(window)))


def write_cut(plan: Plan, rendition: Rendition, cut: Cut, scratch: Path) -> Closed:
    pieces = fmp4.media_segment(cut.number, cut.start, cut.samples)
    contents = {segment_file(cut.number): pieces}
    if cut.number == 0:
        contents = {INIT: [fmp4.init_segment(plan, rendition, cut.configuration)], **contents}
    files = {}
    with writing("a segment"):
        for name, content in contents.items():
            path = files[f"{rendition.name}/{name}"] = scratch / f"{rendition.name}-{name}"
            with path.open("wb", buffering=1 << 20) as file:
                file.writelines(content)
    codecs = fmp4.codecs(rendition, cut.configuration)
    size, later = sum(map(len, pieces)), sum(len(sample.data) for sample in cut.samples[1:])
    keyframe_end = size - later if isinstance(rendition, Rung) else 0
    return Closed(Segment(rendition.name, cut.number, cut.seconds, size, codecs, keyframe_end), files)
