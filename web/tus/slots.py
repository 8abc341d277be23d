"""Upload slots: a sorted set in Redis of upload IDs, each scored with the time at which its slot lapses.

When all are taken, an idle upload's goes to one that asks. Slots are disposable: after a wipe, each upload
whose bytes are flowing writes its own again within a second.
"""

from contextlib import suppress

from redis import RedisError

from runtime.services import services

KEY = "uploads:slots"
IDLE_SECONDS = 30

_TAKE = """
local key, upload = KEYS[1], ARGV[1]
local ttl, idle, limit = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('ZREMRANGEBYSCORE', key, '-inf', now)
if limit and not redis.call('ZSCORE', key, upload) then
    local needed = redis.call('ZCARD', key) + 1 - limit
    if needed > redis.call('ZCOUNT', key, '-inf', now - idle + ttl) then
        return 0
    elseif needed > 0 then
        redis.call('ZPOPMIN', key, needed)
    end
end
redis.call('ZADD', key, now + ttl, upload)
redis.call('PEXPIRE', key, ttl)
return 1
"""


def idle_seconds() -> float:
    """After this long without a byte, an upload's slot and its room on the disk may go to another."""
    return min(IDLE_SECONDS, services().settings.upload_slot_ttl)


def take(upload_id: str) -> bool | None:
    """Take or renew a slot. False when all are in use, and None when Redis is away."""
    return _take(upload_id, services().settings.upload_slots)


def renew(upload_id: str) -> None:
    """For an upload whose bytes are flowing, and which so counts whatever Redis remembers."""
    _take(upload_id, None)


def free(*upload_ids: str) -> None:
    with suppress(RedisError):  # Maintenance frees it when Redis is back.
        if upload_ids:
            services().redis.zrem(KEY, *upload_ids)


def holders() -> list[str]:
    with suppress(RedisError):
        members: list[bytes] = services().redis.zrange(KEY, 0, -1)  # type: ignore[assignment]
        return [member.decode() for member in members]
    return []


def _take(upload_id: str, limit: int | None) -> bool | None:
    ttl = max(1, round(services().settings.upload_slot_ttl * 1000))
    idle = round(idle_seconds() * 1000)
    with suppress(RedisError):
        return bool(services().redis.eval(_TAKE, 1, KEY, upload_id, ttl, idle, limit or ""))
    return None
