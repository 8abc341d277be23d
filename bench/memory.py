"""Peak memory of the worker's processes with their FFmpegs. Linux only."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from bench.clips import loop
from bench.ffmpeg import probe
from bench.product import running
from bench.report import table, videos

SAMPLE_SECONDS = 0.1


@click.command()
@videos
def memory(videos: tuple[Path, ...]) -> None:
    """Process each of VIDEOS, and again repeated to ten times its length.

    The peak is that of the summed proportional set sizes of the worker, its consumer and their FFmpegs, read
    ten times a second. It needs Linux.
    """
    table(["Clip", "Peak memory", "At ten times the length"], map(_row, videos))


def _row(source: Path) -> list[str]:
    with TemporaryDirectory() as folder:
        longer = Path(folder, source.name)
        loop(source, 10 * probe(source).format.duration, longer)
        return [source.stem, *(f"{_peak(video) / 1e9:.2f} GB" for video in (source, longer))]


def _peak(source: Path) -> int:
    with running() as product:
        children = psutil.Process(product.process.pid).children()
        [worker] = [child for child in children if child.cmdline()[-1] == "worker"]
        return max(_in_use(worker) for _ in product.follow(product.upload(source), SAMPLE_SECONDS))


def _in_use(worker: psutil.Process) -> int:
    """Proportional set sizes, so that a page which the processes share counts once."""
    total = 0
    for process in (worker, *worker.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total


if __name__ == "__main__":
    memory()
