"""The plan: every decision about one video, made once. Later steps only read it.

The stream's timeline starts at 0 and is counted in frames of one steady rate. Plans are stored with their
streams, so a new field needs a default, and a renamed one a migration.
"""

import math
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
    copied: bool = False
    reorder: int = 2  # how many of its frames decoding may run ahead of display
    leads: bool = False  # it is made ahead of the larger rungs while somebody watches

    @property
    def lines(self) -> int:
        """The number in its name, which ranks it whatever its shape."""
        return int(self.name.removesuffix("p"))


class Sound(Struct, frozen=True):
    """An audio rendition, which all rungs share."""

    kind: ClassVar[Literal["audio"]] = "audio"

    name: str
    stream: int
    label: str
    language: str | None
    sample_rate: int
    copied: bool = False
    channels: tuple[tuple[str, int], ...] = ()  # the stream of each, where they are tracks of their own


Rendition = Rung | Sound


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


class Picture(Struct, frozen=True):
    """The source's picture, and what it takes to show it as a desktop player would."""

    stream: int | None  # None: a plain colour, for sound with no cover art
    width: int  # as most of it is stored, less any crop
    height: int
    pixel_aspect: float = 1.0
    turns: tuple[str, ...] = ()  # filters that rotate and mirror it
    colour: Colour = Colour()
    interlaced: Literal["no", "maybe", "flagged", "tff", "bff"] = "no"
    steady_rate: float = 0.0  # frames a second, once deinterlaced; 0 if it varies or pauses
    still: bool = False
    decoder: str | None = None  # where FFmpeg's first choice will not do
    decode_cost: float = 1.0  # for a pixel, against ordinary H.264
    scaler: Literal["scale", "zscale"] = "scale"  # zscale is quicker, but not in every build
    crop: tuple[int, int, int, int] | None = (
        None  # left, top, right and bottom, unless FFmpeg crops it itself
    )
    is_cropped: bool = False  # by either
    varies: bool = False  # some frames are known to have another size or shape
    codec: str = ""
    reorders: bool = False  # its frames are stored in another order than they are shown

    @property
    def sideways(self) -> bool:
        return any(turn.startswith("transpose") for turn in self.turns)


class Extent(Struct, frozen=True):
    """Where one of the source's streams lies within a take."""

    last: float  # on the timeline, the latest packet seen; only from there on may it be padded
    window: tuple[int, int] | None = None  # the bytes to read, if not the whole file
    preamble: tuple[int, int] | None = None  # the container's header, if the window lacks it
    first: float = 0.0  # on the timeline, its earliest packet
    opens: float = 0.0  # seconds from the take's start to the window's
    aspects: tuple[tuple[float, float], ...] = ()  # its pixels' from each time on, if they change
    ends_early: bool = False  # `last` is where it stops decoding, though it has later packets


class Take(Struct, frozen=True):
    """A stretch of the source whose timestamps run on without a jump. Most files are one take."""

    frame: int  # where it starts on the timeline; always a cut
    origin: float  # the source's timestamp there
    extents: dict[int, Extent]  # by stream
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
    picture: Picture
    frame_rate: tuple[int, int]
    cuts: tuple[int, ...]  # the frame that each segment starts at, then the end
    takes: tuple[Take, ...]
    rungs: tuple[Rung, ...]  # largest first
    sounds: tuple[Sound, ...] = ()  # the default first
    stream_ids: dict[int, str] = {}  # FFmpeg's specifiers, since a stream's number differs between windows
    subtitles: tuple[Subtitle, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    warnings: tuple[str, ...] = ()
    facts: dict[str, str] = {}
    damaged: tuple[Kind, ...] = ()  # what is known not to decode cleanly

    @property
    def renditions(self) -> tuple[Rendition, ...]:
        return (*self.rungs, *self.sounds)

    @property
    def rate(self) -> Fraction:
        return Fraction(*self.frame_rate)

    @property
    def duration(self) -> float:
        return self.seconds(self.cuts[-1])

    @property
    def width(self) -> int:
        return self.rungs[0].width

    @property
    def height(self) -> int:
        return self.rungs[0].height

    @property
    def segment_count(self) -> int:
        return len(self.cuts) - 1

    @property
    def target_duration(self) -> int:
        """No segment's length rounds to more, though those of sound are up to a packet longer."""
        longest = max(end - start for start, end in pairwise(self.cuts))
        return max(1, round(self.seconds(longest) + 0.05))

    @property
    def work(self) -> float:
        """The expected cost of encoding, roughly in seconds of one core."""
        return sum(self.costs().values())

    def costs(self) -> dict[str, float]:
        """Each rendition's share of `work`."""
        frames = self.cuts[-1]
        costs = {sound.name: self.duration * (0.0005 if sound.copied else 0.008) for sound in self.sounds}
        costs |= {rung.name: self.duration * 0.002 for rung in self.rungs if rung.copied}
        encoded = [rung for rung in self.rungs if not rung.copied]
        for rung in encoded:
            # Small pictures have more detail in each pixel, which the constant stands for.
            pixels = (rung.width * rung.height + 40_000) * frames / rung.step
            is_mapped = rung is encoded[0] and self.picture.colour.needs_mapping
            costs[rung.name] = pixels * (8.5e-9 + 5e-9 * is_mapped)
        if encoded and not self.picture.still:  # the smallest is never behind, so it stands for the decoding
            pixels = self.picture.width * self.picture.height * frames
            costs[encoded[-1].name] += pixels * self.picture.decode_cost * 2.5e-9
        return costs

    def seconds(self, frame: int) -> float:
        return frame * self.frame_rate[1] / self.frame_rate[0]

    def take_end(self, take: Take) -> int:
        return next((later.frame for later in self.takes if later.frame > take.frame), self.cuts[-1])

    def copies(self, kind: Kind) -> bool:
        return any(each.copied and each.kind == kind for each in self.renditions)

    def first_packet(self, rendition: Rendition, segment: int) -> int:
        """How many of a rendition's packets come before a segment; `segment_count` gives them all."""
        cut = self.cuts[segment]
        if isinstance(rendition, Rung):
            return -(-cut // rendition.step)
        # Packet 0 only primes the decoder: it lies before the timeline's start.
        return cut and 1 + math.ceil(cut / self.rate * rendition.sample_rate / AAC_FRAME)

    def without(self, names: Collection[str]) -> Self:
        return structs.replace(
            self,
            rungs=tuple(rung for rung in self.rungs if rung.name not in names),
            sounds=tuple(sound for sound in self.sounds if sound.name not in names),
        )
