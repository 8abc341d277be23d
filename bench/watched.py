"""What it costs a video's completion to keep ahead of a viewer."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import click

from bench.product import Product, Upload, running
from bench.report import table, videos
from media.package.segments import segment_file


@click.command()
@videos
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(1), help="It gives their median.")
def watched(videos: tuple[Path, ...], rounds: int) -> None:
    """Time each of VIDEOS from its turn until it has completed: with no viewer, and with one all along.

    The viewer asks for each segment of the preview's best rung as soon as it has the one before, and decodes
    nothing.
    """
    with running() as product:

        def row(video: Path) -> list[str]:
            pairs = [
                [_seconds(product, video, is_watched=each) for each in (False, True)] for _ in range(rounds)
            ]
            seconds = (f"{median(column):.1f} s" for column in zip(*pairs, strict=True))
            return [video.stem, *seconds, f"{median(watched / alone for alone, watched in pairs):.2f}×"]

        table(["Clip", "Not watched", "Watched", "Ratio"], map(row, videos))


def _seconds(product: Product, source: Path, *, is_watched: bool) -> float:
    upload = product.upload(source)
    if is_watched:
        _watch(product, upload)
    return product.completed_at(upload) - product.started_at(upload)


def _watch(product: Product, upload: Upload) -> None:
    master = product.api.get(product.preview_url(upload)).raise_for_status()
    plan = product.plan(upload)
    rung = next(each for each in plan.rungs if f"{each.name}/" in master.text)
    watched = [rung.name, *(track.name for track in plan.audio[:1])]
    with ThreadPoolExecutor() as pool:
        for number in range(plan.segment_count):
            names = (f"{name}/{segment_file(number)}" for name in watched)
            for answer in pool.map(product.api.get, map(master.url.join, names)):
                answer.raise_for_status()


if __name__ == "__main__":
    watched()
