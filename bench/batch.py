"""When each video of a batch is done: one at a time, against all of them sharing the cores."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from html import escape
from pathlib import Path
from statistics import fmean

import click

from bench.product import Product, running
from bench.report import table, videos

COLOURS = {"One at a time": "#2563eb", "Interleaved": "#a1a1aa"}
WIDTH, LABELS, BARS, ROW = 780, 250, 470, 42  # pixels


@click.command()
@videos
@click.option("--chart", type=click.Path(dir_okay=False, path_type=Path), help="Also draw it, as SVG.")
def batch(videos: tuple[Path, ...], chart: Path | None) -> None:
    """Queue VIDEOS on one server. Then give each a server of its own, and start them all at once."""
    with running() as product:
        in_turn = _finishing_times([product] * len(videos), videos)
    with ExitStack() as stack:
        interleaved = _finishing_times([stack.enter_context(running()) for _ in videos], videos)
    rows = {f"{n + 1}. {video.stem}": (in_turn[n], interleaved[n]) for n, video in enumerate(videos)}
    rows["Mean"] = (fmean(in_turn), fmean(interleaved))
    table(["Done after", *COLOURS], ([name, *(f"{t:.1f} s" for t in times)] for name, times in rows.items()))
    if chart:
        chart.write_text(draw(rows))


def _finishing_times(products: Sequence[Product], videos: Sequence[Path]) -> list[float]:
    with ExitStack() as stack:
        for product in set(products):
            stack.enter_context(product.paused())
        uploads = [(product, product.upload(video)) for product, video in zip(products, videos, strict=True)]
        start = time.time()
    return [product.completed_at(upload) - start for product, upload in uploads]


def draw(rows: dict[str, tuple[float, float]]) -> str:
    scale = BARS / max(map(max, rows.values()))
    shapes = ['<text x="16" y="26" font-weight="600">Seconds until it is done</text>']
    for place, (name, colour) in enumerate(COLOURS.items()):
        x = LABELS + 140 * place
        shapes.append(f'<rect x="{x}" y="15" width="12" height="12" rx="2" fill="{colour}"/>')
        shapes.append(f'<text x="{x + 18}" y="26">{name}</text>')
    for row, (name, times) in enumerate(rows.items()):
        top = 48 + row * ROW
        shapes.append(f'<text x="16" y="{top + 20}">{escape(name)}</text>')
        for place, (seconds, colour) in enumerate(zip(times, COLOURS.values(), strict=True)):
            y, width = top + 16 * place, round(seconds * scale)
            shapes.append(f'<rect x="{LABELS}" y="{y}" width="{width}" height="14" rx="2" fill="{colour}"/>')
            shapes.append(f'<text x="{LABELS + width + 6}" y="{y + 12}">{seconds:.1f}</text>')
    size = f'width="{WIDTH}" height="{54 + len(rows) * ROW}"'
    style = 'font-family="system-ui, sans-serif" font-size="13" fill="#27272a"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
    return "\n".join([opening, f'<rect {size} rx="8" fill="#fff"/>', *shapes, "</svg>", ""])


if __name__ == "__main__":
    batch()
