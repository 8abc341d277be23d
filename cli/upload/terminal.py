"""Messages and progress bars, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(message: str, style: str = "") -> None:
    console.print(printable(message), style=style)


def printable(text: str) -> str:
    """A file's name must not steer the terminal, or break a line in two."""
    return "".join("\ufffd" if ord(letter) < 32 or 127 <= ord(letter) < 160 else letter for letter in text)


@contextmanager
def bytes_bar(name: str, size: int) -> Iterator[Callable[[int], None]]:
    with _bar(
        progress.DownloadColumn(), progress.TransferSpeedColumn(), progress.TimeRemainingColumn()
    ) as bar:
        task = bar.add_task(printable(name), total=size)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def status_bar() -> Iterator[Callable[[str, float], None]]:
    """Takes a message and a percentage."""
    shown = ""

    def show(message: str, percent: float) -> None:
        nonlocal shown
        bar.update(task, completed=percent, description=printable(message))
        if message != shown and not console.is_terminal:  # A log must tell why nothing moves.
            say(shown := message)

    with _bar(progress.TaskProgressColumn()) as bar:
        task = bar.add_task("", total=100)
        yield show


def _bar(*figures: progress.ProgressColumn) -> progress.Progress:
    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn(), *figures
    return progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
