"""Which files to import, under which titles, and with which caption files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

import click
from msgspec import Struct

from media.captions.sidecars import match_captions
from media.filenames import is_captions, is_hidden, is_media, natural_order, titles


class FoundFile(Struct, frozen=True):
    path: Path
    title: str
    captions: dict[str, Path]  # By language.
    folder: Path | None  # The one that was named, if it was found in one.
    folder_path: str  # From that folder's own name on.


def find(paths: Iterable[Path], language: str) -> tuple[list[FoundFile], list[Path]]:
    """The files to import, in order, and those that are passed over."""
    videos: dict[Path, PurePosixPath] = {}  # Each with its path from the file or folder that was named.
    seen: dict[Path, Path | None] = {}  # Each with the folder that was named.
    for path in paths:
        top = path.resolve().name if path.name in ("", "..") else path.name
        for file in _files_under(path) if path.is_dir() else [path]:
            seen.setdefault(file, None if file == path else path)
            is_named = file == path and not is_captions(file.name)
            if is_named or is_media(file.name) or _is_folder(file):
                videos.setdefault(file, PurePosixPath(top or "/", file.relative_to(path)))

    captions: dict[Path, dict[str, Path]] = {}
    for folder in {video.parent for video in videos}:
        names = os.listdir(folder)  # noqa: PTH208
        own = [name for name in names if folder / name in videos or is_media(name)]
        for video, by_language in match_captions(own, names, language).items():
            captions[folder / video] = {tag: folder / name for tag, name in by_language.items()}

    titled = zip(videos, titles(list(videos.values())), strict=True)
    files = [
        FoundFile(video, title, captions.get(video, {}), seen[video], click.format_filename(videos[video]))
        for video, title in titled
    ]
    used = {file for found in files for file in (found.path, *found.captions.values())}
    return files, [file for file in seen if file not in used]


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()  # A link may lead in a circle.


def _files_under(folder: Path) -> Iterator[Path]:
    if not os.access(folder, os.R_OK | os.X_OK):
        yield folder  # To be reported as a failure, without stopping the rest.
        return
    for path in sorted(folder.iterdir(), key=lambda path: natural_order(path.name)):
        if is_hidden(path.name):
            continue
        if _is_folder(path):
            yield from _files_under(path)
        else:
            yield path
