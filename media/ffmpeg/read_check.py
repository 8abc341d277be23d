"""Telling a read that failed from a file that is cut short or damaged.

A demuxer takes a failed read for the end of the file, or skips past it, and some call a cut file's end an
I/O error. So what it logs is only a suspicion. It is the file's own fault if every byte can be read and the
same is logged again.
"""

import threading
from collections.abc import Sequence

from media.errors import ReadFailed
from media.ffmpeg.inputs import ANALYSIS, Input
from media.ffmpeg.log import LogEvent
from media.ffmpeg.runner import FFMPEG, Command, Process, run

READ_FAILED = "The original could not be read from the disk."


def demux_command(source: Input, stream: str) -> list[str]:
    """It reads one stream to the end, and decodes nothing."""
    return [*FFMPEG, *ANALYSIS, *source.arguments(), "-map", f"0:{stream}", "-c", "copy", "-f", "null", "-"]


def suspect_reads(child: Process, container: str) -> set[str]:
    # In a transport stream a short packet means bad reception, and a failed read is always named.
    short = set() if container == "mpegts" else child.log.messages(LogEvent.SHORT_PACKET)
    return child.log.messages(LogEvent.READ_ERROR) | short


class ReadCheck:
    """For one run of FFmpeg, which reads these streams of these inputs."""

    def __init__(self, container: str, streams: Sequence[tuple[Input, str]]) -> None:
        self._container, self._unchecked = container, list(streams)
        self._raw_inputs = {raw for source, _ in streams for raw in source.as_bytes()}
        self._explained: set[str] = set()
        self._lock = threading.Lock()
        self._child: Process | None = None
        self._stopped = False

    def __call__(self, child: Process, *, has_failed: bool = False) -> None:
        """Raise `ReadFailed` unless all that the run has written so far came from good reads.

        A run that has failed is suspect whatever it logged: an index that cannot be read is "not found".
        """
        with self._lock:
            suspected = suspect_reads(child, self._container)
            if has_failed or suspected - self._explained:
                self._read_every_byte()
            while suspected - self._explained:
                if not self._unchecked:
                    raise ReadFailed(READ_FAILED)
                again = self._run(demux_command(*self._unchecked.pop()))
                self._explained |= suspect_reads(again, self._container)

    def stop(self) -> None:
        """From another thread, since a large file takes minutes to read."""
        self._stopped = True
        if self._child:
            self._child.stop()

    def _read_every_byte(self) -> None:
        for source in self._raw_inputs:
            raw = self._run(demux_command(source, "0"))
            if raw.status is None or raw.status < 0 or raw.log.events()[LogEvent.READ_ERROR]:
                raise ReadFailed(READ_FAILED, raw.log.text())

    def _run(self, command: Sequence[str]) -> Process:
        self._child = child = Process(command)
        if self._stopped:
            child.stop()
        return child.finish()


def run_checked(command: Command, source: Input, streams: Sequence[str]) -> Process:
    """Run an FFmpeg that reads these streams to the end, or raise `ReadFailed`. The caller judges it."""
    child = run(command)
    check_reads = ReadCheck(source.container, [(source, stream) for stream in streams])
    check_reads(child, has_failed=bool(child.status))
    return child
