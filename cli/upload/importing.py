"""Importing one file, and waiting for its video."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, urljoin

import click
from msgspec import Struct
from rich import progress
from rich.console import Console

from cli.upload.finding import Find
from cli.upload.original import Original
from cli.upload.sending import Sender
from cli.upload.server import Failure, Server

POLL_SECONDS = 0.5

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class Report(Struct, kw_only=True):
    """What became of a file, as `--json` prints it."""

    path: str
    action: Literal["uploaded", "replaced", "skipped"] | None = None
    video_id: str | None = None
    source_id: str | None = None  # Of a replacement.
    watch_url: str | None = None
    visibility: str | None = None
    status: str | None = None
    captions: list[str] = []
    warnings: list[str] = []
    errors: list[str] = []

    def fail(self, message: str) -> None:
        if message not in self.errors:
            self.errors.append(message)
            say(f"{self.path}: {message}", "red")

    def note(self, status: dict[str, Any]) -> None:
        self.status, self.warnings = status["status"], status["warnings"]
        if status["is_failed"]:
            self.fail(status["error"] or "Processing failed.")


class Options(Struct, frozen=True):
    visibility: str
    replace_captions: bool
    replaces: str | None  # A video's ID.


def import_file(
    sender: Sender,
    found: Find,
    options: Options,
    report: Report,
    captioned: dict[str | None, set[str]],
    place: str,
) -> None:
    """`captioned` gathers the languages that this run has sent, by video."""
    server = sender.server
    with _reporting(report):
        _send(sender, found, options, report, f"{place} {click.format_filename(found.path.name)}")
        video = server.json("GET", f"/api/videos/{report.video_id}")
        report.watch_url, report.visibility = urljoin(server.url, video["watch_url"]), video["visibility"]
        report.note(video)
        # Copies of a file are one video, whose captions they would overwrite in turn.
        taken = captioned.setdefault(report.video_id, set())
        for language, path in found.captions.items():
            file_name = click.format_filename(path.name)
            if options.replaces and not options.replace_captions:
                say(f"{report.path}: {file_name}: not sent. To send it, use --replace-captions.", "yellow")
            elif language in taken:
                say(f"{report.path}: {file_name}: a copy of this video came first.", "yellow")
            else:
                replace = options.replace_captions or report.action == "uploaded"
                _send_captions(server, report, language, path, replace=replace)
        taken.update(report.captions)


def _send(sender: Sender, found: Find, options: Options, report: Report, name: str) -> None:
    """Unless the server has the file already."""
    if found.path.exists() and not (found.path.is_file() or found.path.is_dir()):
        raise Failure("It is a pipe or a device, which cannot be read twice.")
    with found.path.open("rb") as file:
        original = Original(file)
        with _bytes_bar(f"{name}: reading", original.size) as show:
            key = original.import_key(show)

        def send(**fields: str) -> str:
            fields |= {"filename": found.path.name, "import_key": key}
            with _bytes_bar(name, original.size) as show:
                return sender.send(original, {k: os.fsencode(v) for k, v in fields.items()}, show)

        if options.replaces:
            there = _source_on_its_way(sender.server, options.replaces, key)
            report.source_id = there or send(replaces=options.replaces)
            report.action, report.video_id = "skipped" if there else "replaced", options.replaces
        elif videos := sender.server.json("GET", "/api/videos", params={"import_key": key})["videos"]:
            report.action, report.video_id = "skipped", videos[0]["id"]
        else:
            report.action, report.video_id = (
                "uploaded",
                send(title=found.title, visibility=options.visibility),
            )


def _source_on_its_way(server: Server, video_id: str, key: str) -> str | None:
    """The ID under which the video plays this file, or is about to."""
    video = server.json("GET", f"/api/videos/{video_id}")
    source = video["next_source"] or video["current_source"]
    is_stuck = video["is_failed"] or (video["is_completed"] and video["is_replacing"])
    return source["id"] if source and source["import_key"] == key and not is_stuck else None


def _send_captions(server: Server, report: Report, language: str, path: Path, *, replace: bool) -> None:
    """The server judges whether to take them."""
    name = click.format_filename(path.name)
    with _reporting(report, f"{name}: "):
        address = f"/api/videos/{report.video_id}/sidecars/{quote(language, safe='')}"
        result = server.json("PUT", address, params={"replace": replace}, content=path.read_bytes())
        if result["warning"]:
            advice = " To replace them, use --replace-captions." if result["outcome"] == "conflict" else ""
            say(f"{report.path}: {name}: {result['warning']}{advice}", "yellow")
        elif result["outcome"] == "replaced":
            say(f"{report.path}: {name} has replaced the earlier captions.")
        if result["outcome"] != "telemetry":
            report.captions.append(language)


def await_video(server: Server, report: Report) -> None:
    columns = (_name_column(), progress.BarColumn(), progress.TaskProgressColumn())
    with _reporting(report), _bar(*columns) as bar:
        task, shown = bar.add_task("", total=100), ""
        while report.status not in ("completed", "failed"):
            time.sleep(POLL_SECONDS if shown else 0)
            report.note(status := server.json("GET", f"/api/videos/{report.video_id}/status"))
            description = printable(f"{report.path}: {status['message']}")
            bar.update(task, completed=status["progress"], description=description)
            if description != shown and not console.is_terminal:  # A log must tell why nothing moves.
                say(description)
            shown = description
        if report.source_id and report.status == "completed":
            video = server.json("GET", f"/api/videos/{report.video_id}")
            if video["current_source"]["id"] != report.source_id:
                report.fail("The replacement was cancelled, or a later one took its place.")
    for warning in report.warnings:
        say(f"{report.path}: {warning}", "yellow")


def say(message: str, style: str = "") -> None:
    console.print(printable(message), style=style)


def printable(text: str) -> str:
    """A file's name must not steer the terminal, or break a line in two."""
    return "".join("\ufffd" if ord(letter) < 32 or 127 <= ord(letter) < 160 else letter for letter in text)


@contextmanager
def _reporting(report: Report, subject: str = "") -> Iterator[None]:
    try:
        yield
    except Failure as error:
        report.fail(f"{subject}{error}")
    except OSError as error:
        report.fail(f"{subject}It cannot be read: {error.strerror}.")


@contextmanager
def _bytes_bar(name: str, size: int) -> Iterator[Callable[[int], None]]:
    rates = (progress.DownloadColumn(), progress.TransferSpeedColumn(), progress.TimeRemainingColumn())
    with _bar(_name_column(), progress.BarColumn(), *rates) as bar:
        task = bar.add_task(printable(name), total=size)
        yield lambda done: bar.update(task, completed=done)


def _name_column() -> progress.TextColumn:
    return progress.TextColumn("{task.description}", markup=False)


def _bar(*columns: progress.ProgressColumn) -> progress.Progress:
    return progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
