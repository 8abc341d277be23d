"""Making one span with FFmpeg."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Protocol

from msgspec.structs import replace

from media.encode.monitor import EncodeMonitor
from media.encode.segmenter import Fragment, MissingPackets, SeekOvershot, fragments_of, write_segment
from media.errors import EncodeFailed, GeometryChanged, MediaError, writing
from media.ffmpeg.commands import EncodeRun, encode_command
from media.ffmpeg.runner import Process
from media.ffmpeg.tonemap import LUT, cube
from media.package.flv import FlvPacket, read_flv
from media.package.segments import FinishedSegment, Header
from media.plan import AudioRendition, Plan, Rendition, Rung
from media.plan.spans import Span

# A rung's header, which comes well before its first segment, or one segment of all the span's renditions.
Output = Header | list[FinishedSegment]
Deliver = Callable[[Output], object]


class Encoder(Protocol):
    def work(self, folder: Path, deliver: Deliver) -> None:
        """Write the span's segments to an empty folder, in order. `deliver` may block, to hold that back."""

    def stop(self) -> None:
        """From another thread. `work` then returns soon."""


class SpanEncoder:
    def __init__(
        self, plan: Plan, source: Path, span: Span, cores: int, *, is_for_viewer: bool = False
    ) -> None:
        self._plan, self._source = plan, source
        renditions = plan.only(span.renditions).renditions
        self._run = EncodeRun(renditions, plan.period_of(span.start), span.segments, cores)
        self._is_for_viewer = is_for_viewer
        self._unmatched: dict[int, dict[str, FinishedSegment]] = defaultdict(dict)
        self._next = span.start
        self._lock, self._delivering = threading.Lock(), threading.Lock()
        self._child: Process | None = None
        self._monitor: EncodeMonitor | None = None
        self._stopped = False

    def work(self, folder: Path, deliver: Deliver) -> None:
        self._folder, self._deliver, run = folder, deliver, self._run
        if self._plan.video.colour.needs_mapping and run.renditions[0].kind == "video":
            table = cube(self._plan.video.colour)
            with self._lock, writing("to the working folder"):
                if not self._stopped:
                    (folder / LUT).write_text(table)
        for absent in run.renditions:
            if isinstance(absent, AudioRendition) and absent.stream not in run.period.extents:
                self._store(absent, fragments_of(self._plan, run, absent, ()))
                run = replace(run, renditions=tuple(each for each in run.renditions if each != absent))
        while run.renditions and not self._attempt(run):
            run = replace(run, rewind=run.rewind * 4 + 4)

    def set_frozen(self, is_frozen: bool) -> None:
        if self._child:
            self._child.set_frozen(is_frozen)

    def stop(self) -> None:
        """Nothing more is written to its folder once this returns."""
        with self._lock:
            self._stopped = True
        if self._child and self._monitor:
            self._child.stop()
            self._monitor.check_reads.stop()

    def _attempt(self, run: EncodeRun) -> bool:
        """False if a seek landed too late, which some containers' do: the run should start further back."""
        unfinished = set(run.renditions)
        monitor = EncodeMonitor(self._plan, self._source, run)

        def packets(rendition: Rendition, pipe: IO[bytes]) -> Iterator[FlvPacket]:
            def announce(configuration: bytes) -> None:
                if isinstance(rendition, Rung):
                    self._deliver(Header(rendition.name, configuration))

            # The first is wanted at once. Elsewhere it may be one that FFmpeg made up for lack of frames.
            is_first = run.segments.start == 0
            for number, packet in enumerate(read_flv(pipe, announce if is_first else None)):
                if not number:
                    monitor.end_lead_in(child)
                if not (number or is_first):
                    announce(packet.configuration)
                yield packet
            child.check()  # a crash must not pass for the end of the track

        def checked(fragments: Iterable[Fragment]) -> Iterator[Fragment]:
            for fragment in fragments:
                monitor.check(child)
                yield fragment

        def read(rendition: Rendition, pipe: IO[bytes]) -> None:
            try:
                self._store(
                    rendition, checked(fragments_of(self._plan, run, rendition, packets(rendition, pipe)))
                )
            except (SeekOvershot, MissingPackets) as error:
                raise monitor.diagnose(rendition, error) from None
            unfinished.remove(rendition)
            if not unfinished:  # the source may go on far past the run
                child.stop()

        readers = {each.name: partial(read, each) for each in run.renditions}
        command = encode_command(self._plan, self._source, run, readers)
        child = Process(command, folder=self._folder, is_background=not self._is_for_viewer)
        with self._lock:
            if self._stopped:
                return True
            self._child, self._monitor = child, monitor
        child.run()
        if self._stopped or child.error is None:
            return True
        try:
            may_rewind = isinstance(child.error, SeekOvershot) and run.seeks(self._plan)
            if isinstance(child.error, EncodeFailed):  # A failed read can look like any other failure.
                is_explained = may_rewind or isinstance(child.error, GeometryChanged)
                monitor.check_reads(child, has_failed=not is_explained)
            if may_rewind:
                return False
            raise child.error
        except MediaError as error:
            error.log = f"{child.log.text()}\n{error.log}".strip()
            raise

    def _store(self, rendition: Rendition, fragments: Iterable[Fragment]) -> None:
        """Segments leave together, so that a span which is stopped leaves no hole in only some rungs."""
        for fragment in fragments:
            with self._delivering:
                if fragment.number < self._next or rendition.name in self._unmatched[fragment.number]:
                    continue  # It was made before another track's seek was tried again.
            with self._lock:
                if self._stopped:
                    return
                finished = write_segment(self._plan, rendition, fragment, self._folder)
            with self._delivering:
                self._unmatched[fragment.number][rendition.name] = finished
                if len(self._unmatched[self._next]) == len(self._run.renditions):
                    self._deliver(list(self._unmatched.pop(self._next).values()))
                    self._next += 1
