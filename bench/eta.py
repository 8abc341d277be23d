"""How far the ETA is from the truth, once a tenth of a video is done."""

import time
from pathlib import Path
from statistics import median

import click

from bench.product import Product, running
from bench.report import table, videos


@click.command()
@videos
def eta(videos: tuple[Path, ...]) -> None:
    """Process VIDEOS in turn on a new server. The ETA is in whole seconds, so give it long ones."""
    with running() as product:
        headings = ["Clip", "First read at", "ETA", "Really left", "Error", "Median error from then to 90%"]
        table(headings, (_row(product, video) for video in videos))


def _row(product: Product, source: Path) -> list[str]:
    upload = product.upload(source)
    readings = [
        (status.progress, status.eta_seconds, time.time())
        for status in product.follow(upload, 0.25)
        if 10 <= status.progress <= 90 and status.eta_seconds is not None
    ]
    end = product.completed_at(upload)
    if not readings:
        raise SystemExit(f"{source.name} gave no ETA between 10% and 90%. Use a longer video.")
    errors = [seconds / (end - at) - 1 for _, seconds, at in readings]
    progress, seconds, at = readings[0]
    return [
        source.stem,
        f"{progress:.0f}%",
        f"{seconds} s",
        f"{end - at:.1f} s",
        f"{errors[0]:+.0%}",
        f"{median(map(abs, errors)):.0%}",
    ]


if __name__ == "__main__":
    eta()
