"""The Redis key that names the one video in progress. Each script checks its owner and acts in one step."""

from runtime.services import services

KEY = "video_processing:active_lock"

OWNER = "local key = KEYS[1]; local owner = redis.pcall('get', key); "  # An error, if it is no string.
RENEW = OWNER + "return (not owner or owner == ARGV[1]) and redis.call('set', key, ARGV[1], 'px', ARGV[2])"
RELEASE = OWNER + "if owner == ARGV[1] then redis.call('del', key) end"
CLEAR = OWNER + "return redis.call('del', key) == 1 and tostring(owner)"


def take(video_id: str) -> bool:
    return bool(services().redis.set(KEY, video_id, nx=True, px=_ttl()))


def renew(video_id: str) -> bool:
    """Also restores a key that Redis has lost. False if another video has the lock."""
    return bool(services().redis.eval(RENEW, 1, KEY, video_id, _ttl()))


def release(video_id: str) -> None:
    services().redis.eval(RELEASE, 1, KEY, video_id)


def clear() -> str | None:
    """Whoever has it. Returns who did."""
    owner = services().redis.eval(CLEAR, 1, KEY)
    return owner.decode(errors="replace") if isinstance(owner, bytes) else None


def _ttl() -> int:
    return round(services().settings.lock_ttl * 1000)
