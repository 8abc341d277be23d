"""What the installed FFmpeg can do."""

import re
import shutil
from functools import cache
from pathlib import Path

from media.ffmpeg.runner import capture

OLDEST = (5, 1)
ENCODERS = ("libx264", "aac", "webvtt")
FILTERS = {"lut3d": "tone-map HDR", "bwdif": "deinterlace", "tpad": "pad a short picture"}
REMEDY = "Install a full build: `apt install ffmpeg` on Debian 12 or later, or `brew install ffmpeg`."


def check_ffmpeg() -> list[str]:
    """The problems with the installed FFmpeg, each with its remedy."""
    if missing := [program for program in ("ffmpeg", "ffprobe") if not shutil.which(program)]:
        return [f"{program} is not on PATH. {REMEDY}" for program in missing]
    if not (version := ffmpeg_version()):
        return [f"ffmpeg does not run. {REMEDY}"]
    release = re.match(r"n?(\d+)\.(\d+)", version)  # builds from git have no number, and are taken as new
    if release and (int(release[1]), int(release[2])) < OLDEST:
        return [f"FFmpeg {version} is older than {OLDEST[0]}.{OLDEST[1]}. {REMEDY}"]
    encoders, filters = _ask("-encoders").split(), _ask("-filters").split()
    gaps = [f"lacks the {name} encoder" for name in ENCODERS if name not in encoders]
    gaps += [f"cannot {FILTERS[name]}: it lacks the {name} filter" for name in FILTERS if name not in filters]
    return [f"FFmpeg {gap}. {REMEDY}" for gap in gaps]


def ffmpeg_version() -> str:
    """Empty if there is no working FFmpeg. It is asked again only when the program has changed."""
    program = shutil.which("ffmpeg")
    return _version(program, Path(program).stat().st_mtime_ns) if program else ""


@cache
def _version(_program: str, _modified: int) -> str:
    found = re.search(r"version (\S+)", _ask("-version"))
    return found[1] if found else ""


def _ask(option: str) -> str:
    return capture(["ffmpeg", "-hide_banner", option], timeout=30)[0].decode(errors="replace")
