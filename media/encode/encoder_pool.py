"""Running encoders side by side, each in a thread, and gathering their output in the caller's."""

import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import mkdtemp
from threading import Semaphore, Thread

from msgspec import Struct

from media.encode.span_encoder import Encoder, Output, SpanEncoder
from media.errors import writing
from media.package.segments import FinishedSegment, Header
from media.plan.assignment import Assignment

MAX_WAITING = 16  # segments of one encoder in scratch; past that, its FFmpeg waits for the caller

Ending = Exception | None


class Arrivals(Struct):
    headers: list[Header] = []
    segments: list[tuple[Assignment, list[FinishedSegment]]] = []
    endings: list[tuple[Assignment, Ending]] = []


class EncoderPool:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._encoders: dict[Assignment, tuple[Encoder, Semaphore, Path]] = {}
        self._arrivals: SimpleQueue[tuple[Assignment, Output | Ending]] = SimpleQueue()

    def run_only(
        self, assignments: Collection[Assignment], encoder_for: Callable[[Assignment], Encoder]
    ) -> None:
        self._stop_all_but(assignments)
        for assignment in assignments:
            if assignment not in self._encoders:
                self._start(assignment, encoder_for(assignment))

    def freeze_only(self, assignments: Collection[Assignment]) -> None:
        """Of those on this machine. They lose nothing by it."""
        for assignment, (encoder, _, _) in self._encoders.items():
            if isinstance(encoder, SpanEncoder):
                encoder.set_frozen(assignment in assignments)

    @contextmanager
    def arrivals(self, timeout: float) -> Iterator[Arrivals]:
        """What has come, if any does in time. Files that the block has not taken go with their encoder."""
        arrivals, senders = Arrivals(), []
        for assignment, output in self._drain(timeout):
            senders.append(assignment)
            if isinstance(output, Header):
                arrivals.headers.append(output)
            elif isinstance(output, list):
                arrivals.segments.append((assignment, output))
            else:
                arrivals.endings.append((assignment, output))
        yield arrivals
        for assignment in senders:
            self._encoders[assignment][1].release()
        for assignment, _ in arrivals.endings:
            shutil.rmtree(self._encoders.pop(assignment)[2], ignore_errors=True)

    def close(self) -> None:
        try:
            self._stop_all_but(())
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)

    def _drain(self, timeout: float) -> Iterator[tuple[Assignment, Output | Ending]]:
        with suppress(Empty):
            yield self._arrivals.get(timeout=timeout)
            while True:
                yield self._arrivals.get_nowait()

    def _start(self, assignment: Assignment, encoder: Encoder) -> None:
        with writing("to the working folder"):
            self._scratch.mkdir(parents=True, exist_ok=True)
            # A name of its own, since an earlier task's remote encoder may still be fetching into its folder.
            folder = Path(mkdtemp(dir=self._scratch))
        room = Semaphore(MAX_WAITING)

        def deliver(output: Output) -> None:
            self._arrivals.put((assignment, output))
            room.acquire()

        def work() -> None:
            try:
                encoder.work(folder, deliver)
                self._arrivals.put((assignment, None))
            except Exception as error:
                self._arrivals.put((assignment, error))

        self._encoders[assignment] = encoder, room, folder
        Thread(target=work, daemon=True).start()

    def _stop_all_but(self, kept: Collection[Assignment]) -> None:
        with ExitStack() as each_of:
            for assignment, (encoder, room, _) in self._encoders.items():
                if assignment not in kept:
                    each_of.callback(room.release, len(assignment.span.renditions))
                    each_of.callback(encoder.stop)
