"""The plan: every decision about one video, made once. Later steps only read it.

The stream's timeline starts at 0 and is counted in frames of one constant rate. Plans are stored with their
streams, so a new field needs a default, and a renamed one a migration.
"""

import math
from bisect import bisect_right
from collections.abc import Collection
from fractions import Fraction
from itertools import pairwise
from typing import ClassVar, Literal, Self

from msgspec import Struct, structs

AAC_FRAME = 1024  # samples in one packet

Kind = Literal["video", "audio"]


class Rung(Struct, frozen=True):
    """A video rendition."""

    kind: ClassVar[Literal["video"]] = "video"

    name: str
    width: int
    height: int
    step: int = 1  # it shows every step-th frame of the timeline
    passthrough: bool = False  # it is the source's own video, copied
    reorder: int = 2  # how many of its frames decoding may run ahead of display

    @property
    def lines(self) -> int:
        """The number in its name, which ranks it whatever its shape."""
        return int(self.name.removesuffix("p"))


class AudioRendition(Struct, frozen=True):
    """All rungs share it."""

    kind: ClassVar[Literal["audio"]] = "audio"

    name: str
    stream: int
    label: str
    language: str | None
    sample_rate: int
    passthrough: bool = False
    channels: tuple[tuple[str, int], ...] = ()  # the stream of each, where they are tracks of their own
    # What its timestamps tell exactly, so that a seek can find the very sample. None: it is made in order.
    seeks_by: Literal["frame", "sample"] | None = None


Rendition = Rung | AudioRendition


class Colour(Struct, frozen=True):
    """How to read the source's pixels, in the names of FFmpeg's `scale` filter."""

    matrix: str = "bt709"  # or "rgb"
    full_range: bool = False
    transfer: Literal["sdr", "pq", "hlg"] = "sdr"
    gamut: Literal["bt709", "bt2020", "p3"] = "bt709"
    alpha: bool = False

    @property
    def needs_mapping(self) -> bool:
        return self.transfer != "sdr" or self.gamut != "bt709"

    @property
    def output_matrix(self) -> Literal["bt601", "bt709"]:
        """Every player knows both, and converting between them would cost time and precision."""
        return "bt601" if self.matrix == "bt601" and not self.needs_mapping else "bt709"

    @property
    def working_matrix(self) -> Literal["bt601", "bt709", "bt2020"]:
        """The one that it is scaled in. Tone mapping, which comes after, changes it at no cost."""
        return "bt2020" if self.matrix == "bt2020" and self.needs_mapping else self.output_matrix


class SourceVideo(Struct, frozen=True):
    """The source's picture, and what it takes to show it as a desktop player would."""

    stream: int | None  # None: a plain colour, for sound with no cover art
    width: int  # as most of it is stored, less any crop
    height: int
    pixel_aspect: float = 1.0
    orientation: tuple[str, ...] = ()  # filters that rotate and mirror it
    colour: Colour = Colour()
    interlaced: Literal["no", "maybe", "flagged", "tff", "bff"] = "no"
    constant_rate: float = 0.0  # frames a second, once deinterlaced; 0 if it varies or pauses
    still: bool = False
    decoder: str | None = None  # where FFmpeg's first choice will not do
    decode_cost: float = 1.0  # for a pixel, against ordinary H.264
    scaler: Literal["scale", "zscale"] = "scale"  # zscale is quicker, but not in every build
    crop: tuple[int, int, int, int] | None = None  # left, top, right and bottom, unless FFmpeg crops it
    is_cropped: bool = False  # by either
    variable_size: bool = False  # some frames are known to have another size or shape
    codec: str = ""
    has_b_frames: bool = False  # its frames are stored in another order than they are shown
    x264_build: int = 0  # of an old encoder whose faults the decoder must allow for

    @property
    def is_transposed(self) -> bool:
        return any(name.startswith("transpose") for name in self.orientation)


class StreamExtent(Struct, frozen=True):
    """Where one of the source's streams lies within a period."""

    last: float  # on the timeline, the latest packet seen; only from there on may it be padded
    byte_range: tuple[int, int] | None = None  # the bytes to read, if not the whole file
    header_range: tuple[int, int] | None = None  # the container's header, if that range lacks it
    first: float = 0.0  # on the timeline, its earliest packet
    start_offset: float = 0.0  # seconds from the period's start to that range's
    aspect_changes: tuple[tuple[float, float], ...] = ()  # its pixels' from each time on, if they change
    ends_early: bool = False  # `last` is where it stops decoding, though it has later packets


class Period(Struct, frozen=True):
    """A stretch of the source whose timestamps run on without a discontinuity. Most files are one period."""

    frame: int  # where it starts on the timeline; always a boundary
    origin: float  # the source's timestamp there
    extents: dict[int, StreamExtent]  # by stream
    mid_gop: bool = False  # it starts between keyframes


class Chapter(Struct, frozen=True):
    start: float
    end: float
    title: str


class Subtitle(Struct, frozen=True):
    stream: int
    language: str
    label: str


class Plan(Struct, frozen=True):
    container: str  # FFmpeg's demuxer
    video: SourceVideo
    frame_rate: tuple[int, int]
    boundaries: tuple[int, ...]  # the frame that each segment starts at, then the end
    periods: tuple[Period, ...]
    rungs: tuple[Rung, ...]  # largest first
    audio: tuple[AudioRendition, ...] = ()  # the default first
    specifiers: dict[int, str] = {}  # FFmpeg's, by stream, since its numbers differ between byte ranges
    subtitles: tuple[Subtitle, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    warnings: tuple[str, ...] = ()
    source_info: dict[str, str] = {}
    damaged: tuple[Kind, ...] = ()  # what is known not to decode cleanly

    @property
    def renditions(self) -> tuple[Rendition, ...]:
        return (*self.rungs, *self.audio)

    @property
    def rate(self) -> Fraction:
        return Fraction(*self.frame_rate)

    @property
    def frames(self) -> int:
        return self.boundaries[-1]

    @property
    def duration(self) -> float:
        return self.seconds(self.frames)

    @property
    def width(self) -> int:
        return self.rungs[0].width

    @property
    def height(self) -> int:
        return self.rungs[0].height

    @property
    def segment_count(self) -> int:
        return len(self.boundaries) - 1

    @property
    def target_duration(self) -> int:
        """No segment's length rounds to more, though those of sound are up to a packet longer."""
        longest = max(end - start for start, end in pairwise(self.boundaries))
        return max(1, round(self.seconds(longest) + 0.05))

    @property
    def work(self) -> float:
        """The expected cost of encoding, roughly in seconds of one core."""
        return sum(self.costs().values())

    def costs(self) -> dict[str, float]:
        """Each rendition's share of `work`."""
        costs = {track.name: self.duration * (0.0005 if track.passthrough else 0.008) for track in self.audio}
        costs |= {rung.name: self.duration * 0.002 for rung in self.rungs if rung.passthrough}
        encoded = [rung for rung in self.rungs if not rung.passthrough]
        for rung in encoded:
            # Small pictures have more detail in each pixel, which the constant stands for.
            pixels = (rung.width * rung.height + 40_000) * self.frames / rung.step
            is_mapped = rung is encoded[0] and self.video.colour.needs_mapping
            costs[rung.name] = pixels * (8.5e-9 + 5e-9 * is_mapped)
        if encoded and not self.video.still:  # the smallest is seldom made alone, so it bears the decoding
            pixels = self.video.width * self.video.height * self.frames
            costs[encoded[-1].name] += pixels * self.video.decode_cost * 2.5e-9
        return costs

    def seconds(self, frame: int) -> float:
        return frame * self.frame_rate[1] / self.frame_rate[0]

    def segment_at(self, frame: float) -> int:
        return bisect_right(self.boundaries, frame) - 1

    def period_of(self, segment: int) -> Period:
        return self.periods[
            bisect_right(self.periods, self.boundaries[segment], key=lambda each: each.frame) - 1
        ]

    def period_end(self, period: Period) -> int:
        return next((each.frame for each in self.periods if each.frame > period.frame), self.frames)

    def has_passthrough(self, kind: Kind) -> bool:
        return any(each.passthrough and each.kind == kind for each in self.renditions)

    def first_packet(self, rendition: Rendition, segment: int) -> int:
        """How many of a rendition's packets come before a segment; `segment_count` gives them all."""
        frame = self.boundaries[segment]
        if isinstance(rendition, Rung):
            return -(-frame // rendition.step)
        # Packet 0 only primes the decoder: it lies before the timeline's start.
        return frame and 1 + math.ceil(frame / self.rate * rendition.sample_rate / AAC_FRAME)

    def segment_seconds(self, rendition: Rendition, segment: int) -> float:
        if isinstance(rendition, Rung):
            return self.seconds(self.boundaries[segment + 1] - self.boundaries[segment])
        packets = self.first_packet(rendition, segment + 1) - max(1, self.first_packet(rendition, segment))
        return packets * AAC_FRAME / rendition.sample_rate

    def only(self, names: Collection[str]) -> Self:
        return self.without([each.name for each in self.renditions if each.name not in names])

    def without(self, names: Collection[str]) -> Self:
        return structs.replace(
            self,
            rungs=tuple(rung for rung in self.rungs if rung.name not in names),
            audio=tuple(track for track in self.audio if track.name not in names),
        )
