"""A video's chapters: the edited ones, or else a list of times in its description, or else its file's."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Annotated, Literal

import msgspec

from media.plan import Chapter, Plan
from models.videos import Video
from web.views.markdown import as_text
from web.views.times import TIME, seconds_of, time_of

MAX_CHAPTERS = 500
MAX_CHAPTER_TITLE = 200

_TIME = rf"[(\[]?({TIME})(?: ?[-–] ?{TIME})?[)\]]?"  # Perhaps in brackets, or with its end.
_MARK = "[-–—:|•·]"
TIME_FIRST = re.compile(rf"{_TIME}(?: ?{_MARK}+ | |{_MARK}(?![0-9]))(.+)")
TIME_LAST = re.compile(rf"(.+?)(?: ?{_MARK}+ | ){_TIME}")
BULLET = re.compile(rf"^{_MARK} ")
OF_THE_DAY = re.compile(r"[ap]\.?m\b", re.IGNORECASE)

ChapterSource = Literal["edited", "description", "file"]


class ChapterStart(msgspec.Struct, frozen=True):
    start: Annotated[float, msgspec.Meta(ge=0, le=10**6, description="Seconds")]
    title: str


class ChaptersRefused(Exception):
    """The message says why."""


def chapters_of(video: Video, plan: Plan | None) -> tuple[list[Chapter], ChapterSource]:
    duration = plan.duration if plan else float("inf")
    if video.chapters is not None:
        return _with_ends(msgspec.convert(video.chapters, list[ChapterStart]), duration), "edited"
    if len(listed := _with_ends(listed_in(video.description), duration)) > 1:
        return listed, "description"
    return list(plan.chapters) if plan else [], "file"


def listed_in(description: str) -> list[ChapterStart]:
    """The first run of lines that each have a later time. A sentence that ends in one is seldom a chapter."""
    lines = _lines(as_text(description)) if ":" in description else []
    for has_times, group in groupby(lines, key=lambda line: bool(_read(line))):
        run = list(group)
        starts = [start for line in run if (start := _read(line))]
        is_list = has_times and len(run) > 1 and (starts[0].start == 0 or all(map(TIME_FIRST.match, run)))
        is_timetable = all(OF_THE_DAY.match(each.title) for each in starts)
        if is_list and not is_timetable and all(one.start < other.start for one, other in pairwise(starts)):
            return starts[:MAX_CHAPTERS]
    return []


def edited(given: str | Sequence[ChapterStart], duration: float | None) -> list[ChapterStart]:
    """Checked, and in order. Text has one on each line, such as `1:05 The second part`."""
    starts = [_read_or_refuse(line) for line in _lines(given)] if isinstance(given, str) else given
    if len(starts) > MAX_CHAPTERS:
        raise ChaptersRefused(f"A video has at most {MAX_CHAPTERS} chapters.")
    starts = sorted((ChapterStart(c.start, " ".join(c.title.split())) for c in starts), key=lambda c: c.start)
    for before, each in zip([None, *starts], starts, strict=False):
        which = f"The chapter at {time_of(each.start)}"
        if not 0 < len(each.title) <= MAX_CHAPTER_TITLE:
            raise ChaptersRefused(f"{which} needs a title of 1 to {MAX_CHAPTER_TITLE} characters.")
        if duration and each.start >= duration:
            raise ChaptersRefused(f"{which} starts after the video's end, at {time_of(int(duration))}.")
        if before and before.start == each.start:
            raise ChaptersRefused(f"Two chapters start at {time_of(each.start)}.")
    return starts


def as_lines(chapters: Sequence[Chapter]) -> str:
    """As `edited` reads them."""
    return "\n".join(f"{time_of(chapter.start)} {chapter.title}" for chapter in chapters)


def _lines(text: str) -> list[str]:
    return [BULLET.sub("", " ".join(words)) for line in text.splitlines() if (words := line.split())]


def _read(line: str) -> ChapterStart | None:
    if match := TIME_FIRST.fullmatch(line):
        return ChapterStart(seconds_of(match[1]), match[2])
    if match := TIME_LAST.fullmatch(line):
        return ChapterStart(seconds_of(match[2]), match[1])
    return None


def _read_or_refuse(line: str) -> ChapterStart:
    if start := _read(line):
        return start
    raise ChaptersRefused(f"“{line[:80]}” is not a chapter. Give a time and a title, as in “1:05 Questions”.")


def _with_ends(starts: Sequence[ChapterStart], duration: float) -> list[Chapter]:
    """A replacement may be shorter than the video that they were written for."""
    if not (within := [each for each in starts if each.start < duration]):
        return []
    last_end = duration if duration < float("inf") else within[-1].start
    ends = [*(each.start for each in within[1:]), last_end]
    return [Chapter(each.start, end, each.title) for each, end in zip(within, ends, strict=True)]
