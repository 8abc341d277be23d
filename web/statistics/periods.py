"""The days that are asked for."""

from datetime import date, timedelta
from typing import Annotated, Literal

from msgspec import Meta

from models.fields import now
from models.statistics.reading import Period, first_day
from web.api.operations import Input
from web.errors import ApiError, Problem

MAX_DAYS = 20 * 366

PeriodName = Literal["7d", "30d", "90d", "365d", "all"]


class PeriodQuery(Input, frozen=True):
    period: Annotated[
        PeriodName, Meta(description="So many days up to `end`, or all since the first play")
    ] = "all"
    start: Annotated[date, Meta(description="The first day, in UTC, in place of `period`")] | None = None
    end: Annotated[date, Meta(description="The last day, in UTC. It is today unless given")] | None = None


def period_of(query: PeriodQuery, subject_id: str) -> Period:
    last = query.end or now().date()
    if query.start and query.period != "all":
        raise ApiError(Problem.INVALID, "Give either `period` or `start`, and not both.")
    if query.period == "all":
        period = Period(query.start or min(first_day(subject_id) or last, last), last)
    else:
        before = min(timedelta(int(query.period.removesuffix("d")) - 1), last - date.min)
        period = Period(last - before, last)
    if period.length < 1:
        raise ApiError(Problem.INVALID, f"The period starts on {period.first}, after its end on {last}.")
    if period.length > MAX_DAYS:
        raise ApiError(Problem.INVALID, "The period is longer than 20 years.")
    return period
