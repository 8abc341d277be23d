"""What the benchmarks share on the command line: video files in, Markdown out."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median, quantiles

import click
import httpx

PAUSE_SECONDS = 0.01  # Between requests.

VIDEO = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)

videos = click.argument("videos", nargs=-1, required=True, type=VIDEO)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as soon as it is measured."""
    _row(headings)
    click.echo("|" + "---|" * len(headings))
    for row in rows:
        _row(row)
    click.echo()


def latency(client: httpx.Client, path: str, requests: int) -> list[str]:
    """The median and the p99, one request at a time, after one that compiles the page's templates."""
    client.get(path).raise_for_status()
    times = []
    for _ in range(requests):
        start = time.perf_counter()
        client.get(path).raise_for_status()
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(PAUSE_SECONDS)
    return [f"{each:.1f} ms" for each in (median(times), quantiles(times, n=100, method="inclusive")[-1])]


def _row(cells: Sequence[object]) -> None:
    click.echo("| " + " | ".join(map(str, cells)) + " |")
