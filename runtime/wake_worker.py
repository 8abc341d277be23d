"""Waking an idle worker."""

from contextlib import suppress

from redis import RedisError

from runtime.services import huey


@huey.task()  # type: ignore[untyped-decorator]
def wake() -> None:
    """Nothing to do: a consumer that runs out of messages looks at the queue."""


def wake_worker() -> None:
    """Saves up to a second. The worker finds every change without it, so Redis may be away."""
    with suppress(RedisError):
        if not huey.pending_count():
            wake()
