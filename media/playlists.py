"""HLS playlists (RFC 8216), written from the plan and the stored segments' measurements."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from media.plan import Plan, Rung
from media.segments import INIT, Segment, segment_file

# Native players start on the first variant listed. Apple advises one of about this many bits a second.
OPENING_BANDWIDTH = 2_500_000


class Variant(Struct, frozen=True, kw_only=True):
    """One rendition as measured. Its bandwidths, in bits a second, are its own: a rung's leave out sound."""

    name: str
    kind: Literal["video", "audio"]
    label: str
    language: str | None = None
    width: int = 0
    height: int = 0
    frame_rate: float = 0.0
    codecs: str
    bandwidth: int
    average_bandwidth: int
    size: int


class CaptionTrack(Struct, frozen=True):
    language: str
    label: str
    uri: str


def measure(plan: Plan, segments: Iterable[Segment]) -> tuple[Variant, ...]:
    """A variant for each of the plan's renditions that has a segment, in the plan's order."""
    stored = defaultdict(list)
    for segment in sorted(segments, key=lambda segment: segment.number):
        stored[segment.rendition].append(segment)
    target = plan.target_duration
    variants = []
    for rendition in plan.renditions:
        if not (own := stored[rendition.name]):
            continue
        size = sum(segment.size for segment in own)
        average = math.ceil(8 * size / sum(segment.duration for segment in own))
        variants.append(
            Variant(
                name=rendition.name,
                kind=rendition.kind,
                label=rendition.name if isinstance(rendition, Rung) else rendition.label,
                language=None if isinstance(rendition, Rung) else rendition.language,
                width=rendition.width if isinstance(rendition, Rung) else 0,
                height=rendition.height if isinstance(rendition, Rung) else 0,
                frame_rate=float(plan.rate / rendition.step) if isinstance(rendition, Rung) else 0.0,
                codecs=own[0].codecs,
                bandwidth=max(average, _peak(own, target)),
                average_bandwidth=average,
                size=size,
            )
        )
    return tuple(variants)


def _peak(segments: Sequence[Segment], target: int) -> int:
    """The RFC's peak: the highest bit rate of any run that lasts 0.5 to 1.5 target durations."""
    peak = 0.0
    for first in range(len(segments)):
        size, seconds = 0, 0.0
        for number in range(first, len(segments)):
            size += segments[number].size
            seconds += segments[number].duration
            if seconds > 1.5 * target:
                break
            if seconds >= 0.5 * target:
                peak = max(peak, 8 * size / seconds)
    return math.ceil(peak)


def master_playlist(
    variants: Sequence[Variant], uri: Callable[[Variant], str], captions: Sequence[CaptionTrack] = ()
) -> str:
    rungs = [variant for variant in variants if variant.kind == "video"]
    sounds = [variant for variant in variants if variant.kind == "audio"]
    lines = ["#EXT-X-INDEPENDENT-SEGMENTS"]
    for sound, name in zip(sounds, _names(sound.label for sound in sounds), strict=True):
        language = f"LANGUAGE={_quoted(sound.language)}," if sound.language else ""
        lines.append(
            f'#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="audio",NAME={name},{language}'
            f'DEFAULT={"YES" if sound is sounds[0] else "NO"},AUTOSELECT=YES,CHANNELS="2",'
            f"URI={_quoted(uri(sound))}"
        )
    for track, name in zip(captions, _names(track.label for track in captions), strict=True):
        lines.append(
            f'#EXT-X-MEDIA:TYPE=SUBTITLES,GROUP-ID="captions",NAME={name},LANGUAGE={_quoted(track.language)},'
            f"DEFAULT=NO,AUTOSELECT=YES,URI={_quoted(track.uri)}"
        )
    groups = (',AUDIO="audio"' if sounds else "") + (',SUBTITLES="captions"' if captions else "")
    sound_peak = max((sound.bandwidth for sound in sounds), default=0)
    sound_average = max((sound.average_bandwidth for sound in sounds), default=0)
    opening = [rung for rung in rungs if rung.average_bandwidth <= OPENING_BANDWIDTH][:1] or rungs[-1:]
    for rung in opening + [rung for rung in rungs if rung not in opening]:
        codecs = ",".join(dict.fromkeys(variant.codecs for variant in (rung, *sounds)))
        lines += [
            f"#EXT-X-STREAM-INF:BANDWIDTH={rung.bandwidth + sound_peak},"
            f'AVERAGE-BANDWIDTH={rung.average_bandwidth + sound_average},CODECS="{codecs}",'
            f"RESOLUTION={rung.width}x{rung.height},FRAME-RATE={rung.frame_rate:.3f},"
            f"CLOSED-CAPTIONS=NONE{groups}",
            uri(rung),
        ]
    return _playlist(lines)


def media_playlist(plan: Plan, segments: Iterable[Segment], *, growing: bool) -> str:
    """One rendition's playlist. Viewers of a growing one start at its beginning, not its live edge."""
    lines = [
        f"#EXT-X-TARGETDURATION:{plan.target_duration}",
        f"#EXT-X-PLAYLIST-TYPE:{'EVENT' if growing else 'VOD'}",
        *(["#EXT-X-START:TIME-OFFSET=0,PRECISE=YES"] if growing else []),
        "#EXT-X-INDEPENDENT-SEGMENTS",
        f'#EXT-X-MAP:URI="{INIT}"',
    ]
    for segment in sorted(segments, key=lambda segment: segment.number):
        lines += [f"#EXTINF:{segment.duration:.6f},", segment_file(segment.number)]
    return _playlist(lines if growing else [*lines, "#EXT-X-ENDLIST"])


def caption_playlist(duration: float, uri: str) -> str:
    """A whole WebVTT file as one segment."""
    return _playlist(
        [
            f"#EXT-X-TARGETDURATION:{math.ceil(duration)}",
            "#EXT-X-PLAYLIST-TYPE:VOD",
            f"#EXTINF:{duration:.6f},",
            uri,
            "#EXT-X-ENDLIST",
        ]
    )


def _playlist(lines: Iterable[str]) -> str:
    return "\n".join(["#EXTM3U", "#EXT-X-VERSION:6", *lines, ""])


def _quoted(text: str) -> str:
    """A quoted string has no escapes, so what would end it, or name a variable, is replaced."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return '"' + printable.replace('"', "'").replace("{$", "{ $") + '"'


def _names(labels: Iterable[str]) -> list[str]:
    """Quoted names, made distinct as those of one group must be."""
    names: list[str] = []
    for label in labels:
        name, number = _quoted(label), 1
        while name in names:
            number += 1
            name = _quoted(f"{label} {number}")
        names.append(name)
    return names
