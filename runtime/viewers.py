"""Whether anybody is watching a video that is not finished. The web app says so, and the worker asks.

It only decides which rungs are made first, so Redis may be away.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from redis import RedisError

from runtime.services import services

LINGER_SECONDS = 15  # A player asks for a growing playlist at least once a segment.

_sender = ThreadPoolExecutor(1, thread_name_prefix="viewers")
_unsent: set[str] = set()


def note_viewer(video_id: str) -> None:
    """Returns at once: a Redis that hangs must not hold up the few threads that serve all media."""
    if video_id not in _unsent:
        _unsent.add(video_id)
        _sender.submit(_send, video_id)


def has_viewer(video_id: str) -> bool:
    with suppress(RedisError):
        return bool(services().redis.exists(_key(video_id)))
    return False


def _send(video_id: str) -> None:
    _unsent.discard(video_id)
    with suppress(RedisError):
        services().redis.set(_key(video_id), 1, ex=LINGER_SECONDS)


def _key(video_id: str) -> str:
    return f"video_processing:viewer:{video_id}"
