"""FFmpeg's command lines. Every rendition leaves as an FLV stream on a pipe of its own."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from media.filters import picture_graph, sound_filters, stream_specifier
from media.flv import HEADROOM
from media.plan import Plan, Rendition, Rung, Sound, Take
from media.probe import ANALYSIS
from media.runner import FFMPEG, Command, Reader
from media.survey import JUMPY
from media.threads import decoder_threads
from media.x264 import SCALER, x264_arguments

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

    def lead_in(self, plan: Plan) -> float | None:
        """The time on the timeline to read the source from; None for the take's start."""
        stream = plan.picture.stream
        if isinstance(self.renditions[0], Sound) or plan.picture.still or stream is None:
            return None
        wanted = min(plan.seconds(plan.cuts[self.segments.start]), self.take.extents[stream].last)
        return wanted - self.rewind if wanted - self.rewind > plan.seconds(self.take.frame) else None


def encode_command(plan: Plan, source: Path, job: Job, readers: Mapping[str, Reader]) -> Command:
    rungs = [rung for rung in job.renditions if isinstance(rung, Rung)]
    sounds = [sound for sound in job.renditions if isinstance(sound, Sound)]
    command: list[str | Reader] = [*FFMPEG, "-copyts", "-max_error_rate", "1"]

    def output(rendition: Rendition, options: list[str]) -> None:
        offset = HEADROOM - (job.take.origin if rendition.copied else 0)  # no filter moves a copy
        command.extend([*options, "-map_metadata", "-1", "-map_chapters", "-1"])
        command.extend(["-metadata", f"title={rendition.name}"])  # for whoever reads `ps`
        command.extend(["-output_ts_offset", f"{offset:.6f}", "-avoid_negative_ts", "disabled"])
        command.extend(["-flvflags", "no_duration_filesize", "-f", "flv", readers[rendition.name]])

    if sounds:
        windows = list(dict.fromkeys(job.take.extents[sound.stream].window for sound in sounds))
        for window in windows:
            command += input_arguments(plan, source, window)
        for sound in sounds:
            inlet = windows.index(job.take.extents[sound.stream].window)
            codec = ["-c:a", "copy"] if sound.copied else ["-af", sound_filters(plan, job.take, sound), *AAC]
            output(sound, ["-map", f"{inlet}:{stream_specifier(plan, sound.stream)}", *codec])
        return command

    command += _picture_input(plan, source, job)
    if rungs[0].copied:
        copy = ["-c:v", "copy", "-bsf:v", f"filter_units=remove_types={PRIVATE_UNITS}"]
        output(rungs[0], ["-map", f"0:{plan.picture.stream}", *copy])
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


def input_arguments(plan: Plan, source: Path, window: tuple[int, int] | None = None) -> list[str]:
    """FFmpeg reads the upload, with the demuxer that the plan found, and nothing else."""
    address = f"file:{source.absolute()}"
    if window:
        address = f"subfile,,start,{window[0]},end,{window[1]},,:{address}"
    return [*ANALYSIS, "-protocol_whitelist", "file,subfile", "-f", plan.container, "-i", address]


def _picture_input(plan: Plan, source: Path, job: Job) -> list[str]:
    picture = plan.picture
    if picture.stream is None:
        return ["-f", "lavfi", "-i", f"color={BACKGROUND}:s={picture.width}x{picture.height}:d=1"]
    seek = []
    if (lead_in := job.lead_in(plan)) is not None and plan.container not in UNSEEKABLE:
        target = lead_in - plan.seconds(job.take.frame) - (MISDATED if plan.container in JUMPY else 0)
        # The frames before the seek's target are kept: the last of them may still be on screen.
        seek = ["-noaccurate_seek", "-ss", f"{target:.3f}"] if target > 0 else []
    return [
        *("-threads", str(decoder_threads(picture.width * picture.height))),
        "-noautorotate",  # the graph turns the picture once it is smaller
        *("-reinit_filter", "0"),  # a new graph, at a change of size, would lose count of the frames
        *(("-c:v", picture.decoder) if picture.decoder else ()),
        *seek,
        *input_arguments(plan, source, None if picture.still else job.take.extents[picture.stream].window),
    ]


def encoder_settings(plan: Plan) -> list[str]:
    rungs = [word for rung in plan.rungs for word in x264_arguments(rung, plan.rate / rung.step)]
    return [SCALER, *AAC, *rungs]
