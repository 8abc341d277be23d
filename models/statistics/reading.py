"""Reading a subject's statistics between two days, both included."""

from datetime import date
from typing import Any, NamedTuple

from peewee import SQL, fn

from models.database import db
from models.library.collections import Collection, Member
from models.library.contents import videos_in
from models.statistics.tables import PARTS, SITE, DailyPlay, DailyReferrer, RetentionCurve
from models.videos import KEPT, TRASHED, Video


class Period(NamedTuple):
    first: date
    last: date

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    def holds(self, day: Any) -> Any:
        return day.between(self.first.isoformat(), self.last.isoformat())


class Totals(NamedTuple):
    plays: int = 0
    milliseconds: int = 0


def first_day(subject_id: str) -> date | None:
    day = DailyPlay.select(fn.MIN(DailyPlay.day)).where(DailyPlay.subject_id == subject_id).scalar()
    return date.fromisoformat(day) if day else None


def days(subject_id: str, period: Period) -> dict[date, Totals]:
    """Only those on which something was watched."""
    rows = DailyPlay.select(DailyPlay.day, DailyPlay.plays, DailyPlay.milliseconds).where(
        DailyPlay.subject_id == subject_id, period.holds(DailyPlay.day)
    )
    return {date.fromisoformat(day): Totals(*totals) for day, *totals in db.execute(rows)}


def referrers(subject_id: str, period: Period, limit: int) -> dict[str, int]:
    """Plays by host, the most first."""
    plays = fn.SUM(DailyReferrer.plays)
    rows = DailyReferrer.select(DailyReferrer.host, plays).where(
        DailyReferrer.subject_id == subject_id, period.holds(DailyReferrer.day)
    )
    ranked = rows.group_by(DailyReferrer.host).order_by(plays.desc(), DailyReferrer.host).limit(limit)
    return {host: int(count) for host, count in db.execute(ranked)}


def retention(subject_id: str, content_id: str) -> tuple[list[int], int]:
    """Of all time: how many viewings saw each part, and how many saw any."""
    curve = RetentionCurve.get_or_none(subject_id=subject_id, content_id=content_id)
    return (curve.counts[:PARTS], curve.counts[PARTS]) if curve else ([0] * PARTS, 0)


def most_played(subject_id: str, period: Period | None, limit: int) -> list[tuple[str, str, Totals]]:
    """The IDs, titles and totals of the site's videos, or a collection's, outside the trash.

    With a period, it reads a row for each video and each day on which that was watched.
    """
    plays, milliseconds = fn.SUM(DailyPlay.plays), fn.SUM(DailyPlay.milliseconds)
    rows = DailyPlay.select(DailyPlay.subject_id, plays, milliseconds)
    if not period:
        videos = (
            Video.select(Video.id).where(KEPT)
            if subject_id == SITE
            else videos_in(subject_id, KEPT, Video.id)
        )
        top = videos.where(Video.plays > 0).order_by(Video.plays.desc(), Video.id.desc()).limit(limit)
        rows = rows.where(DailyPlay.subject_id.in_([video_id for (video_id,) in db.execute(top)]))
    elif subject_id == SITE:
        rows = rows.where(period.holds(DailyPlay.day))
    else:
        members = Member.select(Member.video_id).where(Member.collection_id == subject_id)
        rows = rows.where(period.holds(DailyPlay.day), DailyPlay.subject_id.in_(members))
    ranked = (
        rows.group_by(DailyPlay.subject_id)
        .having(
            DailyPlay.subject_id != SITE,
            DailyPlay.subject_id.not_in(Collection.select(Collection.id)),
            DailyPlay.subject_id.not_in(Video.select(Video.id).where(TRASHED)),
        )
        .order_by(SQL("2 DESC, 3 DESC, 1"))
        .limit(limit)
    )
    totals = {video_id: Totals(*map(int, sums)) for video_id, *sums in db.execute(ranked)}
    titles = dict(db.execute(Video.select(Video.id, Video.title).where(Video.id.in_(list(totals)))))
    return [(video_id, titles[video_id], sums) for video_id, sums in totals.items() if video_id in titles]
