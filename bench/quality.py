"""VMAF of a rung, enlarged to the top rung's size as a player would, against the source."""

from pathlib import Path
from statistics import fmean

import imageio_ffmpeg
import msgspec

from bench.ffmpeg import ffmpeg
from bench.recipes import picture
from media.plan import Plan

# Primes, so that the scored frames fall on every place in a pattern of B-frames.
STRIDES = (7, 11, 13, 17, 19, 23, 29, 37, 43, 53, 61, 101, 251, 1009)
# Unclipped: enlarged this far, the smallest rungs would all score 0.
MODEL = r"'version=vmaf_v0.6.1\:disable_clip=true'"
# Tagged alike, or FFmpeg would convert one side's colours to suit the other's tags.
AS_IS = "setparams=colorspace=bt709:range=tv"


class Frame(msgspec.Struct, frozen=True):
    metrics: dict[str, float]


class Log(msgspec.Struct, frozen=True):
    frames: list[Frame]


class Scores(msgspec.Struct, frozen=True):
    by_frame: dict[int, float]  # by the frame's number in the source

    def mean(self, step: int = 1) -> float:
        """Over the frames that a rung with this step has."""
        return fmean(score for number, score in self.by_frame.items() if number % step == 0)


class Judge:
    """Scores about `samples` frames. VMAF's motion term needs both neighbours of each, so they come too."""

    def __init__(self, source: Path, plan: Plan, samples: int, folder: Path) -> None:
        self._top = plan.rungs[0]
        self._stride = min(STRIDES, key=lambda stride: abs(plan.frames / stride - samples))
        chosen = f"lt(mod(n+1,{self._stride}),3)"  # 0, 1, then each multiple with its neighbours
        self._select = f"setpts=PTS-STARTPTS,fps={plan.rate},select='{chosen}',settb=1,setpts=N"
        self._reference = folder / "reference.y4m"
        filters = f"{self._select},{picture(plan, self._top, folder, 'lanczos')}"
        ffmpeg("-i", source, "-map 0:v:0 -vf", filters, "-r 1", self._reference)

    def score(self, file: Path) -> Scores:
        log = file.with_suffix(".json")
        graph = (
            f"[0:v]{self._select},{AS_IS},scale={self._top.width}:{self._top.height}:flags=bicubic[rung];"
            f"[1:v]{AS_IS}[source];[rung][source]libvmaf=model={MODEL}:n_subsample=3:shortest=1:log_fmt=json:log_path={log}"
        )
        program = imageio_ffmpeg.get_ffmpeg_exe()  # Debian's FFmpeg has no libvmaf.
        ffmpeg("-i", file, "-i", self._reference, "-an -lavfi", graph, "-f null -", program=program)
        frames = msgspec.json.decode(log.read_bytes(), type=Log).frames
        return Scores({n * self._stride: frame.metrics["vmaf"] for n, frame in enumerate(frames)})
