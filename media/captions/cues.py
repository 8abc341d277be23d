"""The cues in the lines of an SRT, WebVTT or ASS file."""

import html
import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

import pysubs2
from msgspec import Struct
from pysubs2.time import timestamp_to_ms

from media.errors import UnusableMedia

TIME = r"(?:([0-9]{1,3}):)?([0-5]?[0-9]):([0-5]?[0-9]|60(?=[.,]0+\b))(?:[.,]([0-9]+))?"
TIMING = re.compile(rf"{TIME}\s*(?:[-–—]{{1,3}} ?>|→)\s*{TIME}(\s.*)?")
MEANT_AS_TIMING = re.compile(r"-?\d{1,9}:\d{1,9}(.{0,20}->|:\d{1,9}[.,]\d{1,9}\W{1,9}\d{1,9}:)")
FULL_TIME = re.compile(r"-?\d{1,9}:\d{1,9}:\d{1,9}[.,]\d{3}")
SETTING = re.compile(r"(?:vertical|line|position|size|align):[\w.,%-]+")
VTT_ASIDE = re.compile(r"NOTE(\s|$)|(STYLE|REGION)$")
VTT_TAG = re.compile(
    r"(</?(?:[ibuc]|ruby|rt|v|lang)(?:\.[\w.-]+)?>|<(?:v|lang)[\w.-]* [^<>]*>|<[\d:.]{9,13}>)"
)
SRT_TAG = re.compile(r"(</?[ibu]>)", re.IGNORECASE)
UNSHOWN_TAG = re.compile(r"</?(?:font\b[^<>]*|s)>|\{\\[^{}]*\}", re.IGNORECASE)
ASS_OVERRIDE = re.compile(r"\{([^{}]*)\}")


class Cue(Struct, frozen=True):
    start: int  # milliseconds
    end: int
    text: str  # in WebVTT's markup
    settings: tuple[str, ...] = ()


def read_cues(lines: list[str]) -> list[Cue]:
    """Those that a viewer would see, in order."""
    is_ass = "[Script Info]" in lines or "[Events]" in lines
    cues = (_ass_cues if is_ass else _timed_cues)(lines)
    return sorted((cue for cue in cues if cue.text and cue.end > cue.start), key=lambda cue: cue.start)


def _timed_cues(lines: list[str]) -> Iterator[Cue]:
    """SRT and WebVTT.

    pysubs2 would show comments, cue names and mistyped timings as text, and lose placing and a last number.
    """
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    numbers = range(1, len(lines) + 1)
    for first in (0, 1):
        if not any(lines[1 - first :: 2]):  # Some editors put a blank line after every line.
            lines, numbers = lines[first::2], numbers[first::2]
            break
    is_numbered = any(
        line.isdecimal() for line in takewhile(lambda line: not _looks_like_timing(line), lines)
    )
    timings = _timings(lines, numbers, is_vtt, is_numbered)
    # A program that rounds 1.9996 s writes 01,1000. Where other times have four digits too, it is a tenth.
    fractions = {fraction for timing in timings.values() for fraction in timing.group(4, 8) if fraction}
    carries = {fraction for fraction in fractions if len(fraction) > 3} == {"1000"}
    for index, following in pairwise([*timings, len(lines)]):
        *times, settings = timings[index].groups("0")
        start, end = _milliseconds(times[:4], carries), _milliseconds(times[4:], carries)
        if end < start:
            raise UnusableMedia(f"The caption on line {numbers[index]} ends before it starts.")
        said = _said(lines[index + 1 : following], is_vtt, is_numbered, is_last=following == len(lines))
        pieces = (VTT_TAG if is_vtt else SRT_TAG).split(UNSHOWN_TAG.sub("", "\n".join(said)))
        pieces[::2] = (_escaped(re.sub(r"&#?\w+;", _character, piece)) for piece in pieces[::2])
        pieces[1::2] = (tag.replace("-->", ">") if is_vtt else tag.lower() for tag in pieces[1::2])
        yield Cue(start, end, _without_blank_lines("".join(pieces)), tuple(SETTING.findall(settings)))


def _timings(lines: list[str], numbers: range, is_vtt: bool, is_numbered: bool) -> dict[int, re.Match[str]]:
    """The lines that time a cue. A cue's text may have times and arrows too, as an agenda has."""
    timings: dict[int, re.Match[str]] = {}
    candidates = [index for index, line in enumerate(lines) if _looks_like_timing(line)]
    for index in candidates:
        line, match = lines[index], TIMING.fullmatch(lines[index])
        earlier, previous = (lines[at] if at >= 0 else "" for at in (index - 2, index - 1))
        is_usual = _time_format(line) == _time_format(lines[candidates[0]])
        if is_numbered:
            opens_cue = (is_usual or not earlier) if previous.isdecimal() else (is_usual and not previous)
        else:
            is_times_alone = match is not None and all(":" in word for word in (match[9] or "").split())
            opens_cue = (is_usual and is_times_alone) if previous else (is_usual or is_times_alone)
        if not (opens_cue or FULL_TIME.match(line) or (is_vtt and match and "-->" in line)):
            continue
        if not match:
            raise UnusableMedia(
                f"Line {numbers[index]} has times that cannot be read: “{line[:60]}”. "
                "They should look like 00:01:02,500 --> 00:01:04,000."
            )
        timings[index] = match
    return timings


def _looks_like_timing(line: str) -> bool:
    return bool(TIMING.fullmatch(line) or MEANT_AS_TIMING.match(line))


def _time_format(line: str) -> str:
    """Of the time that it starts with, such as 0:0:0.0."""
    return re.sub(r"\d+", "0", re.split(r"[^\d:.,]", line)[0]).replace(",", ".")


def _said(between: list[str], is_vtt: bool, is_numbered: bool, is_last: bool) -> list[str]:
    """Of the lines between one timing and the next, those that are not comments or the next cue's name."""
    paragraphs = [list(group) for has_text, group in groupby(between, bool) if has_text]
    if paragraphs and not is_last:
        is_apart = len(between) > 1 and between[-1] and not between[-2]
        is_number = paragraphs[-1][-1].isdecimal()
        if (is_apart and (is_number or (is_vtt and any(between[:-1])))) or (is_number and is_numbered):
            paragraphs[-1].pop()
    return [
        line
        for place, paragraph in enumerate(paragraphs)
        if not (is_vtt and paragraph and (place or not between[0]) and VTT_ASIDE.match(paragraph[0]))
        for line in paragraph
    ]


def _ass_cues(lines: list[str]) -> Iterator[Cue]:
    """pysubs2 reads the file. Its `parse_tags` takes time that grows with the square of a line's tags."""
    try:
        script = pysubs2.SSAFile.from_string("\n".join(lines), "ssa" if "[V4 Styles]" in lines else "ass")
    except (ValueError, IndexError, KeyError, TypeError) as error:
        raise UnusableMedia(f"The ASS file cannot be read: {str(error)[:100]}.") from error
    for event in script.events:
        if event.is_comment:
            continue
        style = script.styles.get(event.style)
        is_italic, is_drawing, text = bool(style and style.italic), False, ""
        pieces = ["", *ASS_OVERRIDE.split(event.text)]
        for override, words in zip(pieces[::2], pieces[1::2], strict=True):
            for tag, level in re.findall(r"\\([ip])(\d)", override):
                is_italic = level != "0" if tag == "i" else is_italic
                is_drawing = level != "0" if tag == "p" else is_drawing
            if words and not is_drawing:
                text += f"<i>{_escaped(words)}</i>" if is_italic else _escaped(words)
        text = re.sub(r"\\[nh]", " ", text.replace("</i><i>", "")).replace(r"\N", "\n")
        yield Cue(max(0, event.start), event.end, _without_blank_lines(text))


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if len(entity[0]) < 40 else entity[0]


def _escaped(text: str) -> str:
    return html.escape(text, quote=False)


def _without_blank_lines(text: str) -> str:
    """A blank line would end the cue."""
    return "\n".join(line.strip() for line in text.splitlines() if line.strip())


def _milliseconds(time: list[str], carries: bool) -> int:
    *clock, fraction = time
    rest = 1000 if carries and fraction == "1000" else int(fraction[:3].ljust(3, "0"))
    return timestamp_to_ms(clock) + rest
