"""Looking at whether a track is already right and can be copied. When in doubt, it is encoded."""

from io import BytesIO
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from media.encode.monitor import EncodeMonitor
from media.ffmpeg.commands import EncodeRun, encode_command
from media.ffmpeg.runner import run
from media.package.flv import read_flv
from media.plan import AAC_FRAME, Colour, Plan
from media.plan.passthrough import FrameIndex
from media.source.formats.h264 import FormatChanged, is_idr
from media.source.formats.mp4_index import read_index
from media.source.probe import Probe, ProbedStream

BIT_RATE_AT_1080P30 = 6.3e6
MAX_AUDIO_BIT_RATE = 200_000
MAX_SCANNED = 512 << 20  # bytes; reading more would keep the first viewer waiting


def allows_audio_passthrough(header: Probe, stream: ProbedStream) -> bool:
    """Stereo AAC-LC of a modest size, whose packets fill its duration with no gap."""
    return (
        (header.container, stream.codec_name, stream.profile, stream.channels) == ("mov", "aac", "LC", 2)
        and stream.sample_rate in (44100, 48000)
        and 0 < stream.bit_rate <= MAX_AUDIO_BIT_RATE
        and -0.01 <= stream.nb_frames * AAC_FRAME / stream.sample_rate - (stream.duration or 0) <= 0.08
    )


def allows_video_passthrough(plan: Plan, header: Probe, stream: ProbedStream) -> bool:
    """What the header can tell: H.264 that every player decodes, needs no correction and is small enough."""
    video, top = plan.video, plan.rungs[0]
    allowed = BIT_RATE_AT_1080P30 * (top.width * top.height / (1920 * 1080)) ** 0.75
    return (
        plan.container in ("mov", "matroska", "flv")
        and (stream.codec_name, stream.nal_length_size) == ("h264", 4)
        and stream.profile in ("Constrained Baseline", "Main", "High")
        and stream.pix_fmt == "yuv420p"
        and video.colour in (Colour("bt709"), Colour("bt601"))
        and (video.pixel_aspect, video.orientation, video.interlaced) == (1, (), "no")
        and (top.width, top.height, top.step) == (stream.width, stream.height, 1)
        and (stream.bit_rate or 8 * header.format.size / plan.duration)
        <= allowed * (1.5 if plan.rate > 31 else 1)
    )


def frame_index(plan: Plan, stream: ProbedStream, source: Path) -> FrameIndex | None:
    """None unless the video opens the timeline, and its frames can be listed quickly."""
    if abs((stream.start_time or 0) - plan.periods[0].origin) > 0.002:
        return None
    if plan.container == "mov" and stream.nb_frames:  # a fragmented file lists none
        with source.open("rb", buffering=0) as file:
            return read_index(file, stream.index)
    return _trial_copy(plan, source) if source.stat().st_size <= MAX_SCANNED else None


def _trial_copy(plan: Plan, source: Path) -> FrameIndex | None:
    """For a container that has no index."""
    times: list[int] = []
    idr_frames: list[int] = []

    def read(pipe: IO[bytes]) -> None:
        configuration = None
        for number, packet in enumerate(read_flv(pipe)):
            configuration = configuration or packet.configuration
            if packet.configuration != configuration:
                raise FormatChanged
            if packet.keyframe and is_idr(BytesIO(packet.data), 0, len(packet.data), configuration):
                idr_frames.append(number)
            times.append(round(packet.time * 1000))

    top = replace(plan.rungs[0], passthrough=True)
    trial = EncodeRun((top,), plan.periods[0], range(plan.segment_count), is_trial=True)
    try:
        child = run(encode_command(plan, source, trial, {top.name: read}))
    except FormatChanged:
        return None
    EncodeMonitor(plan, source, trial).check_reads(child)
    return FrameIndex(1000, times, idr_frames) if times and not child.status else None
