"""What a second machine gains, with one core standing in for each."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import click

from bench.product import ONEREEL, ROOT, Product, on_core, running
from bench.report import table, videos


@click.command()
@videos
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(1), help="It gives their median.")
def encoders(videos: tuple[Path, ...], rounds: int) -> None:
    """Time each of VIDEOS with the site on one core: alone, and with `onereel encoder` on another."""
    own, other, *_ = sorted(os.sched_getaffinity(0))
    with running(core=own) as product:

        def seconds(video: Path) -> float:
            upload = product.upload(video)
            return product.completed_at(upload) - product.started_at(upload)

        def pair(video: Path) -> tuple[float, float]:
            alone = seconds(video)
            with _encoder(product, other):
                return alone, seconds(video)

        def row(video: Path) -> list[str]:
            pairs = [pair(video) for _ in range(rounds)]
            times = (f"{median(column):.1f} s" for column in zip(*pairs, strict=True))
            return [video.stem, *times, f"{median(alone / helped for alone, helped in pairs):.2f}×"]

        table(["Clip", "Alone", "With an encoder", "Speed"], map(row, videos))


@contextmanager
def _encoder(product: Product, core: int) -> Iterator[None]:
    def wait_until_listed(count: int) -> None:
        while len(product.api.get("/api/queue").json()["encoders"]) != count:
            time.sleep(0.1)

    shared = {
        "ONEREEL_DATA_DIR": str(product.data),
        "REDIS_URL": f"unix://{(product.data / 'redis.sock').resolve()}",
    }
    command, env = [*on_core(core), *ONEREEL, "encoder"], {"PATH": os.environ["PATH"], **shared}
    with subprocess.Popen(command, env=env, cwd=ROOT, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until_listed(1)
            yield
        finally:
            process.terminate()
    wait_until_listed(0)


if __name__ == "__main__":
    encoders()
