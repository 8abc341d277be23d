"""FFmpeg's command lines. Every rendition leaves as an FLV stream on a pipe of its own."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from media.ffmpeg.audio_filters import audio_graph
from media.ffmpeg.filters import video_graph
from media.ffmpeg.inputs import ANALYSIS, DISCONTINUOUS, Input, stream_input
from media.ffmpeg.runner import FFMPEG, Command, Reader
from media.ffmpeg.threads import decoder_threads, encoder_threads
from media.ffmpeg.x264 import SCALER, x264_arguments
from media.plan import AudioRendition, Period, Plan, Rendition, Rung, SourceVideo
from media.plan.spans import UNSEEKABLE

AAC = ("-c:a", "aac", "-aac_coder", "fast", "-b:a", "128k")
TIMESTAMP_OFFSET = 1000  # seconds added to every timestamp, since FLV has no negative ones
BACKGROUND = "0x1c1f26"
# Seconds. MPEG-PS and TS date only some frames. After a seek, FFmpeg's guess for the others can be a frame
# out until the next date, which is due within 0.7 s.
SEEK_MARGIN = 2
REWIND = 0.5
# Seconds for a decoder to settle. In an open GOP it needs a few frames to find their order, and may drop one.
AUDIO_PRE_ROLL, SPARSE_PRE_ROLL = 1, 5
# H.264's SEI and unspecified units, where cameras and encoders describe themselves.
DROP_PRIVATE_UNITS = "filter_units=remove_types=0|6|24-31"


class EncodeRun(Struct, frozen=True):
    """One run of FFmpeg: some segments, within one period, of the encoded rungs, the copied one or audio."""

    renditions: tuple[Rendition, ...]
    period: Period
    segments: range
    cores: int = 1
    rewind: float = REWIND  # how many seconds before the first segment to seek to
    is_trial: bool = False  # only its packets' times are wanted

    def lead_in(self, plan: Plan, rendition: Rendition) -> float | None:
        """The time on the timeline that a rendition's source is wanted from; None for the period's start."""
        if isinstance(rendition, AudioRendition):
            stream = rendition.stream if rendition.seeks_by else None
        else:
            stream = None if plan.video.still else plan.video.stream
        if stream is None or not (extent := self.period.extents.get(stream)):
            return None
        start = plan.seconds(plan.boundaries[self.segments.start])
        # A picture's last frame stays on screen. Sound may go on far past the last packet that was seen.
        wanted = (min(start, extent.last) if isinstance(rendition, Rung) else start) - self.rewind
        return wanted if wanted > max(plan.seconds(self.period.frame), extent.first) else None

    def seeks(self, plan: Plan) -> bool:
        return any(self.lead_in(plan, each) is not None for each in self.renditions)

    def inputs(self, plan: Plan, source: Path) -> dict[int, Input]:
        """Where each of the source's streams that it needs is read from."""
        if audio := [each for each in self.renditions if isinstance(each, AudioRendition)]:
            return {track.stream: self._input(plan, source, track, track.stream) for track in audio}
        if (stream := plan.video.stream) is None:
            return {}
        if plan.video.still:
            return {stream: Input(source, plan.container)}
        return {stream: self._input(plan, source, self.renditions[0], stream)}

    def _input(self, plan: Plan, source: Path, rendition: Rendition, stream: int) -> Input:
        whole = stream_input(plan, source, self.period, stream)
        if (lead_in := self.lead_in(plan, rendition)) is None or plan.container in UNSEEKABLE:
            return whole
        start = plan.seconds(self.period.frame) + self.period.extents[stream].start_offset
        margin = SEEK_MARGIN if plan.container in DISCONTINUOUS else 0
        if rendition.kind == "audio":
            margin += AUDIO_PRE_ROLL
        elif plan.has_passthrough("video") and self.rewind == REWIND:  # Each boundary is an IDR picture.
            lead_in += REWIND + plan.seconds(1) / 2
        elif plan.video.has_b_frames and not plan.video.constant_rate:
            margin += SPARSE_PRE_ROLL
        return replace(whole, seek=lead_in - start - margin)


def encode_command(plan: Plan, source: Path, run: EncodeRun, readers: Mapping[str, Reader]) -> Command:
    rungs = [rung for rung in run.renditions if isinstance(rung, Rung)]
    audio = [track for track in run.renditions if isinstance(track, AudioRendition)]
    inputs = run.inputs(plan, source)
    command: list[str | Reader] = [*FFMPEG, "-copyts", "-max_error_rate", "1"]

    def output(rendition: Rendition, options: list[str]) -> None:
        origin = run.period.origin if rendition.passthrough else 0  # no filter moves a copy
        offset = TIMESTAMP_OFFSET - origin
        command.extend([*options, "-map_metadata", "-1", "-map_chapters", "-1"])
        command.extend(["-metadata", f"title={rendition.name}"])  # for whoever reads `ps`
        command.extend(["-output_ts_offset", f"{offset:.6f}", "-avoid_negative_ts", "disabled"])
        command.extend(["-flvflags", "no_duration_filesize", "-f", "flv", readers[rendition.name]])

    def decode(stream: str) -> None:
        """Damage that is copied stops a browser, and only decoding finds it."""
        command.extend(["-map", stream, "-f", "null", "-"])

    if audio:
        # Frames are counted whole, so their decoder must not take its delay off the first.
        decoding = {"frame": ("-flags2", "+skip_manual")}
        reading = {
            track: (*decoding.get(track.seeks_by or "", ()), *ANALYSIS, *inputs[track.stream].arguments())
            for track in audio
        }
        distinct = list(dict.fromkeys(reading.values()))
        command += [word for arguments in distinct for word in arguments]
        for track in audio:
            number = distinct.index(reading[track])
            if track.passthrough:
                stream = f"{number}:{plan.specifiers[track.stream]}"
                output(track, ["-map", stream, "-c:a", "copy"])
                decode(stream)
            else:
                graph = audio_graph(plan, run.period, track, number, run.lead_in(plan, track))
                output(track, ["-filter_complex", graph, "-map", f"[{track.name}]", *AAC])
        return command

    command += _video_input(plan.video, inputs, run.cores)
    if rungs[0].passthrough and plan.video.stream is not None:
        stream = f"0:{plan.specifiers[plan.video.stream]}"
        output(rungs[0], ["-map", stream, "-c:v", "copy", "-bsf:v", DROP_PRIVATE_UNITS])
        if len(plan.rungs) == 1 and not run.is_trial:  # or the other rungs' run does it
            decode(stream)
        return command

    graph = video_graph(plan, run.period, rungs, run.segments, run.lead_in(plan, rungs[0]))
    command += ["-filter_complex_threads", "1", "-filter_complex", graph]
    for rung in rungs:
        # A little early, so that rounding cannot push a keyframe to the next frame.
        starts = (max(0, plan.seconds(rung.step) * (plan.first_packet(rung, n) - 0.25)) for n in run.segments)
        keyframes = ["-forced-idr", "1", "-force_key_frames", ",".join(f"{start:.4f}" for start in starts)]
        threads = encoder_threads(rung.width * rung.height, run.cores)
        encoder = [*x264_arguments(rung, plan.rate / rung.step), "-threads", str(threads)]
        output(rung, ["-map", f"[{rung.name}]", "-fps_mode", "passthrough", *encoder, *keyframes])
    return command


def _video_input(video: SourceVideo, inputs: Mapping[int, Input], cores: int) -> list[str]:
    if video.stream is None:
        return ["-f", "lavfi", "-i", f"color={BACKGROUND}:s={video.width}x{video.height}:d=1"]
    return [
        *("-threads", str(decoder_threads(cores))),
        "-noautorotate",  # the graph turns the picture once it is smaller
        *("-reinit_filter", "0"),  # a new graph, at a change of size, would lose count of the frames
        *(("-c:v", video.decoder) if video.decoder else ()),
        *(("-x264_build", str(video.x264_build)) if video.x264_build else ()),
        *ANALYSIS,
        *inputs[video.stream].arguments(),
    ]


def encoder_settings(plan: Plan) -> list[str]:
    rungs = [word for rung in plan.rungs for word in x264_arguments(rung, plan.rate / rung.step)]
    return [SCALER, *AAC, *rungs]
