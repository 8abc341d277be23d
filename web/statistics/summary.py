"""The statistics of a video, a collection or the site, as the API and the pages show them."""

from contextlib import suppress
from datetime import date, timedelta
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from peewee import IntegrityError

from models.library.collections import Collection
from models.statistics import reading
from models.statistics.collections import catch_up
from models.statistics.reading import Period, Totals
from models.statistics.tables import ANY_CONTENT, OTHER, SITE
from models.videos import Video
from runtime.services import OUTAGES
from web.statistics.batches import batches
from web.views.streams import plan_of, shown_stream

MAX_REFERRERS = 1000
TOP_VIDEOS = 10
MAX_RANKED_DAYS = 31  # Over more, ranking a large library would take too long for a page.


class DayStatistics(Struct, frozen=True):
    date: date
    plays: int
    watch_seconds: float


class ReferrerStatistics(Struct, frozen=True):
    host: Annotated[str, Meta(description="Or `(direct)` for none, or `(other)` for all beyond the limits")]
    plays: int


class VideoStatistics(Struct, frozen=True):
    id: str
    title: str
    plays: int
    watch_seconds: float


class Statistics(Struct, frozen=True, kw_only=True):
    start: date
    end: date
    plays: int
    watch_seconds: float
    retention: Annotated[
        list[float], Meta(description="Of all time: the share of plays that saw each hundredth, from 0 to 1")
    ]
    retention_plays: Annotated[int, Meta(description="How many plays `retention` is made of")]
    days: Annotated[list[DayStatistics], Meta(description="Each day from `start` to `end`, in UTC")]
    referrers: list[ReferrerStatistics]
    videos: Annotated[list[VideoStatistics], Meta(description="The ten most played. Empty for a video")]
    videos_are_of_all_time: Annotated[bool, Meta(description="As they are for a period of over 31 days")]


class Scope(NamedTuple):
    subject_id: str
    content_id: str = ANY_CONTENT
    duration: float | None = None
    has_videos: bool = True


def scope_of(item: Video | Collection | None) -> Scope:
    """None is the site. Its sums are brought up to date first, unless nothing can be written just now."""
    with suppress(IntegrityError, *OUTAGES):  # The first is of a collection that is being deleted.
        batches.write()
        if isinstance(item, Collection):
            catch_up(item.id)
    if not isinstance(item, Video):
        return Scope(item.id if item else SITE)
    return video_scope(item)


def video_scope(video: Video) -> Scope:
    """With the content that viewers get now, and its length, if there is any."""
    if stream := shown_stream(video):
        return Scope(video.id, stream.source_id or stream.id, plan_of(stream).duration, has_videos=False)
    return Scope(video.id, has_videos=False)


def statistics(scope: Scope, period: Period) -> Statistics:
    watched = reading.days(scope.subject_id, period)
    plays = sum(totals.plays for totals in watched.values())
    dates = (period.first + timedelta(number) for number in range(period.length))
    days = ((day, watched.get(day, Totals())) for day in dates)
    seen, viewings = reading.retention(scope.subject_id, scope.content_id)
    is_long = period.length > MAX_RANKED_DAYS
    return Statistics(
        start=period.first,
        end=period.last,
        plays=plays,
        watch_seconds=sum(totals.milliseconds for totals in watched.values()) / 1000,
        retention=[round(count / (viewings or 1), 4) for count in seen],
        retention_plays=viewings,
        days=[DayStatistics(day, totals.plays, totals.milliseconds / 1000) for day, totals in days],
        referrers=_referrers(scope, period, plays),
        videos=top_videos(scope, None if is_long else period, TOP_VIDEOS),
        videos_are_of_all_time=is_long,
    )


def top_videos(scope: Scope, period: Period | None, limit: int) -> list[VideoStatistics]:
    ranked = reading.most_played(scope.subject_id, period, limit) if scope.has_videos else []
    return [
        VideoStatistics(each, title, sums.plays, sums.milliseconds / 1000) for each, title, sums in ranked
    ]


def _referrers(scope: Scope, period: Period, plays: int) -> list[ReferrerStatistics]:
    hosts = reading.referrers(scope.subject_id, period, MAX_REFERRERS)
    is_cut = len(hosts) == MAX_REFERRERS
    others = hosts.pop(OTHER, 0)
    if rest := plays - sum(hosts.values()) if is_cut else others:
        hosts[OTHER] = rest
    return [ReferrerStatistics(*each) for each in hosts.items()]
