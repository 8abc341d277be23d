"""An encoder thread makes some renditions with one FFmpeg after another."""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from media.encode.monitor import EncodeMonitor
from media.encode.segmenter import Fragment, MissingPackets, SeekOvershot, fragments_of, write_segment
from media.errors import EncodeFailed, GeometryChanged, MediaError
from media.ffmpeg.commands import EncodeRun, encode_command
from media.ffmpeg.runner import Process
from media.package.flv import FlvPacket, read_flv
from media.package.segments import FinishedSegment
from media.plan import AudioRendition, Plan, Rendition

MAX_RUN_SEGMENTS = 150  # bounds the command line, which lists their starts, and the frames that fill a pause


def next_run(plan: Plan, renditions: Iterable[Rendition], made: Mapping[str, int]) -> EncodeRun | None:
    """The run that continues these renditions from the one furthest behind."""
    places = {each: made.get(each.name, 0) for each in renditions}
    if (start := min(places.values())) == plan.segment_count:
        return None
    bounds = [*(bisect_left(plan.boundaries, period.frame) for period in plan.periods), plan.segment_count]
    number = bisect_left(bounds, start + 1) - 1
    period, first, end = plan.periods[number], bounds[number], bounds[number + 1]
    # A seam would be heard, so sound always starts over with its period.
    if audio := tuple(each for each, at in places.items() if each.kind == "audio" and at < end):
        return EncodeRun(audio, period, range(first, end))
    # Those well ahead join in when the others reach them. A span's end may leave some one segment ahead.
    behind = tuple(each for each, at in places.items() if at <= start + 1 and at < plan.segment_count)
    joining = [at for each, at in places.items() if each not in behind]
    return EncodeRun(behind, period, range(start, min(start + MAX_RUN_SEGMENTS, end, *joining)))


class EncoderThread:
    """Runs in a thread, and passes each new segment to `deliver`, which may block to hold FFmpeg back."""

    def __init__(
        self,
        plan: Plan,
        source: Path,
        renditions: Iterable[Rendition],
        stored: Mapping[str, int],
        scratch: Path,
        deliver: Callable[[FinishedSegment], object],
    ) -> None:
        self._renditions = tuple(renditions)
        self._plan, self._source, self._scratch, self._deliver = plan, source, scratch, deliver
        self._made = dict(stored)
        self._lock = threading.Lock()
        self._child: Process | None = None
        self._monitor: EncodeMonitor | None = None
        self._stopped = False

    def work(self) -> None:
        while not self._stopped and (run := next_run(self._plan, self._renditions, self._made)):
            while not self._attempt(run):
                run = replace(run, rewind=run.rewind * 4 + 4)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
        if self._child and self._monitor:
            self._child.stop()
            self._monitor.check_reads.stop()

    def _attempt(self, run: EncodeRun) -> bool:
        """False if a seek landed too late, which some containers' do: the run should start further back."""
        for absent in run.renditions:
            if isinstance(absent, AudioRendition) and absent.stream not in run.period.extents:
                self._store(absent, fragments_of(self._plan, run, absent, ()))
                run = replace(run, renditions=tuple(each for each in run.renditions if each != absent))
        if not run.renditions:
            return True
        unfinished = set(run.renditions)
        monitor = EncodeMonitor(self._plan, self._source, run)

        def packets(pipe: IO[bytes]) -> Iterator[FlvPacket]:
            for number, packet in enumerate(read_flv(pipe)):
                if not number:
                    monitor.end_lead_in(child)
                yield packet
            child.check()  # a crash must not pass for the end of the track

        def checked(fragments: Iterable[Fragment]) -> Iterator[Fragment]:
            for fragment in fragments:
                monitor.check(child)
                yield fragment

        def read(rendition: Rendition, pipe: IO[bytes]) -> None:
            try:
                self._store(rendition, checked(fragments_of(self._plan, run, rendition, packets(pipe))))
            except (SeekOvershot, MissingPackets) as error:
                raise monitor.diagnose(rendition, error) from None
            unfinished.remove(rendition)
            if not unfinished:  # the source may go on far past the run
                child.stop()

        readers = {each.name: partial(read, each) for each in run.renditions}
        child = Process(encode_command(self._plan, self._source, run, readers), folder=self._scratch)
        with self._lock:
            if self._stopped:
                return True
            self._child, self._monitor = child, monitor
        child.run()
        if self._stopped or child.error is None:
            return True
        try:
            may_rewind = isinstance(child.error, SeekOvershot) and run.lead_in(self._plan) is not None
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
        for fragment in fragments:
            if self._stopped:
                return
            if fragment.number == self._made.get(rendition.name, 0):
                self._deliver(write_segment(self._plan, rendition, fragment, self._scratch))
                self._made[rendition.name] = fragment.number + 1
