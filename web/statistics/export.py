"""Statistics as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec.structs import astuple
from starlette.responses import Response

from models.statistics.reading import Period
from models.statistics.tables import PARTS
from web.statistics.summary import Scope, statistics, top_videos

MAX_VIDEOS = 10_000
# Where a spreadsheet would begin a formula. Some split a line at semicolons or tabs, whatever is quoted.
FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")

TableName = Literal["days", "referrers", "retention", "videos"]
Row = Sequence[object]


class CsvResponse(Response):
    media_type = "text/csv"


def export(scope: Scope, period: Period, table: TableName) -> CsvResponse:
    name = table if table == "retention" else f"{table}-{period.first}-to-{period.last}"
    disposition = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return CsvResponse(as_csv(_rows(scope, period, table)), headers=disposition)


def as_csv(rows: Iterable[Row]) -> bytes:
    """With a byte order mark, without which Excel takes it for another encoding."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def _rows(scope: Scope, period: Period, table: TableName) -> list[Row]:
    if table == "videos":
        return [
            ("id", "title", "plays", "watch_seconds"),
            *map(astuple, top_videos(scope, period, MAX_VIDEOS)),
        ]
    found = statistics(scope, period)
    if table == "days":
        return [("date", "plays", "watch_seconds"), *map(astuple, found.days)]
    if table == "referrers":
        return [("host", "plays"), *map(astuple, found.referrers)]
    starts = (round(part * scope.duration / PARTS, 3) if scope.duration else None for part in range(PARTS))
    return [("percent", "seconds", "share"), *zip(range(PARTS), starts, found.retention, strict=True)]
