"""From an uploaded SRT, WebVTT or ASS file to clean WebVTT."""

import html
import re
import unicodedata

from langcodes import Language, standardize_tag, tag_is_valid
from msgspec import Struct
from pysubs2.formats.webvtt import WebVTTFormat

from media.captions.code_pages import decode
from media.captions.cues import Cue, read_cues
from media.errors import UnusableMedia

MAX_BYTES = 5 * 2**20
CUES_SHOWN, CHARACTERS_SHOWN = 3, 200

# The mark of a lost letter, or UTF-8 that was once opened as Windows-1252.
GARBLED = re.compile("\ufffd|[a-z]Ã[¡-¿]|â€|(?:[ÎÏÐÑ×ØÙ][^\0-\x7fÀ-ÿ]){3}")
CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f\ufeff]")


class Captions(Struct, frozen=True):
    vtt: str
    cues: int
    encoding: str
    first_cues: list[str]


def caption_language(text: str) -> tuple[str, str]:
    """The standard form of a language tag, and the language's own name for itself."""
    if not (re.fullmatch(r"[A-Za-z]{2,3}([_-][A-Za-z0-9]{1,8}){0,4}", text) and tag_is_valid(text)):
        raise UnusableMedia(f"“{text[:40]}” is not a language tag. Use one such as en, de or pt-BR.")
    tag = standardize_tag(text)
    name = Language.get(tag).autonym()
    return tag, name[:1].upper() + name[1:]


def read_captions(data: bytes, encoding: str = "") -> Captions:
    if not data.strip():
        raise UnusableMedia("The file is empty.")
    text, encoding = decode(data, encoding)
    text = _composed(text).replace("\r\r\n", "\n")
    lines = [CONTROL.sub("", line).strip() for line in re.split("\r\n|\r|\n", text)]
    for number, line in enumerate(lines, 1):
        if GARBLED.search(line):
            raise UnusableMedia(
                f"Line {number} has letters that were garbled before it was saved: “{line[:60]}”."
            )
    if not (cues := read_cues(lines)):
        raise UnusableMedia(
            "The file has no captions in it. It must be SRT, WebVTT or ASS, with times and text."
        )
    return Captions("\n".join(["WEBVTT\n", *map(_block, cues)]), len(cues), encoding, _first_cues(cues))


def _composed(text: str) -> str:
    """NFC, a few words at a time, since its time grows with the square of a run of accents."""
    return re.sub(r"(?s).{0,199}\s|.{1,200}", lambda words: unicodedata.normalize("NFC", words[0]), text)


def _block(cue: Cue) -> str:
    start, end = map(WebVTTFormat.ms_to_timestamp, (cue.start, cue.end))
    return " ".join([start, "-->", end, *cue.settings]) + f"\n{cue.text}\n"


def _first_cues(cues: list[Cue]) -> list[str]:
    """As plain text. Those in ASCII are passed over, since they look right in any code page."""
    telling = [cue for cue in cues if not cue.text.isascii()] or cues
    return [
        html.unescape(re.sub("<[^<>]*>", "", cue.text))[:CHARACTERS_SHOWN] for cue in telling[:CUES_SHOWN]
    ]
