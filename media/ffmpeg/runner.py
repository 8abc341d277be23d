"""Running FFmpeg and ffprobe: their pipes, their priority, their log, and that none is left behind."""

import os
import signal
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO, Self

from media.errors import EncodeFailed, FfmpegKilled
from media.ffmpeg.log import Log

FFMPEG = ("ffmpeg", "-nostdin", "-hide_banner", "-nostats", "-v", "repeat+warning")
# Pages stay quick, and a span that a viewer waits for goes before the rest.
NICENESS, BACKGROUND_NICENESS = 10, 19

Reader = Callable[[IO[bytes]], object]
Command = Sequence[str | Reader]


class Process:
    """One child process. Each reader in its command stands for an output pipe, and reads it in a thread.

    The child is started from a thread too. Signal handlers raise only in the main thread, so no exception
    can fall between the child's birth and our knowing of it: `stop` in a `finally` always ends it.
    """

    def __init__(
        self,
        command: Command,
        *,
        stdout: Reader | None = None,
        folder: Path | None = None,
        is_background: bool = False,
    ) -> None:
        self.status: int | None = None
        self.error: Exception | None = None  # the first that a reader, or starting the child, raised
        self._command, self._stdout, self._folder = command, stdout, folder
        self._niceness = BACKGROUND_NICENESS if is_background else NICENESS
        self.log = Log()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = self._is_frozen = False

    def run(self, timeout: float | None = None) -> Self:
        """To its end, or until the timeout kills it. The caller judges its status and its `error`."""
        thread = threading.Thread(target=self._supervise, daemon=True)
        try:
            thread.start()
            thread.join(timeout)
        finally:
            self.stop()
        return self

    def finish(self, timeout: float | None = None) -> Self:
        if error := self.run(timeout).error:
            raise error
        return self

    def check(self) -> None:
        """For a reader at the end of its pipe: wait for the child, and raise if it failed."""
        with self._lock:
            process = self._process
        if process and process.wait() == -signal.SIGKILL:
            raise FfmpegKilled("FFmpeg was killed, perhaps for lack of memory.")
        if process is None or process.wait():
            raise EncodeFailed("FFmpeg failed while encoding.")

    def set_frozen(self, is_frozen: bool) -> None:
        """Before the child has started, this does nothing."""
        if self._process and is_frozen != self._is_frozen:
            self._is_frozen = is_frozen
            self._process.send_signal(signal.SIGSTOP if is_frozen else signal.SIGCONT)

    def stop(self) -> None:
        """Kill and reap the child. Nothing that it holds is worth a gentler signal."""
        with self._lock:
            self._stopped = True
        if self._process:
            self._process.kill()
            self._process.wait()

    def _supervise(self) -> None:
        try:
            with ExitStack() as readers, self._lock:
                process = None if self._stopped else self._launch(readers)
                reading = readers.pop_all()
            with reading:
                self.status = process.wait() if process else None
        except OSError as error:
            self.error = EncodeFailed(f"{self._command[0]} could not be started: {error.strerror}.")

    def _launch(self, readers: ExitStack) -> subprocess.Popen[bytes]:
        with ExitStack() as write_ends:

            def served(write_end: int, read: Callable[[], None]) -> int:
                write_ends.callback(os.close, write_end)
                thread = threading.Thread(target=read, daemon=True)
                thread.start()
                readers.callback(thread.join)
                return write_end

            def pipe(reader: Reader) -> int:
                read_end, write_end = os.pipe()
                return served(write_end, partial(self._read, reader, read_end))

            pipes = {place: pipe(part) for place, part in enumerate(self._command) if callable(part)}
            self._process = subprocess.Popen(
                [f"pipe:{pipes[at]}" if callable(part) else part for at, part in enumerate(self._command)],
                stdin=subprocess.DEVNULL,
                stdout=pipe(self._stdout) if self._stdout else subprocess.DEVNULL,
                stderr=served(self.log.open(), self.log.follow),
                cwd=self._folder,
                pass_fds=tuple(pipes.values()),
            )
        with suppress(OSError):  # it has ended already, or runs lower still
            os.setpriority(os.PRIO_PROCESS, self._process.pid, self._niceness)
        return self._process

    def _read(self, reader: Reader, descriptor: int) -> None:
        with os.fdopen(descriptor, "rb", buffering=1 << 16) as pipe:
            try:
                reader(pipe)
                while pipe.read(1 << 16):  # a closed pipe would fail the child's other outputs
                    pass
            except Exception as error:
                self.error = self.error or error
                self.stop()


def run(command: Command, *, stdout: Reader | None = None, timeout: float | None = None) -> Process:
    """Run a command to its end, or until the timeout kills it. The caller judges its status."""
    return Process(command, stdout=stdout).finish(timeout)


def capture(command: Command, timeout: float | None = None) -> tuple[bytes, Process]:
    """Run a command, and return its standard output too."""
    output = bytearray()
    child = run(command, stdout=lambda pipe: output.extend(pipe.read()), timeout=timeout)
    return bytes(output), child
