"""A video's chapters: the edited ones, or else a list of times in its description, or else its file's."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Literal

import msgspec

from media.plan import Chapter, Plan
from models.videos import Video
from web.views.markdown import as_text
from web.views.times import TIME, seconds_of, time_of

MAX_CHAPTERS = 500
MAX_CHAPTER_TITLE = 200

_TIME = rf"[(\[]?(?P<time>{TIME})(?: ?[-–] ?{TIME})?[)\]]?"  # Perhaps in brackets, or with its end.
_MARK = "[-–—:|•·]"
_BULLET = r"(?:\W{0,8}|[0-9]{1,3}[.)] )"
TIME_FIRST = re.compile(rf"{_BULLET}{_TIME}(?: ?{_MARK}{{1,3}} | |{_MARK}(?![0-9]))(?P<title>.+)")
TIME_LAST = re.compile(rf"(?:\W{{1,8}} )?(?P<title>.+?)(?: ?{_MARK}{{1,3}} | ){_TIME}")
INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")  # They come along when a list is copied.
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
    """The first run of ever later times that begin their lines, or else that end them, from 0:00 on."""
    lines = _lines(as_text(description)) if ":" in description else []
    for pattern in (TIME_FIRST, TIME_LAST):
        for run in _rising([start for line in lines if (start := _read(line, pattern))]):
            is_timetable = all(OF_THE_DAY.match(each.title) for each in run)
            if len(run) > 1 and (run[0].start == 0 or (pattern is TIME_FIRST and not is_timetable)):
                return run[:MAX_CHAPTERS]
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
    return [" ".join(words) for line in INVISIBLE.sub(" ", text).splitlines() if (words := line.split())]


def _read(line: str, pattern: re.Pattern[str]) -> ChapterStart | None:
    match = pattern.fullmatch(line)
    return ChapterStart(seconds_of(match["time"]), match["title"]) if match else None


def _read_or_refuse(line: str) -> ChapterStart:
    if start := _read(line, TIME_FIRST) or _read(line, TIME_LAST):
        return start
    raise ChaptersRefused(f"“{line[:80]}” is not a chapter. Give a time and a title, as in “1:05 Questions”.")


def _rising(starts: list[ChapterStart]) -> list[list[ChapterStart]]:
    breaks = [at for at in range(1, len(starts)) if starts[at].start <= starts[at - 1].start]
    return [starts[first:end] for first, end in pairwise([0, *breaks, len(starts)])]


def _with_ends(starts: Sequence[ChapterStart], duration: float) -> list[Chapter]:
    """A replacement may be shorter than the video that they were written for."""
    if not (within := [each for each in starts if each.start < duration]):
        return []
    last_end = duration if duration < float("inf") else within[-1].start
    ends = [*(each.start for each in within[1:]), last_end]
    return [Chapter(each.start, end, each.title) for each, end in zip(within, ends, strict=True)]
