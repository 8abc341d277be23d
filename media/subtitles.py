"""Text subtitles inside the source, as WebVTT on the stream's timeline."""

from functools import partial
from pathlib import Path
from typing import IO

from msgspec import Struct

from media.commands import input_arguments
from media.errors import EncodeFailed
from media.plan import Plan
from media.runner import FFMPEG, Reader, run

MAX_BYTES = 8 << 20  # for one track
# A cue from before the picture's start is cut there, rather than pushing all the others later.
FROM_ZERO = r"setts=pts=max(PTS\,0):dts=max(DTS\,0):duration=max(DURATION+min(PTS\,0)\,0)"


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
        texts[stream] = pipe.read(MAX_BYTES).decode(errors="replace").replace("\0", "")

    command: list[str | Reader] = [*FFMPEG, "-copyts", "-max_error_rate", "1"]
    command += ["-itsoffset", f"{-plan.takes[0].origin:.6f}", *input_arguments(plan, source)]
    for track in plan.subtitles:
        command += ["-map", f"0:{track.stream}", "-avoid_negative_ts", "disabled", "-bsf:s", FROM_ZERO]
        command += ["-c:s", "webvtt", "-f", "webvtt", partial(read, track.stream)]
    child = run(command)
    if child.status:
        raise EncodeFailed("The subtitles in the file could not be read.", child.log)
    return [
        EmbeddedCaption(track.language, track.label, texts[track.stream])
        for track in plan.subtitles
        if "-->" in texts[track.stream]
    ]
