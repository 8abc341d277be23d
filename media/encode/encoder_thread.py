"""A lane makes some renditions with one FFmpeg after another."""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from media.encode.inspection import Inspection
from media.encode.segmenter import Cut, Overshot, RanOut, cut_picture, cut_sound, write_cut
from media.errors import EncodeFailed, MediaError, Reshaped
from media.ffmpeg.commands import Job, encode_command
from media.ffmpeg.runner import Run
from media.package.flv import Coded, read_flv
from media.package.segments import Closed
from media.plan import Plan, Rendition, Rung, Sound

MAX_JOB_SEGMENTS = 150  # bounds the command line, which lists their starts, and the frames that fill a pause


def next_job(plan: Plan, renditions: Iterable[Rendition], made: Mapping[str, int]) -> Job | None:
    """The run that continues these renditions from the one furthest behind."""
    places = {each: made.get(each.name, 0) for each in renditions}
    if (start := min(places.values())) == plan.segment_count:
        return None
    bounds = [*(bisect_left(plan.cuts, take.frame) for take in plan.takes), plan.segment_count]
    take = bisect_left(bounds, start + 1) - 1
    # A seam would be heard, so sound always starts over with its take.
    if sounds := tuple(
        each for each, at in places.items() if isinstance(each, Sound) and at < bounds[take + 1]
    ):
        return Job(sounds, plan.takes[take], range(bounds[take], bounds[take + 1]))
    # Those well ahead join in when the others reach them. A span's end may leave some one segment ahead.
    behind = tuple(each for each, at in places.items() if at <= start + 1 and at < plan.segment_count)
    joining = [at for each, at in places.items() if each not in behind]
    end = min(start + MAX_JOB_SEGMENTS, bounds[take + 1], *joining)
    return Job(behind, plan.takes[take], range(start, end))


class Lane:
    """Runs in a thread, and passes each new segment to `deliver`, which may block to hold FFmpeg back."""

    def __init__(
        self,
        plan: Plan,
        source: Path,
        renditions: Iterable[Rendition],
        stored: Mapping[str, int],
        scratch: Path,
        deliver: Callable[[Closed], object],
    ) -> None:
        self.renditions = tuple(renditions)
        self._plan, self._source, self._scratch, self._deliver = plan, source, scratch, deliver
        self._made = dict(stored)
        self._lock = threading.Lock()
        self._run: Run | None = None
        self._inspection: Inspection | None = None
        self._stopped = False

    def work(self) -> None:
        while not self._stopped and (job := next_job(self._plan, self.renditions, self._made)):
            while not self._attempt(job):
                job = replace(job, rewind=job.rewind * 4 + 4)

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
        if self._run and self._inspection:
            self._run.stop()
            self._inspection.check_reads.stop()

    def _attempt(self, job: Job) -> bool:
        """False if a seek landed too late, which some containers' do: the job should start further back."""
        for absent in job.renditions:
            if isinstance(absent, Sound) and absent.stream not in job.take.extents:
                self._store(absent, self._cut(job, absent, ()))
                job = replace(job, renditions=tuple(each for each in job.renditions if each != absent))
        if not job.renditions:
            return True
        unfinished = set(job.renditions)
        inspection = Inspection(self._plan, self._source, job)

        def packets(pipe: IO[bytes]) -> Iterator[Coded]:
            for number, packet in enumerate(read_flv(pipe)):
                if not number:
                    inspection.end_lead_in(run)
                yield packet
            run.check()  # a crash must not pass for the end of the track

        def inspected(cuts: Iterable[Cut]) -> Iterator[Cut]:
            for cut in cuts:
                inspection.check(run)
                yield cut

        def read(rendition: Rendition, pipe: IO[bytes]) -> None:
            try:
                self._store(rendition, inspected(self._cut(job, rendition, packets(pipe))))
            except (Overshot, RanOut) as error:
                raise inspection.diagnose(rendition, error) from None
            unfinished.remove(rendition)
            if not unfinished:  # the source may go on far past the job
                run.stop()

        readers = {each.name: partial(read, each) for each in job.renditions}
        run = Run(encode_command(self._plan, self._source, job, readers), folder=self._scratch)
        with self._lock:
            if self._stopped:
                return True
            self._run, self._inspection = run, inspection
        run.start()
        run.wait()
        if self._stopped or run.error is None:
            return True
        try:
            may_rewind = isinstance(run.error, Overshot) and job.lead_in(self._plan) is not None
            if isinstance(run.error, EncodeFailed):  # A failed read can look like any other failure.
                inspection.check_reads(run, has_failed=not (may_rewind or isinstance(run.error, Reshaped)))
            if may_rewind:
                return False
            raise run.error
        except MediaError as error:
            error.log = f"{run.log.text()}\n{error.log}".strip()
            raise

    def _cut(self, job: Job, rendition: Rendition, packets: Iterable[Coded]) -> Iterator[Cut]:
        if isinstance(rendition, Rung):
            return cut_picture(self._plan, rendition, job.segments, packets)
        return cut_sound(self._plan, rendition, job.take, job.segments, packets)

    def _store(self, rendition: Rendition, cuts: Iterable[Cut]) -> None:
        for cut in cuts:
            if self._stopped:
                return
            if cut.number == self._made.get(rendition.name, 0):
                self._deliver(write_cut(self._plan, rendition, cut, self._scratch))
                self._made[rendition.name] = cut.number + 1
