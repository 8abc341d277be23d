"""Whether anybody is watching a video that is not finished. The web app says so, and the worker asks.

It only decides which rungs are made first, so Redis may be away.
"""

from contextlib import suppress

from redis import RedisError

from tasks.services import services

LINGER_SECONDS = 15  # A player asks for a growing playlist at least once a segment.


def note_viewer(video_id: str) -> None:
    with suppress(RedisError):
        services().redis.set(_key(video_id), 1, ex=LINGER_SECONDS)


def has_viewer(video_id: str) -> bool:
    with suppress(RedisError):
        return bool(services().redis.exists(_key(video_id)))
    return False


def _key(video_id: str) -> str:
    return f"video_processing:viewer:{video_id}"
