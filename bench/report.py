"""What the benchmarks share on the command line: video files in, Markdown out."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

VIDEO = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)

videos = click.argument("videos", nargs=-1, required=True, type=VIDEO)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Prints each row as soon as it is measured."""
    _row(headings)
    click.echo("|" + "---|" * len(headings))
    for row in rows:
        _row(row)
    click.echo()


def _row(cells: Sequence[object]) -> None:
    click.echo("| " + " | ".join(map(str, cells)) + " |")
