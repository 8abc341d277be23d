"""Telling machine data from subtitles. Drones and dashcams log their position in a subtitle track.

Makers' words differ, so it goes by form: the same line over and over, filled with measurements.
"""

import html
import re
from collections import Counter
from collections.abc import Sequence

NUMBER = re.compile(r"[A-Za-z]*\d[\dA-Za-z]*(?:[.,]\d+[A-Za-z]*)?")
WORD = re.compile(r"[^\W\d_]+")
STYLE = re.compile(r"</?(?:font\b[^<>]*|[biu])>")
# Degrees to within a hundred metres or so: as a decimal, with minutes, or scaled to a whole number.
COORDINATE = re.compile(r"(?<![\d:+])\d+\.\d{3}|\d[.,]\d{4}|\d\s?(?:°|º|deg)\s?\d|\d{7}")
LABELLED = re.compile(r"[^\W\d]\s?[:=]\s?[-+]?\d")
CODE = 8  # characters, as in a geohash or a dump of bytes
SHARE = 1 / 3
MAX_CUE = 2000  # characters that are looked at


def is_telemetry(cues: Sequence[str]) -> bool:
    """`cues` are the texts of one track."""
    texts = [STYLE.sub(" ", html.unescape(cue[:MAX_CUE])).strip() for cue in cues]
    if len(texts) == 1:
        is_dense = _is_measurements(texts[0]) and len(NUMBER.findall(texts[0])) >= 4
        return is_dense or (_has_position(texts[0]) and not texts[0].endswith((".", "!", "?", "。")))
    readings = [text for text in texts if _has_position(text) or _is_measurements(text)]
    forms = Counter(map(_words, readings))
    # A position in words that change, such as a street's name, counts for half.
    score = sum(1 if forms[_words(text)] > 1 else _has_position(text) / 2 for text in readings)
    # Other lines count once each: most of a track may only say that there is no signal.
    others = set(map(_words, texts)) - forms.keys()
    return score > SHARE * (len(readings) + len(others))


def telemetry_warning(label: str) -> str:
    return f"The track “{label}” holds machine data, such as a GPS position, so it is not shown as captions."


def cue_texts(text: str) -> list[str]:
    """Of WebVTT or SRT."""
    blocks = re.split(r"\n\s*\n", text)
    return [block.partition("-->")[2].partition("\n")[2] for block in blocks if "-->" in block]


def _has_position(text: str) -> bool:
    return len(COORDINATE.findall(text)) >= 2


def _is_measurements(text: str) -> bool:
    """Mostly numbers, and not the small, bare ones of a sum, a score or a count."""
    numbers = NUMBER.findall(text)
    fractions = sum(not number.isalnum() for number in numbers)
    is_measured = (
        fractions >= 2
        or len(LABELLED.findall(text)) >= 2
        or any(len(number) >= CODE for number in numbers)
        or (len(numbers) >= 3 and any(len(number) >= 5 for number in numbers))
        or (len(numbers) >= 4 and any(len(number) >= 3 for number in numbers))
    )
    return is_measured and len(_words(text)) <= 2 * len(numbers)


def _words(text: str) -> tuple[str, ...]:
    return tuple(WORD.findall(NUMBER.sub(" ", text)))
