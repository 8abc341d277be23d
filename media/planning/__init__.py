"""Making the plan, from as little of the file as will do."""

import hashlib
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import msgspec
from msgspec.structs import replace

from media.errors import MediaError
from media.ffmpeg.capabilities import ffmpeg_version
from media.ffmpeg.commands import encoder_settings
from media.plan import AudioRendition, Chapter, Period, Plan, SourceVideo
from media.plan.ladder import build_ladder
from media.plan.passthrough import with_passthrough, without_passthrough
from media.plan.timeline import MAX_HOURS, MIN_RATE, never_pauses, pulldown_rate, source_rate, timeline_rate
from media.planning.audio_seeking import audio_seeks_by
from media.planning.passthrough_checks import allows_audio_passthrough, allows_video_passthrough, frame_index
from media.planning.periods import Part, join_parts, matching_parts
from media.source.ffprobe import probe_header
from media.source.formats.crop import read_crop
from media.source.formats.h264 import faulty_x264_build
from media.source.probe import Probe, ratio
from media.source.scanning import scan_parts
from media.source.source_info import describe
from media.source.tracks import Tracks, choose_subtitles, choose_tracks, name_track
from media.source.video import BLANK_VIDEO, cropped, read_video

MAX_CHAPTERS = 1000
ESTIMATE_TIMEOUT = 10


def make_plan(source: Path, rungs: Sequence[int]) -> Plan:
    """Decide everything that headers and timestamps can tell, or raise `UnusableMedia`."""
    scans = scan_parts(source)
    parts = matching_parts(scans)
    header, tracks = parts[0].scan.header, parts[0].tracks
    video = _with_x264_build(_cropped(_source_video(header, tracks), source, header), source, header)
    video, rate = _with_rate(video, parts)
    periods, frames, losses = join_parts(parts, scans, rate)
    duration = float(frames / rate)
    is_plain = len(scans) == 1 and not losses  # Nothing is copied from any other file.
    plan = Plan(
        container=header.container,
        video=video,
        frame_rate=(rate.numerator, rate.denominator),
        boundaries=(0, frames),
        periods=periods,
        rungs=build_ladder(video, rungs, rate),
        audio=tuple(_audio_renditions(header, tracks, may_copy=is_plain)),
        specifiers=parts[0].specifiers,
        subtitles=choose_subtitles(header.streams),
        chapters=_chapters(header, periods[0].origin, duration),
        warnings=(*losses, *tracks.warnings),
        source_info=describe(header, tracks, video, rate, duration, source.stat().st_size),
        damaged=("video", "audio") if any(each.is_unfinished for each in scans) else (),
    )
    if (stream := tracks.video) and is_plain and allows_video_passthrough(plan, header, stream):
        index = frame_index(plan, stream, source)
        if index and (copied := with_passthrough(plan, stream.index, index)):
            return copied
    return without_passthrough(plan)


def fingerprint(plan: Plan) -> str:
    """Stored segments may be continued only while this stays the same."""
    made_with = (plan, ffmpeg_version(), encoder_settings(plan))
    return hashlib.sha256(msgspec.json.encode(made_with)).hexdigest()


def estimate_work(source: str, rungs: Sequence[int]) -> float | None:
    """A guess at `Plan.work` from the header alone of a path or an http(s) URL, if it allows one."""
    try:
        header = probe_header(source, ESTIMATE_TIMEOUT)
        if not header or not 0 < (duration := header.format.duration or 0) <= MAX_HOURS * 3600:
            return None
        tracks = choose_tracks(header, {stream.index: stream.nb_frames or 2 for stream in header.streams})
        video = _source_video(header, tracks)
    except MediaError:
        return None
    stated = (ratio(tracks.video.avg_frame_rate) or 30) if tracks.video else None
    rate = timeline_rate((), stated and _with_fields(video, stated))
    plan = Plan(
        container=header.container,
        video=video,
        frame_rate=(rate.numerator, rate.denominator),
        boundaries=(0, max(1, round(duration * rate))),
        periods=(Period(0, 0.0, {}),),
        rungs=build_ladder(video, rungs, rate),
        audio=tuple(_audio_renditions(header, tracks)),
    )
    if tracks.video and allows_video_passthrough(plan, header, tracks.video):
        top = replace(plan.rungs[0], passthrough=True)
        plan = replace(plan, rungs=(top, *plan.rungs[1:]))
    return plan.work


def _source_video(header: Probe, tracks: Tracks) -> SourceVideo:
    shown = tracks.video or tracks.cover
    if shown is None:
        return BLANK_VIDEO
    return read_video(shown, header.program_version.configuration, still=tracks.video is None)


def _cropped(video: SourceVideo, source: Path, header: Probe) -> SourceVideo:
    streams = [stream for stream in header.streams if stream.codec_type == "video"]
    for ordinal, stream in enumerate(streams):
        if stream.index == video.stream and not video.is_cropped:
            with source.open("rb") as file:
                if crop := read_crop(file, header.container, stream, ordinal):
                    return cropped(video, crop)
    return video


def _with_x264_build(video: SourceVideo, source: Path, header: Probe) -> SourceVideo:
    first = next((packet for packet in header.packets if packet.stream_index == video.stream), None)
    if video.codec != "h264" or not first:
        return video
    with source.open("rb") as file:
        return replace(video, x264_build=faulty_x264_build(file, first.pos or 0))


def _with_rate(video: SourceVideo, parts: Sequence[Part]) -> tuple[SourceVideo, Fraction]:
    """The picture with its own rate, if it keeps one, and the timeline's rate."""
    streams = [(part.scan, stream) for part in parts if (stream := part.tracks.video)]
    if not streams:
        return video, Fraction(MIN_RATE)
    sections = ((stats, stream) for scan, stream in streams for stats in scan.stats_of(stream.index))
    longest, stream = max(sections, key=lambda pair: pair[0].count)
    times, stated = longest.times, ratio(stream.avg_frame_rate)
    own = source_rate(times, stated)
    if own is None and (own := pulldown_rate(longest.decode_times)):
        # Its frames are whole, whatever the first one is flagged as.
        video = replace(video, interlaced="no" if video.interlaced == "no" else "maybe")
    shown = own and _with_fields(video, own)
    if own and shown and never_pauses(times, stated, own):
        video = replace(video, constant_rate=shown)
    return video, timeline_rate(times, shown)


def _with_fields(video: SourceVideo, rate: float) -> float:
    """Each field of interlaced video becomes a frame. Some cameras' packets are single fields already."""
    return 2 * rate if video.interlaced not in ("no", "maybe") and rate < 31 else rate


def _audio_renditions(header: Probe, tracks: Tracks, *, may_copy: bool = True) -> Iterator[AudioRendition]:
    for number, (stream, group) in enumerate(zip(tracks.audio, tracks.channel_groups, strict=True)):
        channels = tuple((name, each.index) for name, each in group.items() if name)
        fallback = f"Audio {number + 1}" if len(tracks.audio) > 1 else "Audio"
        # A channel's title, such as "Left", is not the whole track's.
        named = replace(stream, tags={"language": stream.tag("language")}) if channels else stream
        language, label = name_track(named, fallback)
        sample_rate = 44100 if stream.sample_rate == 44100 else 48000
        copied = may_copy and allows_audio_passthrough(header, stream)
        seeks_by = None if channels or stream.sample_rate != sample_rate else audio_seeks_by(header, stream)
        yield AudioRendition(
            f"audio{number}", stream.index, label, language, sample_rate, copied, channels, seeks_by
        )


def _chapters(header: Probe, origin: float, duration: float) -> tuple[Chapter, ...]:
    chapters = sorted(header.chapters, key=lambda chapter: chapter.start_time)[:MAX_CHAPTERS]
    starts = [min(duration, max(0.0, chapter.start_time - origin)) for chapter in chapters]
    titles = (chapter.tag("title") or f"Chapter {number}" for number, chapter in enumerate(chapters, 1))
    placed = map(Chapter, starts, [*starts[1:], duration], titles)
    return tuple(each for each in placed if each.end > each.start)
