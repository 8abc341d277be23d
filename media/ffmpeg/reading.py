"""How FFmpeg reads the upload, and telling a read that failed from a file that is cut short or damaged.

A demuxer takes a failed read for the end of the file, or skips past it, and some call a cut file's end an
I/O error. So what it logs is only a suspicion. It is the file's own fault if every byte can be read and the
same is logged again.
"""

import os
import threading
from base64 import b64encode
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import IO

from msgspec import Struct

from media.errors import ReadFailed
from media.ffmpeg.log import Sign
from media.ffmpeg.runner import FFMPEG, Command, Run, run

# Generous, as a capture's first keyframe may come late. Reading stops once every stream is known.
ANALYSIS = ("-analyzeduration", "20M", "-probesize", "64M")
PROTOCOLS = "file,subfile,concatf,data"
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

    def as_bytes(self) -> list["Input"]:
        """Each window alone, with no demuxer to explain a failed read away."""
        return [Input(self.path, "data", (window,)) for window in self.windows] or [Input(self.path, "data")]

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
        joined = f"concatf:data:text/plain;base64,{b64encode(os.fsencode(listing)).decode()}"
        # After a read that fails just past a join, it would repeat that window's start for ever.
        return f"subfile,,start,0,end,{self.size},,:{joined}"


def demux_command(source: Input, stream: str) -> list[str]:
    """It reads one stream to the end, and decodes nothing."""
    return [*FFMPEG, *ANALYSIS, *source.arguments(), "-map", f"0:{stream}", "-c", "copy", "-f", "null", "-"]


def suspicions(child: Run, container: str) -> set[str]:
    # In a transport stream a short packet means bad reception, and a failed read is always named.
    short = set() if container == "mpegts" else child.log.wordings(Sign.SHORT_PACKET)
    return child.log.wordings(Sign.READ_ERROR) | short


class ReadCheck:
    """For one run of FFmpeg, which reads these streams of these inputs."""

    def __init__(self, container: str, streams: Sequence[tuple[Input, str]]) -> None:
        self._container, self._unchecked = container, list(streams)
        self._windows = {window for source, _ in streams for window in source.as_bytes()}
        self._explained: set[str] = set()
        self._lock = threading.Lock()
        self._child: Run | None = None
        self._stopped = False

    def __call__(self, child: Run, *, has_failed: bool = False) -> None:
        """Raise `ReadFailed` unless all that the run has written so far came from sound reads.

        A run that has failed is suspect whatever it logged: an index that cannot be read is "not found".
        """
        with self._lock:
            suspected = suspicions(child, self._container)
            if has_failed or suspected - self._explained:
                self._read_every_byte()
            while suspected - self._explained:
                if not self._unchecked:
                    raise ReadFailed(READ_FAILED)
                self._explained |= suspicions(
                    self._run(demux_command(*self._unchecked.pop())), self._container
                )

    def stop(self) -> None:
        """From another thread, since a large file takes minutes to read."""
        self._stopped = True
        if self._child:
            self._child.stop()

    def _read_every_byte(self) -> None:
        for window in self._windows:
            raw = self._run(demux_command(window, "0"))
            if raw.status is None or raw.status < 0 or raw.log.signs()[Sign.READ_ERROR]:
                raise ReadFailed(READ_FAILED, raw.log.text())

    def _run(self, command: Sequence[str]) -> Run:
        self._child = child = Run(command)
        if self._stopped:
            child.stop()
        return child.finish()


def run_checked(command: Command, source: Input, streams: Sequence[str]) -> Run:
    """Run an FFmpeg that reads these streams to the end, or raise `ReadFailed`. The caller judges it."""
    child = run(command)
    check_reads = ReadCheck(source.container, [(source, stream) for stream in streams])
    check_reads(child, has_failed=bool(child.status))
    return child


def blocks(file: IO[bytes], overlap: int, start: int = 0) -> Iterator[tuple[int, bytes]]:
    """From `start` on, each with its place and with so many bytes of the next. The caller may seek."""
    for place in count(start, BLOCK):
        file.seek(place)
        yield place, (block := file.read(BLOCK + overlap))
        if len(block) < BLOCK:
            return


def find_all(file: IO[bytes], marker: bytes, start: int = 0) -> Iterator[int]:
    """Each place from `start` on where a file has these bytes."""
    for place, block in blocks(file, len(marker) - 1, start):
        at = -1
        while (at := block.find(marker, at + 1)) >= 0:
            yield place + at
