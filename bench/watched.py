"""What it costs a video's completion to keep its small rungs ahead of a viewer."""

from pathlib import Path
from statistics import median

import click

from bench.product import Product, running
from bench.report import table, videos


@click.command()
@videos
@click.option("--rounds", default=3, show_default=True, type=click.IntRange(1), help="It gives their median.")
def watched(videos: tuple[Path, ...], rounds: int) -> None:
    """Time each of VIDEOS from its turn until it has completed: with no viewer, and with one all along."""
    with running() as product:

        def row(video: Path) -> list[str]:
            pairs = [
                [_seconds(product, video, is_watched=each) for each in (False, True)] for _ in range(rounds)
            ]
            seconds = (f"{median(column):.1f} s" for column in zip(*pairs, strict=True))
            return [video.stem, *seconds, f"{median(watched / alone for alone, watched in pairs):.2f}×"]

        table(["Clip", "Not watched", "Watched", "Ratio"], map(row, videos))


def _seconds(product: Product, source: Path, *, is_watched: bool) -> float:
    def ask_as_a_player() -> None:
        state = product.api.get(f"/watch/{upload.id}/playback").raise_for_status().json()
        if state["source_url"]:
            master = product.api.get(state["source_url"]).raise_for_status()
            product.api.get(master.url.join(master.text.split()[-1])).raise_for_status()

    with product.paused():
        upload = product.upload(source)
        if is_watched:
            ask_as_a_player()
    for _ in product.follow(upload):
        if is_watched:
            ask_as_a_player()
    return product.completed_at(upload) - product.started_at(upload)


if __name__ == "__main__":
    watched()
