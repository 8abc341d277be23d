"""Running encoder threads side by side, and gathering their segments in the caller's thread."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread

from media.encode.encoder_thread import EncoderThread
from media.package.segments import FinishedSegment
from media.plan import Plan, Rendition

MAX_WAITING = 16  # segments of one encoder in scratch; past that, its FFmpeg waits for the caller


class EncoderGroup:
    def __init__(self, plan: Plan, source: Path, stored: Mapping[str, int], scratch: Path) -> None:
        self.running = 0
        self._plan, self._source, self._stored, self._scratch = plan, source, stored, scratch
        # An encoder reports each segment, with the room to free once it is taken; any error; and then None.
        self._events: SimpleQueue[tuple[FinishedSegment, Semaphore] | Exception | None] = SimpleQueue()
        self._errors: list[Exception] = []
        self._cleanup = ExitStack()

    def start(self, renditions: Sequence[Rendition], gate: Callable[[int], object] = lambda _: None) -> None:
        """`gate` gets each segment's number once it is made, and may block to hold the encoder back."""
        if not renditions:
            return
        room = Semaphore(MAX_WAITING)

        def deliver(finished: FinishedSegment) -> None:
            self._events.put((finished, room))
            room.acquire()
            gate(finished.segment.number)

        def work() -> None:
            try:
                encoder.work()
            except Exception as error:
                self._events.put(error)
            self._events.put(None)

        encoder = EncoderThread(self._plan, self._source, renditions, self._stored, self._scratch, deliver)
        self._cleanup.callback(room.release, len(renditions))
        self._cleanup.callback(encoder.stop)
        self.running += 1
        Thread(target=work, daemon=True).start()

    @contextmanager
    def arrivals(self, timeout: float) -> Iterator[list[FinishedSegment]]:
        """The segments that are finished, if any do in time. They count as waiting until the block ends."""
        events = []
        with suppress(Empty):
            events.append(self._events.get(timeout=timeout))
            while True:
                events.append(self._events.get_nowait())
        self.running -= events.count(None)
        self._errors += [event for event in events if isinstance(event, Exception)]
        batch = [event for event in events if isinstance(event, tuple)]
        yield [finished for finished, _ in batch]
        for _, room in batch:
            room.release()

    def check(self) -> None:
        """Raise the first error that has arrived."""
        if self._errors:
            raise self._errors[0]

    def close(self) -> None:
        self._cleanup.close()
