"""Giving a video a new file, with `--replace`."""

from pathlib import Path

import click

from cli.upload.finding import FoundFile
from cli.upload.importing import opened, send_captions
from cli.upload.report import Report, latest_source
from cli.upload.sending import Sender
from cli.upload.server import Server


def replace_file(sender: Sender, path: Path, video_id: str, report: Report) -> None:
    server, address = sender.server, f"/api/videos/{video_id}"
    with report.catching():
        server.json("GET", address)  # A wrong ID is told before a large file is read.
        with opened(sender, path) as (key, send):
            there = _source_there(server, address, key)
            report.source_id = there or send(replaces=video_id)
        report.action, report.video_id = "skipped" if there else "replaced", video_id
        report.look_up(server)


def follow_with_captions(server: Server, found: FoundFile, report: Report, *, is_wanted: bool) -> None:
    """Only once the new file plays, so that a replacement that fails leaves the captions too."""
    is_playing = not report.errors
    for language, path in found.captions.items():
        if is_wanted and is_playing:
            send_captions(server, report, language, path, replace=True)
        else:
            advice = "" if is_wanted else " To send it, use --replace-captions."
            report.warn(f"{click.format_filename(path.name)}: not sent.{advice}")


def _source_there(server: Server, address: str, key: str) -> str | None:
    """The ID under which the video plays this file, or is about to."""
    video = server.json("GET", address)
    source, unwanted = video["current_source"], video["next_source"]
    if video["manifest_url"] and source["import_key"] == key:
        # It supersedes a replacement as any file does, but a second copy would push out the previous file.
        if unwanted and unwanted == video["previous_source"]:
            server.json("POST", f"{address}/cancel")
        elif unwanted:
            server.json("DELETE", f"{address}/sources/{unwanted['id']}")
        return str(source["id"])
    source = latest_source(video)
    return source["id"] if source.get("import_key") == key and not video["is_failed"] else None
