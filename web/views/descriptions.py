"""A video as pages and programs see it: in a list, and in full."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import asdict

from media.package.playlists import CaptionLink
from media.package.variants import Variant
from media.plan import Chapter
from models.library.captions import Caption
from models.library.catalog import PROCESSING, Sort, find_videos
from models.library.collections import Collection, holding
from models.queue.attempts import Attempt
from models.queue.trash import KEPT_FOR
from models.sources import Source
from models.videos import Status, Video, Visibility
from web.auth.viewing import media_root
from web.views.chapters import ChapterSource, chapters_of
from web.views.downloads import Download, downloads_of
from web.views.records import from_row
from web.views.status import VideoStatus, with_statuses
from web.views.streams import caption_links, plan_of, shown_stream, variants_of

ATTEMPTS_SHOWN = 50
SAME_LENGTH = 0.25  # Seconds. Two exports of one edit differ by a few frames.

Term = Annotated[str, Meta(max_length=500, pattern=r"^[^\x00]*$")]
PageNumber = Annotated[int, Meta(ge=1, le=10**9)]
PerPage = Annotated[int, Meta(ge=1, le=200)]
Order = Literal["asc", "desc"]
StatusFilter: TypeAlias = Literal[(PROCESSING, *map(str, Status))]  # type: ignore[valid-type]


class Search(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    q: Annotated[
        Term, Meta(description="Words that must all occur in the title, description or file name")
    ] = ""
    status: StatusFilter | None = None
    visibility: Visibility | None = None
    import_key: Term | None = None
    collection: Annotated[Term, Meta(description="A collection's ID")] | None = None
    trashed: Annotated[bool, Meta(description="Those in the trash, in place of the others")] = False
    sort: Sort = "date"
    order: Annotated[Order, Meta(description="By default `asc` for titles, and else `desc`")] | None = None
    page: PageNumber = 1
    per_page: PerPage = 50

    @property
    def is_descending(self) -> bool:
        return self.order == "desc" if self.order else self.sort != "title"


class VideoSummary(VideoStatus, frozen=True, kw_only=True):
    id: str
    title: str
    description: str
    visibility: Visibility
    filename: str
    size: int
    import_key: str | None
    created_at: datetime
    published_at: Annotated[datetime, Meta(description="The date that was set, or else `created_at`")]
    trashed_at: datetime | None
    deletes_at: Annotated[datetime | None, Meta(description="When the trash deletes it for good")]
    has_password: bool
    downloadable: bool
    allowed_origins: Annotated[list[str], Meta(description="With none, the site's hold")]
    plays: int
    duration: float | None
    width: int | None
    height: int | None
    watch_url: str
    embed_url: str


class VideoPage(Struct, frozen=True):
    videos: list[VideoSummary]
    total: int
    page: int
    pages: int


class AttemptRecord(Struct, frozen=True):
    started_at: datetime
    ended_at: datetime | None
    stage: str
    outcome: str | None
    error: str | None
    timings: dict[str, float]


class SourceRecord(Struct, frozen=True):
    id: str
    filename: str
    size: int
    import_key: str | None
    created_at: datetime
    duration: float | None
    expires_at: datetime | None


class CollectionName(Struct, frozen=True):
    id: str
    title: str


class VideoDetails(VideoSummary, frozen=True, kw_only=True):
    original_url: str
    stream_size: int
    has_custom_poster: bool
    source: dict[str, str]
    current_source: SourceRecord | None
    next_source: SourceRecord | None
    previous_source: SourceRecord | None
    captions_may_need_retiming: bool  # Some date from an earlier source, and the length has changed.
    renditions: list[Variant]
    downloads: list[Download]
    collections: list[CollectionName]
    chapters: list[Chapter]
    chapters_from: ChapterSource
    captions: list[CaptionLink]
    attempts: list[AttemptRecord]


def video_page(search: Search, origin: str = "", *, counts_all: bool = True) -> VideoPage:
    given = {name: value for name, value in asdict(search).items() if name not in ("q", "order")}
    videos, total = find_videos(
        search=search.q, descending=search.is_descending, counts_all=counts_all, **given
    )
    return VideoPage(summaries(videos, origin), total, search.page, page_count(total, search.per_page))


def page_count(total: int, per_page: int) -> int:
    return max(1, -(-total // per_page))


def summaries(videos: Sequence[Video], origin: str = "") -> list[VideoSummary]:
    return [_summary(video, status, origin) for video, status in with_statuses(videos, origin)]


def _summary(video: Video, status: VideoStatus, origin: str) -> VideoSummary:
    return from_row(
        VideoSummary,
        video,
        **asdict(status),
        published_at=video.date,
        deletes_at=video.trashed_at + KEPT_FOR if video.trashed_at else None,
        has_password=bool(video.password_hash),
        watch_url=f"{origin}/watch/{video.id}",
        embed_url=f"{origin}/embed/{video.id}",
    )


def details(video: Video, origin: str = "") -> VideoDetails:
    [(video, status)] = with_statuses([video], origin)
    stream = shown_stream(video)
    plan = plan_of(stream) if stream else None
    attempts = Attempt.select().where(Attempt.video_id == video.id).order_by(Attempt.started_at.desc())
    sources: dict[str | None, Source] = {s.id: s for s in Source.select().where(Source.video_id == video.id)}
    current, previous = sources.get(video.source_id), sources.get(video.previous_source_id)
    older_captions = Caption.select().where(
        Caption.video_id == video.id, Caption.source_id != video.source_id
    )
    collections = Collection.select(Collection.id, Collection.title).where(holding(video.id))
    (chapters, chapters_from), root = chapters_of(video, plan), media_root(video.id, origin=origin)
    return VideoDetails(
        **asdict(_summary(video, status, origin)),
        original_url=f"{origin}/api/videos/{video.id}/original",
        stream_size=video.stream_size,
        has_custom_poster=bool(video.custom_poster),
        source=current.info if current else {},
        current_source=_source_record(current),
        next_source=_source_record(sources.get(video.next_source_id)),
        previous_source=_source_record(previous),
        captions_may_need_retiming=_differ_in_length(current, previous) and older_captions.exists(),
        renditions=variants_of(stream) if stream else [],
        downloads=downloads_of(stream, root) if stream and video.stream_id and video.downloadable else [],
        collections=[from_row(CollectionName, each) for each in collections.order_by(Collection.search_text)],
        chapters=chapters,
        chapters_from=chapters_from,
        captions=caption_links(video.id, root),
        attempts=[from_row(AttemptRecord, attempt) for attempt in attempts.limit(ATTEMPTS_SHOWN)],
    )


def _source_record(source: Source | None) -> SourceRecord | None:
    return from_row(SourceRecord, source) if source else None


def _differ_in_length(one: Source | None, other: Source | None) -> bool:
    lengths = [source.duration for source in (one, other) if source and source.duration]
    return len(lengths) == 2 and abs(lengths[0] - lengths[1]) > SAME_LENGTH
