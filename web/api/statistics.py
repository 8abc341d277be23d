"""The statistics of a video, a collection and the site."""

from models.library.collections import Collection
from models.videos import Video
from web.auth.viewing import existing, existing_collection
from web.statistics.export import CsvResponse, TableName, export
from web.statistics.periods import PeriodQuery, period_of
from web.statistics.summary import Statistics, scope_of, statistics


class ExportQuery(PeriodQuery, frozen=True):
    table: TableName = "days"


def get_video_stats(video_id: str, query: PeriodQuery) -> Statistics:
    """A video's plays, watch time, retention and referrers."""
    return _statistics(existing(video_id), query)


def export_video_stats(video_id: str, query: ExportQuery) -> CsvResponse:
    """One table of a video's statistics."""
    return _export(existing(video_id), query)


def get_collection_stats(collection_id: str, query: PeriodQuery) -> Statistics:
    """The statistics of a collection's videos together, wherever they were watched."""
    return _statistics(existing_collection(collection_id), query)


def export_collection_stats(collection_id: str, query: ExportQuery) -> CsvResponse:
    """One table of a collection's statistics."""
    return _export(existing_collection(collection_id), query)


def get_site_stats(query: PeriodQuery) -> Statistics:
    """The statistics of all videos together, deleted ones too."""
    return _statistics(None, query)


def export_site_stats(query: ExportQuery) -> CsvResponse:
    """One table of the site's statistics."""
    return _export(None, query)


def _statistics(item: Video | Collection | None, query: PeriodQuery) -> Statistics:
    scope = scope_of(item)
    return statistics(scope, period_of(query, scope.subject_id))


def _export(item: Video | Collection | None, query: ExportQuery) -> CsvResponse:
    scope = scope_of(item)
    return export(scope, period_of(query, scope.subject_id), query.table)
