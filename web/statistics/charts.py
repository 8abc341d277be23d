"""What the charts draw. Places are in percent, from the left and from the top, so they fit any width."""

import math
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from web.statistics.summary import DayStatistics
from web.views.times import time_of

MAX_LABELS = 5


class Label(NamedTuple):
    place: float
    text: str


class Point(NamedTuple):
    y: float
    name: str
    values: tuple[str, ...]


class Chart(NamedTuple):
    unit: str  # What one point stands for.
    points: list[Point]
    x_labels: list[Label]
    y_labels: list[Label]

    @property
    def line(self) -> str:
        """An SVG path through the points, each at the middle of its own stretch, and on to both edges."""
        step = 100 / len(self.points)
        between = " ".join(f"{(index + 0.5) * step:g},{point.y:g}" for index, point in enumerate(self.points))
        return f"M0,{self.points[0].y:g} {between} 100,{self.points[-1].y:g}"


# The longest period, in days, that each unit is for, and the first day of a bar.
UNITS: dict[str, tuple[float, Callable[[date], date]]] = {
    "day": (92, lambda day: day),
    "week": (366, lambda day: day - timedelta(day.weekday())),
    "month": (math.inf, lambda day: day.replace(day=1)),
}


def plays_chart(days: Sequence[DayStatistics]) -> Chart:
    unit = next(name for name, (longest, _) in UNITS.items() if len(days) <= longest)
    bars = [list(group) for _, group in groupby(days, lambda each: UNITS[unit][1](each.date))]
    plays = [sum(each.plays for each in bar) for bar in bars]
    ticks = _ticks(max(plays))
    points = [
        Point(
            round(100 - 100 * count / ticks[-1], 2),
            between(bar[0].date, bar[-1].date),
            (f"{count:,}", watch_time(sum(each.watch_seconds for each in bar))),
        )
        for bar, count in zip(bars, plays, strict=True)
    ]
    step = math.ceil(len(bars) / MAX_LABELS)
    x_labels = [
        Label(100 * (index + 0.5) / len(bars), f"{day:%b %Y}" if unit == "month" else f"{day.day} {day:%b}")
        for index in range(step // 2, len(bars), step)
        for day in [bars[index][0].date]
    ]
    return Chart(
        unit, points, x_labels, [Label(100 - 100 * tick / ticks[-1], _short(tick)) for tick in ticks]
    )


def retention_chart(shares: Sequence[float], duration: float | None) -> Chart:
    """With no duration, it is of several videos."""

    def place(percent: float) -> str:
        return time_of(round(duration * percent / 100, int(duration < 20))) if duration else f"{percent:g}%"

    points = [
        Point(round(100 - 100 * share, 2), f"At {place(100 * index / len(shares))}", (f"{share:.0%}",))
        for index, share in enumerate(shares)
    ]
    quarters = range(0, 101, 25)
    y_labels = [Label(100 - percent, f"{percent}%") for percent in quarters]
    return Chart("position", points, [Label(percent, place(percent)) for percent in quarters], y_labels)


def watch_time(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    if hours:
        return f"{hours:,} h {minute} min" if minute and hours < 100 else f"{round(minutes / 60):,} h"
    return f"{minute} min {second} s" if minute and second else f"{minute} min" if minute else f"{second} s"


def between(first: date, last: date) -> str:
    end = f"{last.day} {last:%b %Y}"
    if first == last:
        return end
    return f"{first.day} {first:%b}{f' {first.year}' if first.year != last.year else ''} – {end}"


def _ticks(highest: int) -> range:
    """From 0, in at most four round steps."""
    steps = (digit * 10**power for power in range(20) for digit in (1, 2, 5))
    step = next(step for step in steps if 4 * step >= highest)
    return range(0, max(highest, 1) + step, step)


def _short(number: int) -> str:
    power = min(3, (len(str(number)) - 1) // 3)
    return f"{number / 1000**power:g}{' kMB'[power]}".strip()
