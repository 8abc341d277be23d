"""What a file's name tells: its kind, its title, and its place in a folder."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from natsort import natsort_keygen, ns

MAX_TITLE = 300

# For titles, and for choosing among a folder's files. Processing goes by content.
_MEDIA = re.compile(
    r"\.(3g[p2]|asf|avi|divx|dv|f4v|flv|gif|h26[45]|hevc|ivf|m2t|m2ts|m[124]v|mkv|mod|mov|mp4|mpeg|mpg|mts|mxf"
    r"|og[gmv]|qt|rm|rmvb|tod|ts|vob|webm|wmv|wtv|y4m|aac|aiff?|flac|m4[ab]|mka|mp3|oga|opus|wav|wma)\Z",
    re.IGNORECASE,
)
_CAPTIONS = re.compile(r"\.(srt|vtt|ass|ssa)\Z", re.IGNORECASE)

_INVISIBLE = ("Cc", "Cf", "Me", "Mn", "Zl", "Zp", "Zs")
_FILLERS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"  # Hangul, Braille and music that draw nothing.

_natural = natsort_keygen(alg=ns.IGNORECASE)


def is_media(name: str) -> bool:
    return bool(_MEDIA.search(name))


def is_captions(name: str) -> bool:
    return bool(_CAPTIONS.search(name))


def is_hidden(name: str) -> bool:
    """Among them are the ._name twins that macOS puts on memory cards."""
    return name.startswith(".")


def stem(name: str) -> str:
    """Only a known extension is taken off, since "Lecture 3.2" and "Node.js" have none."""
    return _MEDIA.sub("", name)


def natural_order(name: str) -> tuple[Any, str]:
    """A sort key by which 2 comes before 10, and "3.mp4" before "3.1.mp4"."""
    return _natural(stem(name)), name


def as_title(text: str) -> str:
    """Empty if nothing of it would show."""
    # macOS keeps a name's accents apart from their letters. Joining them is quadratic, so cut first.
    title = unicodedata.normalize("NFC", text.strip()[:MAX_TITLE])[:MAX_TITLE].rstrip()
    return "" if is_blank(title) else title


def is_blank(text: str) -> bool:
    """Only spaces, control and format characters, fillers, and marks with no letter to sit on."""
    return all(each in _FILLERS or unicodedata.category(each) in _INVISIBLE for each in text)


def titles(paths: Sequence[PurePosixPath]) -> list[str]:
    """Such as "Week 1 / Intro". Each path starts at the file or folder that was chosen.

    A folder that was chosen alone tells no video from another, so its name is left out.
    """
    is_one_folder = len({path.parts[0] for path in paths}) == 1
    names = ([*path.parts[int(is_one_folder) : -1], stem(path.name)] for path in paths)
    return [" / ".join(parts)[-MAX_TITLE:] for parts in names]
