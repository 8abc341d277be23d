"""The stored files that the database refers to."""

from peewee import Database

from models.sources import Source
from models.videos import Video, video_prefix


def published_keys(video: Video) -> list[str]:
    """Keys, and prefixes that end in a slash. A draft is not among them: it can be made again."""
    prefix = video_prefix(video.id)
    stream = [f"{prefix}{video.stream_id}/"] if video.stream_id else []
    pictures = (prefix + name for name in (video.poster, video.custom_poster, video.storyboard) if name)
    return [*stream, *(key for key in pictures if not key.startswith(tuple(stream)))]


def referenced_keys(database: Database) -> dict[str, str]:
    """Those of every video and of every source, each with the video's ID."""
    videos = Video.select(Video.id, Video.stream_id, Video.poster, Video.custom_poster, Video.storyboard)
    originals = dict(Source.select(Source.key, Source.video_id).tuples().iterator(database))
    return originals | {key: video.id for video in videos.iterator(database) for key in published_keys(video)}
