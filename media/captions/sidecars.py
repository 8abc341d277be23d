"""Sidecars, the caption files beside a video: whose each one is, and in which language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

import langcodes

from media.filenames import is_captions

UNDETERMINED = "und"
LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}([_-][A-Za-z0-9]{1,8})*")
NOT_LANGUAGES = ("sdh", "cc", "forced", "default", "old", "new", "bak")
# A file of any format may be sent, so this goes by form. The ".2" of "Lecture 3.2" is no extension.
EXTENSION = re.compile(r"\.\d?[A-Za-z][A-Za-z0-9]*\Z")


def match_captions(videos: Iterable[str], names: Iterable[str], language: str) -> dict[str, dict[str, str]]:
    """Of the names in one folder, each video's caption files by language."""
    matched: dict[str, dict[str, str]] = defaultdict(dict)
    # Of two in one language the plainer name wins, so talk.en.srt before talk.en.forced.srt.
    plainest_first = sorted(names, key=lambda name: (name.count("."), name))
    for name, owners, words in owned_captions(videos, plainest_first):
        tag = next(filter(None, map(language_tag, words)), language)
        for video in owners:
            matched[video].setdefault(tag, name)
    return dict(matched)


def owned_captions(videos: Iterable[str], names: Iterable[str]) -> Iterator[tuple[str, set[str], list[str]]]:
    """Each caption file that has videos, with those and the remaining words of its name.

    It belongs to the videos whose name is the longest start of its own, up to a dot.
    """
    by_stem = defaultdict(set)
    for video in videos:
        by_stem[video].add(video)
        by_stem[EXTENSION.sub("", video)].add(video)
    for name in filter(is_captions, names):
        words = name.split(".")[:-1]
        for cut in range(len(words), 0, -1):
            if owners := by_stem.get(".".join(words[:cut])):
                yield name, owners, words[cut:]
                break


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
