"""The whole ladder's speed, quality and size, against the baselines."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import click
from msgspec import Struct

from bench import recipes
from bench.ffmpeg import picture_bytes, probe
from bench.product import running
from bench.quality import Judge
from bench.report import table, videos
from media.plan import Plan, Rung


class RungResult(Struct, frozen=True):
    rung: Rung
    vmaf: float
    gain: float  # over the per-rung recipe
    gain_with_repeats: float  # the same, with a frame that the rung drops scored as the one left on screen
    size: int
    baseline_size: int


class Round(Struct, frozen=True):
    """Seconds, of runs that follow each other at once."""

    onereel: float
    peertube: float
    one_pass: float
    per_rung: float


class Result(Struct, frozen=True):
    name: str
    rounds: list[Round]
    peertube_copies: bool
    rungs: list[RungResult]

    def speedups(self, baseline: str) -> list[float]:
        return [getattr(each, baseline) / each.onereel for each in self.rounds]

    @property
    def size_ratio(self) -> float:
        encoded = [result for result in self.rungs if not result.rung.passthrough] or self.rungs
        return sum(result.size for result in encoded) / sum(result.baseline_size for result in encoded)


@click.command()
@videos
@click.option("--samples", default=20, show_default=True, help="About how many frames VMAF scores in a rung.")
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(1), help="It gives their median.")
def ladder(videos: tuple[Path, ...], samples: int, rounds: int) -> None:
    """Time each of VIDEOS from the end of its upload until it has completed, then the baselines.

    Onereel's time includes its storyboard, poster and playlists, with nobody watching. The baselines in
    bench/recipes.py are timed as bare commands, and each makes a storyboard too. They scale with bicubic, and
    get Onereel's HDR colours from a 3D table, which is quicker than the usual zscale and tonemap and is also
    VMAF's reference. 4K HDR is nearly half decoding and tone mapping, which PeerTube's recipe also does once.

    Bytes are those of the picture alone, over the rungs that Onereel encodes. A copied rung is left out on
    both sides, and can be larger than an encode. Short clips come out larger than long ones, since each
    segment starts with a keyframe.

    VMAF is model 0.6.1, not clipped at 0. Two samplings of one rung can differ by most of a point. Where a
    rung halves the frame rate, the first difference is over the frames that both have, and the one "with
    repeats" scores each dropped frame against the picture left on screen.
    """
    results: list[Result] = []

    def row(video: Path) -> list[str]:
        with TemporaryDirectory() as folder:
            results.append(result := measure(video, samples, rounds, Path(folder)))
        return _speed_row(result)

    speed = [
        "Clip",
        "Top rung copied by",
        "Onereel",
        "Against per rung",
        "Against PeerTube's recipe",
        "Against one pass",
        "Bytes against per rung",
    ]
    table(speed, map(row, videos))
    table(["Geometric mean", "Clips", "Ratio"], _mean_rows(results))
    rungs = sorted({each.rung.lines for result in results for each in result.rungs}, reverse=True)
    headings = ["VMAF (against per rung)", *(f"{lines}p" for lines in rungs)]
    table(headings, (_quality_row(result, rungs) for result in results))


def measure(source: Path, samples: int, rounds: int, folder: Path) -> Result:
    (peertube_folder := folder / "peertube").mkdir()
    timed = []
    for _ in range(rounds):
        seconds, plan, ours = _onereel(source, folder)
        start = time.monotonic()
        recipes.peertube(source, plan, peertube_folder)
        middle = time.monotonic()
        recipes.one_pass(source, plan, peertube_folder)
        late = time.monotonic()
        theirs = recipes.per_rung(source, plan, folder)
        timed.append(Round(seconds, middle - start, late - middle, time.monotonic() - late))
    rungs = compare(Judge(source, plan, samples, folder), plan, ours, theirs)
    return Result(source.stem, timed, recipes.peertube_copies(probe(source)), rungs)


def _onereel(source: Path, folder: Path) -> tuple[float, Plan, dict[str, Path]]:
    """On a new server: its seconds, its plan and its rungs' files."""
    with running() as product:
        upload = product.upload(source)
        seconds = product.completed_at(upload) - upload.ended_at
        plan = product.plan(upload)
        files = {rung.name: folder / f"onereel-{rung.name}.mp4" for rung in plan.rungs}
        for name, file in files.items():
            with file.open("wb") as whole:
                for url in product.playlist(upload, name):
                    whole.write(product.api.get(url).raise_for_status().content)
    return seconds, plan, files


def compare(judge: Judge, plan: Plan, ours: dict[str, Path], theirs: dict[str, Path]) -> list[RungResult]:
    def compare_rung(rung: Rung) -> RungResult:
        own, baseline = judge.score(ours[rung.name]), judge.score(theirs[rung.name])
        return RungResult(
            rung,
            vmaf=own.mean(rung.step),
            gain=own.mean(rung.step) - baseline.mean(rung.step),
            gain_with_repeats=own.mean() - baseline.mean(),
            size=picture_bytes(ours[rung.name]),
            baseline_size=picture_bytes(theirs[rung.name]),
        )

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(compare_rung, plan.rungs))


def _speed_row(result: Result) -> list[str]:
    copiers = {"Onereel": result.rungs[0].rung.passthrough, "PeerTube's recipe": result.peertube_copies}
    speedups = map(result.speedups, ("per_rung", "peertube", "one_pass"))
    return [
        result.name,
        ", ".join(name for name, copies in copiers.items() if copies) or "neither",
        f"{median(each.onereel for each in result.rounds):.1f} s",
        *(f"{median(ratios):.2f}× ({min(ratios):.1f} to {max(ratios):.1f})" for ratios in speedups),
        f"{result.size_ratio:.2f}×",
    ]


def _mean_rows(results: list[Result]) -> list[list[object]]:
    def against_peertube(copies: bool) -> list[float]:
        return [median(each.speedups("peertube")) for each in results if each.peertube_copies == copies]

    groups = {
        "Speed against per rung": [median(result.speedups("per_rung")) for result in results],
        "Speed against PeerTube's recipe, where it copies": against_peertube(True),
        "Speed against PeerTube's recipe, where it encodes": against_peertube(False),
        "Speed against one pass": [median(result.speedups("one_pass")) for result in results],
        "Bytes of the encoded rungs against per rung": [result.size_ratio for result in results],
    }
    return [
        [name, len(ratios), f"{geometric_mean(ratios):.2f}×"] for name, ratios in groups.items() if ratios
    ]


def _quality_row(result: Result, rungs: list[int]) -> list[str]:
    cells = {each.rung.lines: _quality_cell(each) for each in result.rungs}
    return [result.name, *(cells.get(lines, "") for lines in rungs)]


def _quality_cell(result: RungResult) -> str:
    if result.rung.passthrough:
        return "copied"
    repeats = f"; {result.gain_with_repeats:+.1f} with repeats" if result.rung.step > 1 else ""
    return f"{result.vmaf:.1f} ({result.gain:+.1f}{repeats})"


if __name__ == "__main__":
    ladder()
