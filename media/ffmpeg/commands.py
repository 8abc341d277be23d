"""FFmpeg's command lines. Every rendition leaves as an FLV stream on a pipe of its own."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from media.ffmpeg.filters import picture_graph, sound_graph
from media.ffmpeg.reading import ANALYSIS, Input
from media.ffmpeg.runner import FFMPEG, Command, Reader
from media.ffmpeg.threads import decoder_threads
from media.ffmpeg.x264 import SCALER, x264_arguments
from media.package.flv import HEADROOM
from media.plan import Picture, Plan, Rendition, Rung, Sound, Take
from media.source.packet_scan import JUMPY

AAC = ("-c:a", "aac", "-aac_coder", "fast", "-b:a", "128k")
BACKGROUND = "0x1c1f26"
# Bare streams have no timestamps to seek by.
UNSEEKABLE = ("h264", "hevc", "mpegvideo", "m4v", "obu", "gif", "apng")
# Seconds. MPEG-PS and TS date only some frames. After a seek, FFmpeg's guess for the others can be a frame
# out until the next date, which is due within 0.7 s.
MISDATED = 2
# H.264's SEI and unspecified units, where cameras and encoders describe themselves.
PRIVATE_UNITS = "0|6|24-31"


class Job(Struct, frozen=True):
    """One run of FFmpeg: some segments, within one take, of the encoded rungs, the copied one or sounds."""

    renditions: tuple[Rendition, ...]
    take: Take
    segments: range
    rewind: float = 0.5  # how many seconds before the first segment to seek to
    is_trial: bool = False  # only its packets' times are wanted

    def lead_in(self, plan: Plan) -> float | None:
        """The time on the timeline to read the source from; None for the take's start."""
        stream = plan.picture.stream
        if isinstance(self.renditions[0], Sound) or plan.picture.still or stream is None:
            return None
        extent = self.take.extents[stream]
        wanted = min(plan.seconds(plan.cuts[self.segments.start]), extent.last) - self.rewind
        return wanted if wanted > max(plan.seconds(self.take.frame), extent.first) else None

    def inputs(self, plan: Plan, source: Path) -> dict[int, Input]:
        """Where each of the source's streams that it needs is read from."""
        if sounds := [each for each in self.renditions if isinstance(each, Sound)]:
            return {sound.stream: stream_input(plan, source, self.take, sound.stream) for sound in sounds}
        if (stream := plan.picture.stream) is None:
            return {}
        if plan.picture.still:
            return {stream: Input(source, plan.container)}
        whole = stream_input(plan, source, self.take, stream)
        if (lead_in := self.lead_in(plan)) is None or plan.container in UNSEEKABLE:
            return {stream: whole}
        opens = plan.seconds(self.take.frame) + self.take.extents[stream].opens
        return {stream: replace(whole, seek=lead_in - opens - (MISDATED if plan.container in JUMPY else 0))}


def stream_input(plan: Plan, source: Path, take: Take, stream: int) -> Input:
    extent = take.extents[stream]
    return Input(source, plan.container, tuple(filter(None, (extent.preamble, extent.window))))


def encode_command(plan: Plan, source: Path, job: Job, readers: Mapping[str, Reader]) -> Command:
    rungs = [rung for rung in job.renditions if isinstance(rung, Rung)]
    sounds = [sound for sound in job.renditions if isinstance(sound, Sound)]
    inputs = job.inputs(plan, source)
    command: list[str | Reader] = [*FFMPEG, "-copyts", "-max_error_rate", "1"]

    def output(rendition: Rendition, options: list[str]) -> None:
        offset = HEADROOM - (job.take.origin if rendition.copied else 0)  # no filter moves a copy
        command.extend([*options, "-map_metadata", "-1", "-map_chapters", "-1"])
        command.extend(["-metadata", f"title={rendition.name}"])  # for whoever reads `ps`
        command.extend(["-output_ts_offset", f"{offset:.6f}", "-avoid_negative_ts", "disabled"])
        command.extend(["-flvflags", "no_duration_filesize", "-f", "flv", readers[rendition.name]])

    def decode(stream: str) -> None:
        """Damage that is copied stops a browser, and only decoding finds it."""
        command.extend(["-map", stream, "-f", "null", "-"])

    if sounds:
        distinct = list(dict.fromkeys(inputs.values()))
        for each in distinct:
            command += [*ANALYSIS, *each.arguments()]
        for sound in sounds:
            inlet = distinct.index(inputs[sound.stream])
            if sound.copied:
                stream = f"{inlet}:{plan.stream_ids[sound.stream]}"
                output(sound, ["-map", stream, "-c:a", "copy"])
                decode(stream)
            else:
                graph = sound_graph(plan, job.take, sound, inlet)
                output(sound, ["-filter_complex", graph, "-map", f"[{sound.name}]", *AAC])
        return command

    command += _picture_input(plan.picture, inputs)
    if rungs[0].copied and plan.picture.stream is not None:
        stream = f"0:{plan.stream_ids[plan.picture.stream]}"
        output(
            rungs[0], ["-map", stream, "-c:v", "copy", "-bsf:v", f"filter_units=remove_types={PRIVATE_UNITS}"]
        )
        if len(plan.rungs) == 1 and not job.is_trial:  # or the other rungs' run does it
            decode(stream)
        return command

    graph = picture_graph(plan, job.take, rungs, job.segments, job.lead_in(plan))
    command += ["-filter_complex_threads", "1", "-filter_complex", graph]
    for rung in rungs:
        # A little early, so that rounding cannot push a keyframe to the next frame.
        starts = (max(0, plan.seconds(rung.step) * (plan.first_packet(rung, n) - 0.25)) for n in job.segments)
        keyframes = ["-forced-idr", "1", "-force_key_frames", ",".join(f"{start:.4f}" for start in starts)]
        encoder = x264_arguments(rung, plan.rate / rung.step)
        output(rung, ["-map", f"[{rung.name}]", "-fps_mode", "passthrough", *encoder, *keyframes])
    return command


def _picture_input(picture: Picture, inputs: Mapping[int, Input]) -> list[str]:
    if picture.stream is None:
        return ["-f", "lavfi", "-i", f"color={BACKGROUND}:s={picture.width}x{picture.height}:d=1"]
    return [
        *("-threads", str(decoder_threads(picture.width * picture.height))),
        "-noautorotate",  # the graph turns the picture once it is smaller
        *("-reinit_filter", "0"),  # a new graph, at a change of size, would lose count of the frames
        *(("-c:v", picture.decoder) if picture.decoder else ()),
        *ANALYSIS,
        *inputs[picture.stream].arguments(),
    ]


def encoder_settings(plan: Plan) -> list[str]:
    rungs = [word for rung in plan.rungs for word in x264_arguments(rung, plan.rate / rung.step)]
    return [SCALER, *AAC, *rungs]
