"""Reading the videos: a page of them, or their totals."""

from collections.abc import Sequence
from typing import Any, Literal

from peewee import SQL, NodeList, fn

from models.database import count, db, is_sqlite, paged
from models.library.collections import Member
from models.library.search import among_candidates, fold_changed_rows, mentioning
from models.sources import Source
from models.videos import DATE, IN_PROGRESS, KEPT, TRASHED, Video

PROCESSING = "processing"  # As a filter: any of the stages.
FEW = 500  # Up to this many matches, a search's page is sorted from their IDs.

Sort = Literal["date", "title", "length", "size", "plays", "trashed"]
# Each has an index, which a query must spell in the same way.
SORTS: dict[Sort, Any] = {
    "date": DATE,
    "title": Video.sort_title,
    "length": fn.COALESCE(Video.duration, SQL("0")),
    "size": Video.size,
    "plays": Video.plays,
    "trashed": Video.trashed_at,
}


def find_videos(
    *,
    sort: Sort = "date",
    descending: bool = True,
    page: int = 1,
    per_page: int = 50,
    counts_all: bool = True,
    **filters: Any,
) -> tuple[list[Video], int]:
    """A page of them, and how many there are on all pages."""
    order = ordering(sort, descending)
    found = matching(**filters).select(Video.id)
    if filters.get("search"):
        return search_page(found, order, page, per_page, counts_all)
    return page_of(found.order_by(*order), page, per_page)


def ordering(sort: Sort, descending: bool) -> list[Any]:
    if sort == "title":
        fold_changed_rows()
    return [column.desc() if descending else column for column in (SORTS[sort], Video.id)]


def page_of(ordered_ids: Any, page: int, per_page: int) -> tuple[list[Video], int]:
    """Paging goes by IDs alone, so that the rows before the page are never read."""
    video_ids, total = paged(ordered_ids.tuples(), page, per_page)
    return videos_by_id([video_id for (video_id,) in video_ids]), total


def search_page(
    ids: Any, order: Sequence[Any], page: int, per_page: int, counts_all: bool
) -> tuple[list[Video], int]:
    """To count a common word's matches is to read every video. If not, a total from FEW on is "at least"."""
    # Looking for a rare word in some order would visit every row, at random.
    some = [video_id for (video_id,) in db.execute(ids.limit(FEW))]
    if len(some) < FEW:
        return page_of(Video.select(Video.id).where(Video.id.in_(some)).order_by(*order), page, per_page)
    ordered_ids = ids.order_by(*order)
    if counts_all:
        return page_of(ordered_ids, page, per_page)
    skipped = (page - 1) * per_page
    video_ids = [video_id for (video_id,) in db.execute(ordered_ids.offset(skipped).limit(per_page + 1))]
    return videos_by_id(video_ids[:per_page]), max(FEW, skipped + len(video_ids) if video_ids else 0)


def videos_by_id(video_ids: Sequence[str], *columns: Any) -> list[Video]:
    """In that order."""
    rows = {video.id: video for video in Video.select(*columns).where(Video.id.in_(video_ids))}
    return [rows[video_id] for video_id in video_ids if video_id in rows]


def matching(
    *,
    search: str = "",
    status: str | None = None,
    visibility: str | None = None,
    import_key: str | None = None,
    collection: str | None = None,
    trashed: bool = False,
) -> Any:
    """As a query."""
    conditions = [
        TRASHED if trashed else KEPT,
        mentioning(search, for_admin=True),
        among_candidates(search),
    ]
    if status:
        has_status = Video.processing_status.in_(IN_PROGRESS if status == PROCESSING else [status])
        # With no statistics, SQLite would take any status for a rare one, and sort all that have it.
        conditions.append(fn.LIKELY(has_status) if is_sqlite() else has_status)
    if visibility:
        conditions.append(Video.visibility == visibility)
    if import_key is not None:
        first = Video.select(Video.id).where(Video.import_key == import_key)
        later = Source.select(Source.video_id).where(Source.import_key == import_key)
        conditions.append(Video.id.in_(first + later))
    if collection:
        conditions.append(
            Video.id.in_(Member.select(Member.video_id).where(Member.collection_id == collection))
        )
    return Video.select().where(NodeList(conditions, " AND "))


def stored_totals() -> tuple[int, int, int, int]:
    """How many videos there are, and the bytes of all originals, of the previous ones, and of the streams."""
    videos, streams = count(Video.select()), Video.select(fn.SUM(Video.stream_size)).scalar()
    originals = Source.select(fn.SUM(Source.size))
    previous = originals.where(Source.expires_at.is_null(False))
    return videos, int(originals.scalar() or 0), int(previous.scalar() or 0), int(streams or 0)
