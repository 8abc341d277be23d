"""Judging a running encode by its log, before each of its segments is kept."""

import math
from pathlib import Path

from media.encode.segmenter import Overshot, RanOut
from media.errors import CannotCopy, Damaged, EncodeFailed, EndsEarly, Reshaped
from media.ffmpeg.commands import UNSEEKABLE, Job
from media.ffmpeg.filters import padding
from media.ffmpeg.log import Sign
from media.ffmpeg.reading import ReadCheck
from media.ffmpeg.runner import Run
from media.plan import Plan, Rendition, Rung, Sound
from media.source.packet_scan import STREAMED

FRAYED = 3  # packets of a stream that may fail to decode just because a recording starts and stops


class Inspection:
    def __init__(self, plan: Plan, source: Path, job: Job) -> None:
        self._plan, self._job, self._kind = plan, job, job.renditions[0].kind
        inputs = job.inputs(plan, source)
        sounds = (each for each in job.renditions if isinstance(each, Sound))
        inputs |= {stream: inputs[sound.stream] for sound in sounds for _, stream in sound.channels}
        self.check_reads = ReadCheck(plan.container, [(inputs[at], plan.stream_ids[at]) for at in inputs])
        # An MP3's demuxer passes tags on as if they were sound.
        self._allowance = math.inf if plan.container == "mp3" else FRAYED * len(inputs)
        is_captured = job.take.mid_gop and plan.container in (*STREAMED, *UNSEEKABLE)
        self._in_lead_in = self._kind == "video" and (is_captured or job.lead_in(plan) is not None)

    def end_lead_in(self, run: Run) -> None:
        """At the first packet. What failed before it lacked the frames before a seek or a capture."""
        if self._in_lead_in:
            self._in_lead_in = False
            self._allowance += run.log.signs()[Sign.UNDECODABLE]

    def check(self, run: Run) -> None:
        self.check_reads(run)
        signs, plan, kind = run.log.signs(), self._plan, self._kind
        if signs[Sign.RESHAPED] and not plan.picture.varies:
            raise Reshaped("The picture changes its size or shape.")
        if kind not in plan.damaged and signs[Sign.UNDECODABLE] > (
            0 if plan.copies(kind) else self._allowance
        ):
            raise Damaged(f"Some of the {kind} does not decode.", kind)

    def diagnose(self, rendition: Rendition, error: Overshot | RanOut) -> EncodeFailed:
        """Packets that end too soon, though FFmpeg read and ran well, are all that there is to decode."""
        plan, job = self._plan, self._job
        start = plan.cuts[job.segments.start]
        if isinstance(error, Overshot) and (job.lead_in(plan) is not None or start == job.take.frame):
            return error
        if rendition.copied:
            return CannotCopy(str(error), rendition.kind)
        stream = rendition.stream if isinstance(rendition, Sound) else plan.picture.stream
        # Cover art has no extent. And a second revision for one end might be followed by others for ever.
        if stream is None or stream not in job.take.extents or job.take.extents[stream].ends_early:
            return error
        seconds = error.seconds if isinstance(error, RanOut) else plan.seconds(start)
        if isinstance(rendition, Rung):
            seconds -= plan.seconds(padding(plan, job.take, rendition, job.segments) * rendition.step)
        return EndsEarly(str(error), rendition.kind, stream, job.take.frame, seconds)
