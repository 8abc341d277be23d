"""The part of a video's time in which no FFmpeg or ffprobe is running."""

import os
import shlex
import shutil
import threading
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from bench.product import Product, running
from bench.report import table, videos

Spell = tuple[float, float]


@click.command()
@videos
@click.option("--runs", default=5, show_default=True, type=click.IntRange(1))
def overhead(videos: tuple[Path, ...], runs: int) -> None:
    """Time each of VIDEOS from the end of its upload until it has completed. Prints medians."""
    with TemporaryDirectory() as folder:
        spells = _watch_programs(Path(folder))
        with running(PATH=folder + os.pathsep + os.environ["PATH"]) as product:
            headings = ["Clip", "Upload's end to completed", "Outside FFmpeg"]
            table(headings, (_row(product, spells, video, runs) for video in videos))


def _row(product: Product, spells: list[Spell], source: Path, runs: int) -> list[str]:
    wholes, outsides = [], []
    for _ in range(runs):
        upload = product.upload(source)
        start, end = upload.ended_at, product.completed_at(upload)
        wholes.append(end - start)
        outsides.append(end - start - sum(max(0, min(to, end) - max(since, start)) for since, to in spells))
    return [source.stem, f"{median(wholes):.2f} s", f"{median(outsides):.2f} s"]


def _watch_programs(folder: Path) -> list[Spell]:
    """Put wrappers in a folder. The list that this returns gains each spell in which any of them ran.

    Each program holds a FIFO open for as long as it lives, and a FIFO ends when its last writer has gone.
    """
    os.mkfifo(fifo := folder / "busy")
    for name in ("ffmpeg", "ffprobe"):
        real = shlex.quote(shutil.which(name) or name)
        (folder / name).write_text(f'#!/bin/bash\nexec {real} "$@" 99>{shlex.quote(str(fifo))}\n')
        (folder / name).chmod(0o755)
    spells: list[Spell] = []

    def listen() -> None:
        while True:
            with fifo.open("rb") as busy:
                since = time.time()
                busy.read()
            spells.append((since, time.time()))

    threading.Thread(target=listen, daemon=True).start()
    return spells


if __name__ == "__main__":
    overhead()
