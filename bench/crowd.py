"""What a crowd of viewers who seek at random costs a video's completion."""

import asyncio
import random
import re
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

import click
import httpx

from bench.product import Product, Upload, running
from bench.report import table, videos
from media.package.segments import segment_file

PAUSE = 2  # seconds between an answer and a viewer's next seek, which is also what Retry-After asks for


@click.command()
@videos
@click.option("--viewers", default=200, show_default=True)
def crowd(videos: tuple[Path, ...], viewers: int) -> None:
    """Time each of VIDEOS alone, and then while viewers ask for random segments of its preview.

    Each viewer has an address of its own. They share the server's cores.
    """
    with running() as product:

        def row(video: Path) -> list[object]:
            alone = _seconds(product, product.upload(video))
            waits = asyncio.run(_seek(product, upload := product.upload(video), viewers))
            answers = (
                f"{len(each):,} × {status} (median {median(each):.2f} s, at most {max(each):.1f} s)"
                for status, each in sorted(waits.items())
            )
            return [
                video.stem,
                f"{alone:.1f} s",
                f"{_seconds(product, upload) / alone:.2f}×",
                ", ".join(answers),
            ]

        table(["Clip", "Alone", "With the crowd", "Answers"], map(row, videos))


def _seconds(product: Product, upload: Upload) -> float:
    return product.completed_at(upload) - product.started_at(upload)


async def _seek(product: Product, upload: Upload, viewers: int) -> dict[int, list[float]]:
    """The seconds that each answer took, by its status."""
    master = product.api.get(product.preview_url(upload)).raise_for_status()
    names, count = re.findall(r"(\w+)/index", master.text), product.plan(upload).segment_count
    completion = asyncio.ensure_future(asyncio.to_thread(product.completed_at, upload))
    waits: dict[int, list[float]] = defaultdict(list)

    async def viewer(number: int) -> None:
        dice, address = random.Random(number), {"X-Forwarded-For": f"10.0.{number // 250}.{number % 250 + 1}"}
        async with httpx.AsyncClient(headers=address, timeout=30, verify=False, trust_env=False) as http:
            await asyncio.sleep(dice.uniform(0, PAUSE))
            while not completion.done():
                url = master.url.join(f"{dice.choice(names)}/{segment_file(dice.randrange(count))}")
                start = time.monotonic()
                answer = await http.head(url)
                waits[answer.status_code].append(time.monotonic() - start)
                await asyncio.sleep(PAUSE)

    await asyncio.gather(completion, *map(viewer, range(viewers)))
    return waits


if __name__ == "__main__":
    crowd()
