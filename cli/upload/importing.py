"""Importing one file, with the caption files beside it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import click
from msgspec import Struct

from cli.upload.finding import FoundFile
from cli.upload.original import Original
from cli.upload.report import Report
from cli.upload.sending import Sender
from cli.upload.server import Failure, Server
from cli.upload.terminal import bytes_bar, say


class Options(Struct, frozen=True):
    visibility: str
    replace_captions: bool
    collection_id: str | None


def import_file(
    sender: Sender,
    found: FoundFile,
    options: Options,
    report: Report,
    captioned: dict[str | None, set[str]],
    place: str,
) -> None:
    """`captioned` gathers the languages that this run has sent, by video."""
    server = sender.server
    destination = {}
    if options.collection_id:
        destination = {"collection": options.collection_id, "path": found.folder_path}
    with report.catching():
        with opened(sender, found.path, f"{place} ") as (key, send):
            if videos := server.json("GET", "/api/videos", params={"import_key": key})["videos"]:
                report.action, report.video_id = "skipped", videos[0]["id"]
            else:
                report.video_id = send(title=found.title, visibility=options.visibility, **destination)
                report.action = "uploaded"
        report.look_up(server)
        # Copies of a file are one video, whose captions they would overwrite in turn.
        taken = captioned.setdefault(report.video_id, set())
        for language, path in found.captions.items():
            if language in taken:
                report.warn(f"{click.format_filename(path.name)}: a copy of this video came first.")
            else:
                replace = options.replace_captions or report.action == "uploaded"
                send_captions(server, report, language, path, replace=replace)
        taken.update(report.captions)
        if destination:  # For one that was there, or was begun without it. Of any other, this makes sure.
            server.with_retries(
                lambda: server.request("PATCH", f"/api/uploads/{report.video_id}", json=destination)
            )
            report.collection_id = options.collection_id


@contextmanager
def opened(sender: Sender, path: Path, place: str = "") -> Iterator[tuple[str, Callable[..., str]]]:
    """A file's import key, and a function that uploads it with more metadata and gives the upload's ID."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise Failure("It is a pipe or a device, which cannot be read twice.")
    name = place + click.format_filename(path.name)
    with path.open("rb") as file:
        original = Original(file)
        with bytes_bar(f"{name}: reading", original.size) as show:
            key = original.import_key(show)

        def send(**fields: str) -> str:
            fields |= {"filename": path.name, "import_key": key}
            with bytes_bar(name, original.size) as show:
                return sender.send(original, {k: os.fsencode(v) for k, v in fields.items()}, show)

        yield key, send


def send_captions(server: Server, report: Report, language: str, path: Path, *, replace: bool) -> None:
    """The server judges whether to take them."""
    name = click.format_filename(path.name)
    with report.catching(f"{name}: "):
        address = f"/api/videos/{report.video_id}/sidecars/{quote(language, safe='')}"
        result = server.json("PUT", address, params={"replace": replace}, content=path.read_bytes())
        if result["warning"]:
            advice = " To replace them, use --replace-captions." if result["outcome"] == "conflict" else ""
            report.warn(f"{name}: {result['warning']}{advice}")
        elif result["outcome"] == "replaced":
            say(f"{report.path}: {name} has replaced the earlier captions.")
        if result["outcome"] != "telemetry":
            report.captions.append(language)
