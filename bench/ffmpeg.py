"""Bare FFmpeg, for the baselines and for measuring."""

import subprocess
from pathlib import Path

import msgspec


class Stream(msgspec.Struct, frozen=True):
    codec_type: str
    codec_name: str = ""
    pix_fmt: str = ""
    duration: float = 0


class Format(msgspec.Struct, frozen=True):
    duration: float = 0
    bit_rate: int = 0


class Probe(msgspec.Struct, frozen=True):
    streams: list[Stream]
    format: Format

    def first(self, kind: str) -> Stream | None:
        return next((stream for stream in self.streams if stream.codec_type == kind), None)


def ffmpeg(*words: object, program: str = "ffmpeg") -> None:
    """A path is one argument. Anything else is split at spaces."""
    arguments = [part for word in words for part in ([word] if isinstance(word, Path) else str(word).split())]
    subprocess.run([program, "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)


def probe(file: Path) -> Probe:
    output = _ffprobe(file, "-show_streams", "-show_format", "-of", "json")
    return msgspec.json.decode(output, type=Probe, strict=False)


def picture_bytes(file: Path) -> int:
    """Without sound or container, so that only the encoders are compared."""
    output = _ffprobe(
        file, "-select_streams", "v:0", "-show_entries", "packet=size", "-of", "default=nw=1:nk=1"
    )
    return sum(map(int, output.split()))


def _ffprobe(file: Path, *options: str) -> bytes:
    return subprocess.check_output(["ffprobe", "-v", "error", *options, file])
