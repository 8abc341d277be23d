"""How FFmpeg reads the upload, and telling a read that failed from a file that is cut short or damaged.

A demuxer takes a failed read for the end of the file, or skips past it, and some call a cut file's end an
I/O error. So what it logs is only a suspicion. It is the file's own fault if every byte can be read and the
same is logged again.
"""

import os
import threading
from base64 import b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from msgspec import Struct

from media.errors import ReadFailed
from media.log import Sign
from media.runner import FFMPEG, Run, run

# Generous, as a capture's first keyframe may come late. Reading stops once every stream is known.
ANALYSIS = ("-analyzeduration", "20M", "-probesize", "64M")
PROTOCOLS = "file,subfile,concatf,data"
DISCARD = ("-c", "copy", "-f", "null", "-")
BLOCK = 1 << 20
DEMUXER_OPTIONS = {
    "mpegts": ("-resync_size", "2000M"),  # or it takes 64 KiB of damage for the end
    "data": ("-raw_packet_size", str(BLOCK)),
}
READ_FAILED = "The original could not be read from the disk."

Window = tuple[int, int]  # the first byte, and the one after the last


class Input(Struct, frozen=True):
    """What one FFmpeg input reads: the upload, or some windows of it end to end."""

    path: Path
    container: str  # FFmpeg's demuxer; empty until it is known
    windows: tuple[Window, ...] = ()
    seek: float = 0.0  # seconds from the first timestamp in them

    @property
    def offset(self) -> int:
        """What turns a position in the last window, as FFmpeg gives it, into one in the file."""
        return self.windows[-1][1] - self.size if self.windows else 0

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.windows) if self.windows else self.path.stat().st_size

    def within(self, *windows: Window) -> "Input":
        return Input(self.path, self.container, windows)

    def as_bytes(self) -> "Input":
        """With no demuxer to explain a failed read away."""
        return Input(self.path, "data", self.windows)

    def arguments(self) -> list[str]:
        """FFmpeg reads this and nothing else."""
        # The frames before the seek's target are kept: the last of them may still be on screen.
        seek = ["-noaccurate_seek", "-ss", f"{self.seek:.3f}"] if self.seek > 0 else []
        demuxer = ["-f", self.container, *DEMUXER_OPTIONS.get(self.container, ())] if self.container else []
        return [*seek, "-protocol_whitelist", PROTOCOLS, *demuxer, "-i", self._address()]

    def _address(self) -> str:
        whole = f"file:{self.path.absolute()}"
        pieces = [f"subfile,,start,{start},end,{end},,:{whole}" for start, end in self.windows] or [whole]
        if len(pieces) == 1:
            return pieces[0]
        # `concat:` would split a path that has a bar in it. A list can quote, and need not be a file.
        listing = "\n".join("'" + piece.replace("'", r"'\''") + "'" for piece in pieces)
        return f"concatf:data:text/plain;base64,{b64encode(os.fsencode(listing)).decode()}"


def demux(source: Input, stream: str) -> Run:
    """Read one stream to the end, and decode nothing."""
    return run([*FFMPEG, *ANALYSIS, *source.arguments(), "-map", f"0:{stream}", *DISCARD])


def suspicions(child: Run, container: str) -> set[Sign]:
    signs = child.signs()
    # In a transport stream a short packet means bad reception, and a failed read is always named.
    suspect = [Sign.READ_ERROR] if container == "mpegts" else [Sign.READ_ERROR, Sign.SHORT_PACKET]
    return {sign for sign in suspect if signs[sign]}


class ReadCheck:
    """For one run of FFmpeg, which reads these streams of these inputs."""

    def __init__(self, container: str, streams: Sequence[tuple[Input, str]]) -> None:
        self._container, self._streams = container, streams
        self._explained: set[Sign] = set()
        self._lock = threading.Lock()

    def __call__(self, child: Run) -> None:
        """Raise `ReadFailed` unless all that the run has written so far came from sound reads."""
        with self._lock:
            signs = suspicions(child, self._container)
            for source, stream in self._streams:
                if not signs <= self._explained:
                    self._explained |= _own_faults(source, stream)
            if not signs <= self._explained:
                raise ReadFailed(READ_FAILED)


def _own_faults(source: Input, stream: str) -> set[Sign]:
    """The suspicions that a file gives rise to while all of it can be read."""
    raw = demux(source.as_bytes(), "0")
    if raw.status or raw.signs()[Sign.READ_ERROR]:
        raise ReadFailed(READ_FAILED, raw.log)
    again = demux(source, stream)
    # A run that decodes reads on past the demuxer's error, into whatever follows.
    return set(Sign) if again.signs()[Sign.DEMUXER_GAVE_UP] else suspicions(again, source.container)


def find_all(file: IO[bytes], marker: bytes, start: int = 0) -> Iterator[int]:
    """Each place from `start` on where a file has these bytes. The caller may seek in between."""
    while True:
        file.seek(start)
        block, at = file.read(BLOCK + len(marker) - 1), -1
        while (at := block.find(marker, at + 1)) >= 0:
            yield start + at
        if len(block) < BLOCK:
            return
        start += BLOCK
