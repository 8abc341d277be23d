"""Importing one file, with the caption files beside it."""

import os
from pathlib import Path
from urllib.parse import quote, urljoin

import click
from msgspec import Struct

from cli.upload.finding import Find
from cli.upload.original import Original
from cli.upload.report import Report
from cli.upload.sending import Sender
from cli.upload.server import Failure, Server
from cli.upload.terminal import bytes_bar, say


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
    with report.catching():
        _send(sender, found, options, report, f"{place} {click.format_filename(found.path.name)}")
        video = server.json("GET", f"/api/videos/{report.video_id}")
        report.watch_url, report.visibility = urljoin(server.url, video["watch_url"]), video["visibility"]
        report.note(video)
        # Copies of a file are one video, whose captions they would overwrite in turn.
        taken = captioned.setdefault(report.video_id, set())
        for language, path in found.captions.items():
            file_name = click.format_filename(path.name)
            if options.replaces and not options.replace_captions:
                report.warn(f"{file_name}: not sent. To send it, use --replace-captions.")
            elif language in taken:
                report.warn(f"{file_name}: a copy of this video came first.")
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
        with bytes_bar(f"{name}: reading", original.size) as show:
            key = original.import_key(show)

        def send(**fields: str) -> str:
            fields |= {"filename": found.path.name, "import_key": key}
            with bytes_bar(name, original.size) as show:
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
