"""The Redis key that names the one video in progress."""

from runtime.services import services

KEY = "video_processing:active_lock"

RELEASE = "if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('del', KEYS[1]) end"


def take(video_id: str) -> bool:
    return bool(services().redis.set(KEY, video_id, nx=True, px=_ttl()))


def renew(video_id: str) -> None:
    """For the open attempt's video. The database outranks Redis, so this also mends a lost or wrong key."""
    services().redis.set(KEY, video_id, px=_ttl())


def release(video_id: str) -> None:
    """Checks the owner and deletes in one step, so that it never frees another video's lock."""
    services().redis.eval(RELEASE, 1, KEY, video_id)


def clear() -> None:
    """Only for a worker that holds the lease and knows that no attempt is open."""
    services().redis.delete(KEY)


def _ttl() -> int:
    return round(services().settings.lock_ttl * 1000)
