"""How a worker that was told to stop tells the next one so, when the database cannot take it down.

Without a note, a lease that has run out means that its holder was killed. The note goes to two places,
because `onereel run` loses its Redis at a stop, and a container its disk.
"""

from contextlib import suppress

from redis import RedisError

from runtime.services import services

KEY = "worker:stopped"
FILE = "stopped-"  # With the worker's name. It is empty, so a full disk takes it too.


def leave(worker: str) -> None:
    with suppress(OSError):
        (services().settings.data_dir / (FILE + worker)).touch()
    with suppress(RedisError):
        services().redis.set(KEY, worker)


def was_left_by(worker: str) -> bool:
    """Raises if only Redis could tell, and it is away."""
    site = services()
    return (site.settings.data_dir / (FILE + worker)).exists() or site.redis.get(KEY) == worker.encode()


def clear() -> None:
    """For the lease's holder. The key may stay, since no worker has that name again."""
    for path in services().settings.data_dir.glob(f"{FILE}*"):
        with suppress(OSError):
            path.unlink()
