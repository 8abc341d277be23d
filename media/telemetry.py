"""Telling machine data from subtitles. Drones and dashcams log their position in a subtitle track.

Makers' words differ, so it goes by form: the same line over and over, filled with measurements.
"""

import re
from collections import Counter
from collections.abc import Sequence

NUMBER = re.compile(r"[A-Za-z]*\d[\dA-Za-z]*(?:[.,]\d+[A-Za-z]*)?")
WORD = re.compile(r"[^\W\d_]+")
MARKUP = re.compile(r"<[^<>]*>|&#?\w+;")
# Degrees to within a hundred metres or so: as a decimal, with minutes, or scaled to a whole number.
COORDINATE = re.compile(r"\d\.\d{3}|\d,\d{4}|\d\s?(?:°|º|deg)\s?\d|\d{7}")
SHARE = 1 / 3  # of the cues; the rest may only say that there is no signal
MAX_CUE = 2000  # characters that are looked at


def is_telemetry(cues: Sequence[str]) -> bool:
    """`cues` are the texts of one track."""
    texts = [MARKUP.sub(" ", cue[:MAX_CUE]) for cue in cues]
    if len(texts) == 1:
        return _is_mostly_numbers(texts[0])
    readings = (text for text in texts if _is_mostly_numbers(text) or len(COORDINATE.findall(text)) >= 2)
    forms = Counter(tuple(_words(text)) for text in readings)
    return sum(count for count in forms.values() if count > 1) > SHARE * len(texts)


def telemetry_warning(label: str) -> str:
    return f"The track “{label}” holds machine data, such as a GPS position, so it is not shown as captions."


def cue_texts(text: str) -> list[str]:
    """Of WebVTT or SRT."""
    blocks = re.split(r"\n\s*\n", text)
    return [block.partition("-->")[2].partition("\n")[2] for block in blocks if "-->" in block]


def _is_mostly_numbers(text: str) -> bool:
    """More than a sum or a score has: several fractions, many numbers, or a long code."""
    numbers = NUMBER.findall(text)
    fractions = sum(not number.isalnum() for number in numbers)
    is_measured = fractions >= 2 or len(numbers) >= 5 or any(len(number) >= 16 for number in numbers)
    return is_measured and len(_words(text)) <= 2 * len(numbers)


def _words(text: str) -> list[str]:
    return WORD.findall(NUMBER.sub(" ", text))
