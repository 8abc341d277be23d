"""Which collection each file joins: the one that was named, or its folder's."""

import hashlib
import os
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import click

from cli.upload.finding import FoundFile
from cli.upload.server import Failure, Server
from cli.upload.terminal import say


def named_collection(server: Server, collection_id: str) -> str:
    try:
        return _announced(server, server.json("GET", f"/api/collections/{collection_id}"))
    except Failure as error:
        raise click.ClickException(f"--collection {collection_id}: {error}") from error


def folder_collections(server: Server, files: list[FoundFile], visibility: str) -> dict[Path | None, str]:
    """Their IDs, by folder. A folder that can have none is imported all the same."""
    collections: dict[Path | None, str] = {}
    for folder in dict.fromkeys(found.folder for found in files if found.folder):
        try:
            own = [found for found in files if found.folder == folder]
            if collection := _collection_of(server, folder, own, visibility):
                collections[folder] = _announced(server, collection)
        except Failure as error:
            say(f"{click.format_filename(folder)}: it does not become a collection. {error}", "yellow")
    return collections


def _collection_of(server: Server, folder: Path, files: list[FoundFile], visibility: str) -> Any:
    """The server knows a folder that has moved by its files. Any other is known by where it is."""
    listing = [
        {"path": found.folder_path, "size": found.path.stat().st_size}
        for found in files
        if os.path.isfile(found.path)  # noqa: PTH113  Unlike Path's, it never raises.
    ]
    answer = server.json("POST", "/api/uploads/preflight", json={"files": listing})
    for known in answer.get("folders", []):  # An older server has no collections.
        if known["refusal"]:
            raise Failure(known["refusal"])
        place = f"folder:{hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()}"
        is_by_place = not known["collection"] and not _holds_other_files(server, place, answer["videos"])
        key = place if is_by_place else known["import_key"]
        wanted = {"title": known["title"], "visibility": visibility, "import_key": key}
        return server.json("POST", "/api/collections", json=wanted)
    return None


def _holds_other_files(server: Server, import_key: str, videos: list[Any]) -> bool:
    """As when a memory card or a folder of exports is used again. Its earlier collection may be shared."""
    holding = {
        each for video in videos if video["duplicate"] for each in video["duplicate"]["collection_ids"]
    }
    earlier = server.json("GET", "/api/collections", params={"import_key": import_key})["collections"]
    return any(each["video_count"] and each["id"] not in holding for each in earlier)


def _announced(server: Server, collection: dict[str, Any]) -> str:
    link = urljoin(server.url, collection["url"])
    held = f", holding {collection['video_count']:,} already" if collection["video_count"] else ""
    say(f"Collection “{collection['title']}”, {collection['visibility']}{held}: {link}")
    if collection["has_password"]:
        say("Its password opens all its videos, private ones too.", "yellow")
    return str(collection["id"])
