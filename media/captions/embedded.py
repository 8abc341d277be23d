"""Subtitles and closed captions inside the source, as WebVTT on the stream's timeline."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from media.captions.cea608 import read_channels
from media.captions.telemetry import cue_texts, is_telemetry, telemetry_warning
from media.errors import EncodeFailed
from media.ffmpeg.commands import stream_input
from media.ffmpeg.reading import ANALYSIS, Input, run_checked
from media.ffmpeg.runner import FFMPEG, Reader, run
from media.package.segments import writing
from media.plan import Plan, Take
from media.source.tracks import free_language

MAX_BYTES = 8 << 20  # for one track
HEADER = "WEBVTT\n"
# A cue from before the picture's start must not push all the others later.
AS_WEBVTT = ("-avoid_negative_ts", "disabled", "-c:s", "webvtt", "-f", "webvtt")


class EmbeddedCaption(Struct, frozen=True):
    language: str
    label: str
    vtt: str


def extract_captions(plan: Plan, source: Path, scratch: Path) -> tuple[list[EmbeddedCaption], list[str]]:
    """Every track that has a cue and is meant for viewers, and a warning for each that is not."""
    try:
        tracks, channels = list(_subtitles(plan, source)), read_channels(plan, source)
    except EncodeFailed:  # Perhaps from a failed read that has passed since.
        tracks, channels = list(_subtitles(plan, source)), read_channels(plan, source)
    for channel, scc in channels.items():
        # They state no language. The first channel is the programme's own, and the others translate it.
        spoken = plan.sounds[0].language if plan.sounds and channel == 1 else None
        language = free_language(spoken, [track.language for track in tracks])
        label = "Closed captions" if channel == 1 else f"Closed captions (CC{channel})"
        tracks.append(EmbeddedCaption(language, label, HEADER + _decode_scc(scc, scratch)))
    tracks = [track for track in tracks if "-->" in track.vtt]
    withheld = [track for track in tracks if is_telemetry(cue_texts(track.vtt))]
    return [track for track in tracks if track not in withheld], [
        telemetry_warning(t.label) for t in withheld
    ]


def _subtitles(plan: Plan, source: Path) -> Iterator[EmbeddedCaption]:
    cues: defaultdict[int, str] = defaultdict(str)
    for take in plan.takes:
        for stream, more in _read_take(plan, source, take).items():
            cues[stream] += more if len(cues[stream]) < MAX_BYTES else ""
    return (EmbeddedCaption(each.language, each.label, HEADER + cues[each.stream]) for each in plan.subtitles)


def _read_take(plan: Plan, source: Path, take: Take) -> dict[int, str]:
    """All tracks in one pass."""
    cues: dict[int, str] = {}
    if not (streams := [track.stream for track in plan.subtitles if track.stream in take.extents]):
        return cues

    def read(stream: int, pipe: IO[bytes]) -> None:
        cues[stream] = _read_cues(pipe)

    inlet = stream_input(plan, source, take, streams[0])
    command: list[str | Reader] = [*FFMPEG, "-copyts", "-max_error_rate", "1", *ANALYSIS]
    command += ["-itsoffset", f"{plan.seconds(take.frame) - take.origin:.6f}", *inlet.arguments()]
    for stream in streams:
        command += ["-map", f"0:{plan.stream_ids[stream]}", *AS_WEBVTT, partial(read, stream)]
    child = run_checked(command, inlet, [plan.stream_ids[stream] for stream in streams])
    if child.status:
        raise EncodeFailed("The subtitles in the file could not be read.", child.log.text())
    return cues


def _decode_scc(scc: str, scratch: Path) -> str:
    path, cues = scratch / "captions.scc", []
    with writing("to the working folder"):
        path.write_text(scc)
    child = run(
        [
            *FFMPEG,
            "-copyts",
            *Input(path, "scc").arguments(),
            *AS_WEBVTT,
            lambda p: cues.append(_read_cues(p)),
        ]
    )
    if child.status:
        raise EncodeFailed("The closed captions in the picture could not be read.", child.log.text())
    return cues[0]


def _read_cues(pipe: IO[bytes]) -> str:
    """FFmpeg writes a time before 0 with stray minus signs, and does not escape the text."""
    vtt = pipe.read(MAX_BYTES).decode(errors="replace").removeprefix(HEADER)
    vtt = re.sub(
        r"(?m)^[-\d:.]+ --> [-\d:.]+$", lambda timing: re.sub(r"\S*-\d\S*", "00:00.000", timing[0]), vtt
    )
    vtt = re.sub(r"&(?!#?\w+;)", "&amp;", vtt.replace("\0", "").replace(r"\h", " "))
    return re.sub(r"<(?!/?[biu]>)", "&lt;", vtt)
