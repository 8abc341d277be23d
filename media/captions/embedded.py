"""Subtitles and closed captions inside the source, as WebVTT on the stream's timeline."""

import re
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from media.captions.cea608 import read_channels
from media.captions.telemetry import cue_texts, is_telemetry, telemetry_warning
from media.errors import EncodeFailed, writing
from media.ffmpeg.inputs import ANALYSIS, Input, stream_input
from media.ffmpeg.read_check import run_checked
from media.ffmpeg.runner import FFMPEG, Reader, run
from media.plan import Period, Plan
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
    read = partial(_read_tracks, plan, source, scratch)
    try:
        tracks = read()
    except EncodeFailed:  # Perhaps from a failed read that has passed since.
        tracks = read()
    withheld = [track for track in tracks if is_telemetry(cue_texts(track.vtt))]
    warnings = [telemetry_warning(track.label) for track in withheld]
    return [track for track in tracks if track not in withheld], warnings


def _read_tracks(plan: Plan, source: Path, scratch: Path) -> list[EmbeddedCaption]:
    cues: defaultdict[int, str] = defaultdict(str)
    for period in plan.periods:
        for stream, more in _read_period(plan, source, period).items():
            cues[stream] += more if len(cues[stream]) < MAX_BYTES else ""
    tracks = [EmbeddedCaption(sub.language, sub.label, HEADER + cues[sub.stream]) for sub in plan.subtitles]
    for channel, scc in read_channels(plan, source).items():
        # They state no language. The first channel is the programme's own, and the others translate it.
        spoken = plan.audio[0].language if plan.audio and channel == 1 else None
        language = free_language(spoken, [track.language for track in tracks])
        label = "Closed captions" if channel == 1 else f"Closed captions (CC{channel})"
        tracks.append(EmbeddedCaption(language, label, HEADER + _decode_scc(scc, scratch)))
    return [track for track in tracks if "-->" in track.vtt]


def _read_period(plan: Plan, source: Path, period: Period) -> dict[int, str]:
    """All tracks in one pass."""
    cues: dict[int, str] = {}
    if not (streams := [track.stream for track in plan.subtitles if track.stream in period.extents]):
        return cues

    def read(stream: int, pipe: IO[bytes]) -> None:
        cues[stream] = _read_cues(pipe)

    subtitles = stream_input(plan, source, period, streams[0])
    command: list[str | Reader] = [*FFMPEG, "-copyts", "-max_error_rate", "1", *ANALYSIS]
    command += ["-itsoffset", f"{plan.seconds(period.frame) - period.origin:.6f}", *subtitles.arguments()]
    for stream in streams:
        command += ["-map", f"0:{plan.specifiers[stream]}", *AS_WEBVTT, partial(read, stream)]
    child = run_checked(command, subtitles, [plan.specifiers[stream] for stream in streams])
    if child.status:
        raise EncodeFailed("The subtitles in the file could not be read.", child.log.text())
    return cues


def _decode_scc(scc: str, scratch: Path) -> str:
    path, cues = scratch / "captions.scc", []
    with writing("to the working folder"):
        path.write_text(scc)
    inputs = ["-copyts", *Input(path, "scc").arguments()]
    child = run([*FFMPEG, *inputs, *AS_WEBVTT, lambda pipe: cues.append(_read_cues(pipe))])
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
