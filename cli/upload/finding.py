"""Which files to import, and which caption files belong to each."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import langcodes
from msgspec import Struct

# Only for choosing among a folder's files. The server goes by content, and a file that is named is sent.
MEDIA = re.compile(
    r"\.(3g[p2]|asf|avi|divx|dv|f4v|flv|gif|m2t|m2ts|m2v|m4v|mkv|mod|mov|mp4|mpeg|mpg|mts|mxf|og[gmv]|qt|rm"
    r"|rmvb|tod|ts|vob|webm|wmv|y4m|aac|aiff?|flac|m4[ab]|mka|mp3|oga|opus|wav|wma)",
    re.IGNORECASE,
)
CAPTIONS = re.compile(r"\.(srt|vtt|ass|ssa)", re.IGNORECASE)
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}([_-][A-Za-z0-9]{1,8})*")
NOT_LANGUAGES = ("sdh", "cc", "forced", "default", "old", "new", "bak")


class Find(Struct, frozen=True):
    path: Path
    captions: dict[str, Path]  # By language.


def find(paths: Iterable[Path], language: str) -> tuple[list[Find], list[Path]]:
    """The files to import, in order, and those that are passed over."""
    videos: dict[Path, None] = {}
    seen: dict[Path, None] = {}
    for path in paths:
        for file in _files_under(path) if path.is_dir() else [path]:
            seen[file] = None
            is_named = file == path and not CAPTIONS.fullmatch(file.suffix)
            if is_named or MEDIA.fullmatch(file.suffix) or _is_folder(file):
                videos[file] = None

    captions: dict[Path, dict[str, Path]] = {}
    for folder in {video.parent for video in videos}:
        names = os.listdir(folder)  # noqa: PTH208
        own = [name for name in names if folder / name in videos or MEDIA.fullmatch(Path(name).suffix)]
        for video, by_language in match_captions(own, names, language).items():
            captions[folder / video] = {tag: folder / name for tag, name in by_language.items()}

    finds = [Find(video, captions.get(video, {})) for video in videos]
    used = {file for found in finds for file in (found.path, *found.captions.values())}
    return finds, [file for file in seen if file not in used]


def match_captions(videos: Sequence[str], names: Sequence[str], language: str) -> dict[str, dict[str, str]]:
    """A caption file belongs to the videos whose name is the longest start of its own, up to a dot."""
    by_stem = defaultdict(list)
    for video in videos:
        by_stem[video].append(video)
        by_stem[Path(video).stem].append(video)
    matched: dict[str, dict[str, str]] = defaultdict(dict)
    # Of two in one language the plainer name wins, so talk.en.srt before talk.en.forced.srt.
    for name in sorted(names, key=lambda name: (name.count("."), name)):
        if CAPTIONS.fullmatch(Path(name).suffix):
            words = name.split(".")[:-1]
            for cut in range(len(words), 0, -1):
                if owners := by_stem.get(".".join(words[:cut])):
                    tag = next(filter(None, map(language_tag, words[cut:])), language)
                    for video in owners:
                        matched[video].setdefault(tag, name)
                    break
    return dict(matched)


def language_tag(word: str) -> str | None:
    """From a tag or a language's name, in the form in which the server keeps it."""
    if word.lower() in NOT_LANGUAGES:
        return None
    if LANGUAGE_TAG.fullmatch(word) and langcodes.tag_is_valid(word):
        return langcodes.standardize_tag(word)
    with suppress(LookupError):
        named = langcodes.find(word)
        if word.casefold() in (named.display_name().casefold(), named.autonym().casefold()):
            return str(named)
    return None


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()  # A link may lead in a circle.


def _files_under(folder: Path) -> Iterator[Path]:
    """Hidden files are left out, among them the ._name twins that macOS puts on memory cards."""
    if not os.access(folder, os.R_OK | os.X_OK):
        yield folder  # To be reported as a failure, without stopping the rest.
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if _is_folder(path):
            yield from _files_under(path)
        else:
            yield path
