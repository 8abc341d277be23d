"""Making the plan, from as little of the file as will do."""

import hashlib
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

import msgspec
from msgspec.structs import replace

from media.errors import MediaError
from media.ffmpeg.capabilities import ffmpeg_version
from media.ffmpeg.commands import encoder_settings
from media.plan import Chapter, Picture, Plan, Rung, Sound, Take
from media.plan.ladder import build_ladder
from media.plan.passthrough import copy_picture, may_copy_picture, may_copy_sound
from media.plan.preview import choose_leads, preview_speed
from media.plan.timeline import (
    MAX_HOURS,
    MIN_RATE,
    choose_cuts,
    never_pauses,
    pulldown_rate,
    source_rate,
    timeline_rate,
)
from media.source.crop import read_crop
from media.source.joining import Part, join_parts, matching_parts
from media.source.picture import PLAIN, cropped, read_picture
from media.source.probe import Probe, ratio
from media.source.probing import probe_header
from media.source.scanning import survey_parts
from media.source.source_info import describe
from media.source.tracks import Tracks, choose_subtitles, choose_tracks, name_track

MAX_CHAPTERS = 1000
ESTIMATE_TIMEOUT = 10


def make_plan(source: Path, rungs: Sequence[int]) -> Plan:
    """Decide everything that headers and timestamps can tell, or raise `UnusableMedia`."""
    surveys = survey_parts(source)
    parts = matching_parts(surveys)
    header, tracks = parts[0].survey.header, parts[0].tracks
    picture, rate = _rated(_cropped(_picture(header, tracks), source, header), parts)
    takes, frames, losses = join_parts(parts, surveys, rate)
    duration = float(frames / rate)
    is_plain = len(surveys) == 1 and not losses  # Nothing is copied from any other file.
    plan = Plan(
        container=header.container,
        picture=picture,
        frame_rate=(rate.numerator, rate.denominator),
        cuts=(0, frames),
        takes=takes,
        rungs=ladder_for(picture, rungs, rate),
        sounds=_sounds(header, tracks, may_copy=is_plain),
        stream_ids=parts[0].specifiers,
        subtitles=choose_subtitles(header.streams),
        chapters=_chapters(header, takes[0].origin, duration),
        warnings=(*losses, *tracks.warnings),
        facts=describe(header, tracks, picture, rate, duration, source.stat().st_size),
        damaged=("video", "audio") if any(each.is_unfinished for each in surveys) else (),
    )
    if tracks.video and is_plain and may_copy_picture(plan, header, tracks.video):
        return copy_picture(plan, tracks.video, source) or paced(plan)
    return paced(plan)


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
        picture = _picture(header, tracks)
    except MediaError:
        return None
    stated = (ratio(tracks.video.avg_frame_rate) or 30) if tracks.video else None
    rate = timeline_rate((), stated and _with_fields(picture, stated))
    plan = Plan(
        container=header.container,
        picture=picture,
        frame_rate=(rate.numerator, rate.denominator),
        cuts=(0, max(1, round(duration * rate))),
        takes=(Take(0, 0.0, {}),),
        rungs=ladder_for(picture, rungs, rate),
        sounds=_sounds(header, tracks),
    )
    if tracks.video and may_copy_picture(plan, header, tracks.video):
        top = replace(plan.rungs[0], copied=True)
        plan = replace(plan, rungs=(top, *plan.rungs[1:]))
    return plan.work


def paced(plan: Plan) -> Plan:
    """With every rung encoded, in an order and in segments that let a viewer start at once."""
    plan = choose_leads(plan)
    cuts = choose_cuts(plan.takes, plan.cuts[-1], plan.rate, plan.rungs[-1].step, preview_speed(plan))
    return replace(plan, cuts=cuts)


def _picture(header: Probe, tracks: Tracks) -> Picture:
    shown = tracks.video or tracks.cover
    if shown is None:
        return PLAIN
    return read_picture(shown, header.program_version.configuration, still=tracks.video is None)


def _cropped(picture: Picture, source: Path, header: Probe) -> Picture:
    videos = [stream for stream in header.streams if stream.codec_type == "video"]
    for ordinal, stream in enumerate(videos):
        if stream.index == picture.stream and not picture.is_cropped:
            with source.open("rb") as file:
                if crop := read_crop(file, header.container, stream, ordinal):
                    return cropped(picture, crop)
    return picture


def _rated(picture: Picture, parts: Sequence[Part]) -> tuple[Picture, Fraction]:
    """The picture with its own rate, if it keeps one, and the timeline's rate."""
    videos = [(part.survey, video) for part in parts if (video := part.tracks.video)]
    if not videos:
        return picture, Fraction(MIN_RATE)
    traces = ((trace, video) for survey, video in videos for trace in survey.traces(video.index))
    longest, video = max(traces, key=lambda pair: pair[0].count)
    times, stated = longest.times, ratio(video.avg_frame_rate)
    own = source_rate(times, stated)
    if own is None and (
        own := pulldown_rate(longest.clocks)
    ):  # Its frames are whole, whatever the first one is flagged as.
        picture = replace(picture, interlaced="no" if picture.interlaced == "no" else "maybe")
    shown = own and _with_fields(picture, own)
    if own and shown and never_pauses(times, stated, own):
        picture = replace(picture, steady_rate=shown)
    return picture, timeline_rate(times, shown)


def _with_fields(picture: Picture, rate: float) -> float:
    """Each field of interlaced video becomes a frame. Some cameras' packets are single fields already."""
    return 2 * rate if picture.interlaced not in ("no", "maybe") and rate < 31 else rate


def ladder_for(picture: Picture, boxes: Sequence[int], rate: Fraction) -> tuple[Rung, ...]:
    if picture.still:  # it costs a viewer next to nothing, so one modest rung serves all
        return build_ladder(picture, [lines for lines in boxes if lines <= 720] or [min(boxes)], rate)[:1]
    return build_ladder(picture, boxes, rate)


def _sounds(header: Probe, tracks: Tracks, *, may_copy: bool = True) -> tuple[Sound, ...]:
    sounds = []
    for number, (stream, recording) in enumerate(zip(tracks.audio, tracks.recordings, strict=True)):
        channels = tuple((name, each.index) for name, each in recording.items() if name)
        fallback = f"Audio {number + 1}" if len(tracks.audio) > 1 else "Audio"
        # A channel's title, such as "Left", is not the recording's.
        named = replace(stream, tags={"language": stream.tag("language")}) if channels else stream
        language, label = name_track(named, fallback)
        sample_rate = 44100 if stream.sample_rate == 44100 else 48000
        copied = may_copy and may_copy_sound(header, stream)
        sounds.append(Sound(f"audio{number}", stream.index, label, language, sample_rate, copied, channels))
    return tuple(sounds)


def _chapters(header: Probe, origin: float, duration: float) -> tuple[Chapter, ...]:
    marks = sorted(header.chapters, key=lambda mark: mark.start_time)[:MAX_CHAPTERS]
    starts = [min(duration, max(0.0, mark.start_time - origin)) for mark in marks]
    return tuple(
        Chapter(start, end, mark.tag("title") or f"Chapter {number}")
        for number, (mark, start, end) in enumerate(
            zip(marks, starts, [*starts[1:], duration], strict=False), 1
        )
        if end > start
    )
