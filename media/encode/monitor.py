"""Judging a running encode by its log, before each of its segments is kept."""

import math
from pathlib import Path

from media.encode.segmenter import MissingPackets, SeekOvershot
from media.errors import EncodeFailed, GeometryChanged, PassthroughFailed, TrackDamaged, TrackEndedEarly
from media.ffmpeg.commands import EncodeRun
from media.ffmpeg.filters import padding
from media.ffmpeg.inputs import STREAMED
from media.ffmpeg.log import LogEvent
from media.ffmpeg.read_check import ReadCheck
from media.ffmpeg.runner import Process
from media.plan import AudioRendition, Plan, Rendition, Rung
from media.plan.spans import UNSEEKABLE

EDGE_ERRORS = 3  # packets of a stream that may fail to decode just because a recording starts and stops
SEEKS_TO_KEYFRAMES = ("mov", "matroska")  # so what fails to decode after a seek is damaged


class EncodeMonitor:
    def __init__(self, plan: Plan, source: Path, run: EncodeRun) -> None:
        self._plan, self._run, self._kind = plan, run, run.renditions[0].kind
        inputs = run.inputs(plan, source)
        audio = (each for each in run.renditions if isinstance(each, AudioRendition))
        inputs |= {stream: inputs[track.stream] for track in audio for _, stream in track.channels}
        self.check_reads = ReadCheck(plan.container, [(inputs[at], plan.specifiers[at]) for at in inputs])
        # An MP3's demuxer passes tags on as if they were sound.
        self._allowance = math.inf if plan.container == "mp3" else EDGE_ERRORS * len(inputs)
        is_captured = run.period.mid_gop and plan.container in (*STREAMED, *UNSEEKABLE)
        may_lack_references = run.seeks(plan) and plan.container not in SEEKS_TO_KEYFRAMES
        self._in_lead_in = may_lack_references or (is_captured and self._kind == "video")

    def end_lead_in(self, child: Process) -> None:
        """At the first packet. What failed before it lacked the frames before a seek or a capture."""
        if self._in_lead_in:
            self._in_lead_in = False
            self._allowance += child.log.events()[LogEvent.UNDECODABLE]

    def check(self, child: Process) -> None:
        self.check_reads(child)
        events, plan, kind = child.log.events(), self._plan, self._kind
        if events[LogEvent.GEOMETRY_CHANGED] and not plan.video.variable_size:
            raise GeometryChanged("The picture changes its size or shape.")
        allowance = 0 if plan.has_passthrough(kind) else self._allowance
        if kind not in plan.damaged and events[LogEvent.UNDECODABLE] > allowance:
            raise TrackDamaged(f"Some of the {kind} does not decode.", kind)

    def diagnose(self, rendition: Rendition, error: SeekOvershot | MissingPackets) -> EncodeFailed:
        """Packets that end too soon, though FFmpeg read and ran well, are all that there is to decode."""
        plan, run = self._plan, self._run
        start = plan.boundaries[run.segments.start]
        has_sought = run.lead_in(plan, rendition) is not None
        if isinstance(error, SeekOvershot) and (has_sought or start == run.period.frame):
            return error
        if rendition.passthrough:
            return PassthroughFailed(str(error), rendition.kind)
        stream = rendition.stream if isinstance(rendition, AudioRendition) else plan.video.stream
        # Cover art has no extent. And a second revision for one end might be followed by others for ever.
        if stream is None or stream not in run.period.extents or run.period.extents[stream].ends_early:
            return error
        seconds = error.seconds if isinstance(error, MissingPackets) else plan.seconds(start)
        if isinstance(rendition, Rung):
            seconds -= plan.seconds(padding(plan, run.period, rendition, run.segments) * rendition.step)
        return TrackEndedEarly(str(error), rendition.kind, stream, run.period.frame, seconds)
