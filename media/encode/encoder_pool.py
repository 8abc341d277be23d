"""Running encoders side by side, each in a thread, and gathering their output in the caller's."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread

from media.encode.span_encoder import Encoder, Output
from media.errors import writing
from media.plan.schedule import Assignment

MAX_WAITING = 16  # segments of one encoder in scratch; past that, its FFmpeg waits for the caller

Arrival = tuple[Assignment, Output | Exception | None]  # An encoder's last is its error, or else None.


class EncoderPool:
    def __init__(self, scratch: Path) -> None:
        self._scratch, self._folders = scratch, (scratch / str(number) for number in count())
        self._encoders: dict[Assignment, tuple[Encoder, Semaphore, Path]] = {}
        self._arrivals: SimpleQueue[Arrival] = SimpleQueue()

    def __contains__(self, assignment: Assignment) -> bool:
        return assignment in self._encoders

    def start(self, assignment: Assignment, encoder: Encoder) -> None:
        room, folder = Semaphore(MAX_WAITING), next(self._folders)

        def deliver(output: Output) -> None:
            self._arrivals.put((assignment, output))
            room.acquire()

        def work() -> None:
            try:
                encoder.work(folder, deliver)
                self._arrivals.put((assignment, None))
            except Exception as error:
                self._arrivals.put((assignment, error))

        with writing("to the working folder"):
            folder.mkdir(parents=True)
        self._encoders[assignment] = encoder, room, folder
        Thread(target=work, daemon=True).start()

    def stop_all_but(self, kept: Collection[Assignment]) -> None:
        with ExitStack() as each_of:
            for assignment, (encoder, room, _) in self._encoders.items():
                if assignment not in kept:
                    each_of.callback(room.release, len(assignment.span.renditions))
                    each_of.callback(encoder.stop)

    @contextmanager
    def arrivals(self, timeout: float) -> Iterator[list[Arrival]]:
        """What has come, if any does in time. Files that the block has not taken go with their encoder."""
        arrivals = []
        with suppress(Empty):
            arrivals.append(self._arrivals.get(timeout=timeout))
            while True:
                arrivals.append(self._arrivals.get_nowait())
        yield arrivals
        for assignment, output in arrivals:
            if output is None or isinstance(output, Exception):
                shutil.rmtree(self._encoders.pop(assignment)[2], ignore_errors=True)
            else:
                self._encoders[assignment][1].release()

    def close(self) -> None:
        try:
            self.stop_all_but(())
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)
