"""HLS playlists (RFC 8216), written from the plan and the stored segments' measurements."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from media.plan import Plan, Rendition, Rung
from media.segments import INIT, Segment, segment_file
from media.x264 import BUFFER_SECONDS, peak_bit_rate

INDEX, I_FRAMES = "index.m3u8", "iframes.m3u8"  # In each rendition's folder.
FINISHED = "#EXT-X-PLAYLIST-TYPE:VOD"
# Viewers of a growing playlist start at its beginning, not its live edge.
GROWING = "#EXT-X-PLAYLIST-TYPE:EVENT\n#EXT-X-START:TIME-OFFSET=0,PRECISE=YES"

# Native players start on the first variant listed. Apple advises one of about this many bits a second.
OPENING_BANDWIDTH = 2_500_000
SOUND_CEILING = 256_000  # Above what is encoded, and what is copied.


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
    i_frame_bandwidths: tuple[int, int] | None = None  # Peak and average, if it has a playlist of I-frames.


class CaptionTrack(Struct, frozen=True):
    language: str
    label: str
    uri: str


def measure(plan: Plan, segments: Iterable[Segment]) -> tuple[Variant, ...]:
    """A variant for each of the plan's renditions that has a segment, in the plan's order."""
    stored = defaultdict(list)
    for segment in sorted(segments, key=lambda segment: segment.number):
        stored[segment.rendition].append(segment)
    variants = []
    for rendition in plan.renditions:
        if not (own := stored[rendition.name]):
            continue
        peak, average = _bandwidths(plan, own)
        is_whole, frames = len(own) == plan.segment_count, _i_frames(own)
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
                bandwidth=peak if is_whole else max(peak, _ceiling(plan, rendition)),
                average_bandwidth=average,
                size=sum(segment.size for segment in own),
                i_frame_bandwidths=_bandwidths(plan, frames) if frames else None,
            )
        )
    return tuple(variants)


def _bandwidths(plan: Plan, segments: Sequence[Segment]) -> tuple[int, int]:
    average = math.ceil(8 * sum(each.size for each in segments) / sum(each.duration for each in segments))
    return max(average, _peak(segments, plan.target_duration)), average


def _ceiling(plan: Plan, rendition: Rendition) -> int:
    """What segments still to come may reach. Those so far are no guide: a video may open on a black frame."""
    if not isinstance(rendition, Rung):
        return SOUND_CEILING
    sustained = peak_bit_rate(rendition.width * rendition.height, plan.rate / rendition.step)
    return math.ceil(sustained * (1 + BUFFER_SECONDS / plan.target_duration))


def _i_frames(segments: Sequence[Segment]) -> list[Segment]:
    """Each cut short after its keyframe. None of them, unless that place is known in all."""
    is_known = all(segment.keyframe_end for segment in segments)
    return [replace(segment, size=segment.keyframe_end) for segment in segments] if is_known else []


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
    variants: Sequence[Variant], root: str = "", captions: Sequence[CaptionTrack] = (), playlist: str = INDEX
) -> str:
    """`root` leads to the renditions' folders, in each of which it names `playlist`."""
    rungs = [variant for variant in variants if variant.kind == "video"]
    sounds = [variant for variant in variants if variant.kind == "audio"]
    lines = ["#EXT-X-INDEPENDENT-SEGMENTS"]
    for sound, name in zip(sounds, _names(sound.label for sound in sounds), strict=True):
        language = _quoted(sound.language or "und")  # Apple requires one, and this is "undetermined".
        lines.append(
            f'#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="audio",NAME={name},LANGUAGE={language},'
            f'DEFAULT={"YES" if sound is sounds[0] else "NO"},AUTOSELECT=YES,CHANNELS="2",'
            f'URI="{root}{sound.name}/{playlist}"'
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
            f"{root}{rung.name}/{playlist}",
        ]
    for rung in rungs:
        if rung.i_frame_bandwidths and playlist == INDEX:  # They are stored with the finished playlists.
            peak, average = rung.i_frame_bandwidths
            lines.append(
                f"#EXT-X-I-FRAME-STREAM-INF:BANDWIDTH={peak},AVERAGE-BANDWIDTH={average},"
                f'CODECS="{rung.codecs}",RESOLUTION={rung.width}x{rung.height},'
                f'URI="{root}{rung.name}/{I_FRAMES}"'
            )
    return _playlist(lines)


def finished_playlists(plan: Plan, segments: Sequence[Segment]) -> dict[str, str]:
    """One rendition's, by name. Apple's players scrub and fast-forward through the one of I-frames."""
    playlists = {INDEX: media_playlist(plan, segments, growing=False)}
    if frames := _i_frames(segments):
        lines = [*_media_header(plan, FINISHED), "#EXT-X-I-FRAMES-ONLY"]
        for frame in frames:
            lines += [_duration(frame), f"#EXT-X-BYTERANGE:{frame.size}@0", segment_file(frame.number)]
        playlists[I_FRAMES] = _playlist([*lines, "#EXT-X-ENDLIST"])
    return playlists


def media_playlist(plan: Plan, segments: Iterable[Segment], *, growing: bool) -> str:
    lines = _media_header(plan, GROWING if growing else FINISHED)
    for segment in sorted(segments, key=lambda segment: segment.number):
        lines += [_duration(segment), segment_file(segment.number)]
    return _playlist(lines if growing else [*lines, "#EXT-X-ENDLIST"])


def as_grown(finished: str) -> str:
    """A finished playlist as the last state of its growing one, whose head must never change."""
    return finished.replace(FINISHED, GROWING, 1)


def _media_header(plan: Plan, kind: str) -> list[str]:
    target = f"#EXT-X-TARGETDURATION:{plan.target_duration}"
    return [target, kind, "#EXT-X-INDEPENDENT-SEGMENTS", f'#EXT-X-MAP:URI="{INIT}"']


def _duration(segment: Segment) -> str:
    return f"#EXTINF:{segment.duration:.6f},"


def as_hls_segment(vtt: str) -> str:
    """WebVTT that says its times are the stream's own. A browser's `<track>` passes over that line."""
    signature, _, cues = vtt.partition("\n")
    return f"{signature}\nX-TIMESTAMP-MAP=MPEGTS:0,LOCAL:00:00:00.000\n{cues}"


def caption_playlist(duration: float, uri: str) -> str:
    """A whole WebVTT file as one segment."""
    return _playlist(
        [
            f"#EXT-X-TARGETDURATION:{math.ceil(duration)}",
            FINISHED,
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
