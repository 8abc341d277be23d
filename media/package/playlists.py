"""HLS playlists (RFC 8216), written from the plan and the stored segments' measurements."""

import math
from collections.abc import Iterable, Sequence

from msgspec import Struct

from media.package.segments import INIT, Segment, segment_file
from media.package.variants import Variant, i_frames
from media.plan import Plan, Rendition

INDEX, I_FRAMES = "index.m3u8", "iframes.m3u8"  # In each rendition's folder.
VOD = "#EXT-X-PLAYLIST-TYPE:VOD"

# Native players start on the first variant listed. Apple advises one of about this many bits a second.
OPENING_BANDWIDTH = 2_500_000


class CaptionLink(Struct, frozen=True):
    language: str
    label: str
    url: str


def master_playlist(variants: Sequence[Variant], root: str = "", captions: Sequence[CaptionLink] = ()) -> str:
    """`root` leads to the renditions' folders."""
    rungs = [variant for variant in variants if variant.kind == "video"]
    audio = [variant for variant in variants if variant.kind == "audio"]
    lines = ["#EXT-X-INDEPENDENT-SEGMENTS"]
    for track, name in zip(audio, _names(track.label for track in audio), strict=True):
        language = _quoted(track.language or "und")  # Apple requires one, and this is "undetermined".
        lines.append(
            f'#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="audio",NAME={name},LANGUAGE={language},'
            f'DEFAULT={"YES" if track is audio[0] else "NO"},AUTOSELECT=YES,CHANNELS="2",'
            f'URI="{root}{track.name}/{INDEX}"'
        )
    for each, name in zip(captions, _names(each.label for each in captions), strict=True):
        lines.append(
            f'#EXT-X-MEDIA:TYPE=SUBTITLES,GROUP-ID="captions",NAME={name},LANGUAGE={_quoted(each.language)},'
            f"DEFAULT=NO,AUTOSELECT=YES,URI={_quoted(each.url)}"
        )
    groups = (',AUDIO="audio"' if audio else "") + (',SUBTITLES="captions"' if captions else "")
    audio_peak = max((track.bandwidth for track in audio), default=0)
    audio_average = max((track.average_bandwidth for track in audio), default=0)
    opening = [rung for rung in rungs if rung.average_bandwidth <= OPENING_BANDWIDTH][:1] or rungs[-1:]
    for rung in opening + [rung for rung in rungs if rung not in opening]:
        codecs = ",".join(dict.fromkeys(variant.codecs for variant in (rung, *audio)))
        lines += [
            f"#EXT-X-STREAM-INF:BANDWIDTH={rung.bandwidth + audio_peak},"
            f'AVERAGE-BANDWIDTH={rung.average_bandwidth + audio_average},CODECS="{codecs}",'
            f"RESOLUTION={rung.width}x{rung.height},FRAME-RATE={rung.frame_rate:.3f},"
            f"CLOSED-CAPTIONS=NONE{groups}",
            f"{root}{rung.name}/{INDEX}",
        ]
    for rung in rungs:
        if rung.i_frame_bandwidths:
            peak, average = rung.i_frame_bandwidths
            lines.append(
                f"#EXT-X-I-FRAME-STREAM-INF:BANDWIDTH={peak},AVERAGE-BANDWIDTH={average},"
                f'CODECS="{rung.codecs}",RESOLUTION={rung.width}x{rung.height},'
                f'URI="{root}{rung.name}/{I_FRAMES}"'
            )
    return _playlist(lines)


def finished_playlists(plan: Plan, rendition: Rendition, segments: Sequence[Segment]) -> dict[str, str]:
    """One rendition's, by name. Apple's players scrub and fast-forward through the one of I-frames."""
    playlists = {INDEX: media_playlist(plan, rendition)}
    if frames := i_frames(segments):
        lines = [*_media_header(plan), "#EXT-X-I-FRAMES-ONLY"]
        for frame in frames:
            lines += [_extinf(frame.duration), f"#EXT-X-BYTERANGE:{frame.size}@0", segment_file(frame.number)]
        playlists[I_FRAMES] = _playlist([*lines, "#EXT-X-ENDLIST"])
    return playlists


def media_playlist(plan: Plan, rendition: Rendition) -> str:
    """The plan fixes all of it, so it is the same before its first segment is made as after its last."""
    lines = _media_header(plan)
    for number in range(plan.segment_count):
        lines += [_extinf(plan.segment_seconds(rendition, number)), segment_file(number)]
    return _playlist([*lines, "#EXT-X-ENDLIST"])


def _media_header(plan: Plan) -> list[str]:
    target = f"#EXT-X-TARGETDURATION:{plan.target_duration}"
    return [target, VOD, "#EXT-X-INDEPENDENT-SEGMENTS", f'#EXT-X-MAP:URI="{INIT}"']


def _extinf(seconds: float) -> str:
    return f"#EXTINF:{seconds:.6f},"


def as_hls_segment(vtt: str) -> str:
    """WebVTT that says its times are the stream's own. A browser's `<track>` passes over that line."""
    signature, _, cues = vtt.partition("\n")
    return f"{signature}\nX-TIMESTAMP-MAP=MPEGTS:0,LOCAL:00:00:00.000\n{cues}"


def caption_playlist(duration: float, uri: str) -> str:
    """A whole WebVTT file as one segment."""
    target = f"#EXT-X-TARGETDURATION:{math.ceil(duration)}"
    return _playlist([target, VOD, _extinf(duration), uri, "#EXT-X-ENDLIST"])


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
