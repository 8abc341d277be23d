"""Text subtitles inside the source, as WebVTT on the stream's timeline."""

import re
from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from media.commands import input_arguments
from media.errors import EncodeFailed
from media.plan import Plan
from media.runner import FFMPEG, Reader, run

MAX_BYTES = 8 << 20  # for one track


class EmbeddedCaption(Struct, frozen=True):
    language: str
    label: str
    vtt: str


def extract_captions(plan: Plan, source: Path) -> list[EmbeddedCaption]:
    """Every track that has a cue, in one pass over the file."""
    if not plan.subtitles:
        return []
    texts: dict[int, str] = {}

    def read(stream: int, pipe: IO[bytes]) -> None:
        texts[stream] = _mended(pipe.read(MAX_BYTES).decode(errors="replace"))

    command: list[str | Reader] = [*FFMPEG, "-copyts", "-max_error_rate", "1"]
    command += ["-itsoffset", f"{-plan.takes[0].origin:.6f}", *input_arguments(plan, source)]
    for track in plan.subtitles:
        # A cue from before the picture's start must not push all the others later.
        command += ["-map", f"0:{track.stream}", "-avoid_negative_ts", "disabled"]
        command += ["-c:s", "webvtt", "-f", "webvtt", partial(read, track.stream)]
    child = run(command)
    if child.status:
        raise EncodeFailed("The subtitles in the file could not be read.", child.log)
    return [
        EmbeddedCaption(track.language, track.label, texts[track.stream])
        for track in plan.subtitles
        if "-->" in texts[track.stream]
    ]


def _mended(vtt: str) -> str:
    """FFmpeg writes a time before 0 with stray minus signs, and does not escape the text."""
    vtt = re.sub(
        r"(?m)^[-\d:.]+ --> [-\d:.]+$", lambda timing: re.sub(r"\S*-\d\S*", "00:00.000", timing[0]), vtt
    )
    vtt = re.sub(r"&(?!#?\w+;)", "&amp;", vtt.replace("\0", ""))
    return re.sub(r"<(?!/?[biu]>)", "&lt;", vtt)
