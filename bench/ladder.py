"""The whole ladder's speed, quality and size, against both baselines."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import click
from msgspec import Struct

from bench import recipes
from bench.ffmpeg import picture_bytes, probe
from bench.product import Product, running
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


class Result(Struct, frozen=True):
    name: str
    seconds: float
    per_rung_seconds: float
    peertube_seconds: float
    peertube_copies: bool
    rungs: list[RungResult]

    @property
    def size_ratio(self) -> float:
        encoded = [result for result in self.rungs if not result.rung.copied] or self.rungs
        return sum(result.size for result in encoded) / sum(result.baseline_size for result in encoded)


@click.command()
@videos
@click.option("--samples", default=20, show_default=True, help="About how many frames VMAF scores in a rung.")
def ladder(videos: tuple[Path, ...], samples: int) -> None:
    """Time each of VIDEOS from the end of its upload until it has completed, then both baselines."""
    results: list[Result] = []

    def row(video: Path) -> list[str]:
        with running() as product, TemporaryDirectory() as folder:
            results.append(result := measure(product, video, samples, Path(folder)))
        return _speed_row(result)

    speed = [
        "Clip",
        "Top rung copied by",
        "Onereel",
        "Per rung",
        "PeerTube's recipe",
        "Bytes against per rung",
    ]
    table(speed, map(row, videos))
    table(["Geometric mean", "Clips", "Ratio"], _mean_rows(results))
    rungs = sorted({each.rung.lines for result in results for each in result.rungs}, reverse=True)
    headings = ["VMAF (against per rung)", *(f"{lines}p" for lines in rungs)]
    table(headings, (_quality_row(result, rungs) for result in results))


def measure(product: Product, source: Path, samples: int, folder: Path) -> Result:
    upload = product.upload(source)
    seconds = product.completed_at(upload) - upload.ended_at
    plan = product.plan(upload)
    ours = {rung.name: folder / f"onereel-{rung.name}.mp4" for rung in plan.rungs}
    for name, file in ours.items():
        with file.open("wb") as whole:
            for url in product.playlist(upload, name):
                whole.write(product.api.get(url).raise_for_status().content)

    (peertube_folder := folder / "peertube").mkdir()
    start = time.monotonic()
    theirs = recipes.per_rung(source, plan, folder)
    middle = time.monotonic()
    recipes.peertube(source, plan, peertube_folder)
    end = time.monotonic()
    rungs = compare(Judge(source, plan, samples, folder), plan, ours, theirs)
    copies = recipes.peertube_copies(probe(source))
    return Result(source.stem, seconds, middle - start, end - middle, copies, rungs)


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
    copiers = {"Onereel": result.rungs[0].rung.copied, "PeerTube's recipe": result.peertube_copies}
    baselines = (result.per_rung_seconds, result.peertube_seconds)
    return [
        result.name,
        ", ".join(name for name, copies in copiers.items() if copies) or "neither",
        f"{result.seconds:.1f} s",
        *(f"{seconds:.1f} s ({seconds / result.seconds:.2f}×)" for seconds in baselines),
        f"{result.size_ratio:.2f}×",
    ]


def _mean_rows(results: list[Result]) -> list[list[object]]:
    def against_peertube(copies: bool) -> list[float]:
        return [each.peertube_seconds / each.seconds for each in results if each.peertube_copies == copies]

    groups = {
        "Speed against per rung": [result.per_rung_seconds / result.seconds for result in results],
        "Speed against PeerTube's recipe, where it copies": against_peertube(True),
        "Speed against PeerTube's recipe, where it encodes": against_peertube(False),
        "Bytes of the encoded rungs against per rung": [result.size_ratio for result in results],
    }
    return [
        [name, len(ratios), f"{geometric_mean(ratios):.2f}×"] for name, ratios in groups.items() if ratios
    ]


def _quality_row(result: Result, rungs: list[int]) -> list[str]:
    cells = {each.rung.lines: _quality_cell(each) for each in result.rungs}
    return [result.name, *(cells.get(lines, "") for lines in rungs)]


def _quality_cell(result: RungResult) -> str:
    if result.rung.copied:
        return "copied"
    repeats = f"; {result.gain_with_repeats:+.1f} with repeats" if result.rung.step > 1 else ""
    return f"{result.vmaf:.1f} ({result.gain:+.1f}{repeats})"


if __name__ == "__main__":
    ladder()
