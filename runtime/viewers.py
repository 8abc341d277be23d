"""The missing segments that viewers wait for. Each web process publishes its own, and the worker listens.

They only decide what is made first, so Redis may be away.
"""

import time
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from secrets import token_hex

import msgspec
from redis import RedisError

from runtime.services import services

CHANNEL = "video_processing:wanted"
REPEAT_SECONDS = 0.25  # for a step that has only just begun to listen
FORGET_SECONDS = 2  # A process that has said nothing for so long has died.

Place = tuple[str, str, int]  # a stream's ID, a rendition's name and a segment's number


class WantPublisher:
    def __init__(self) -> None:
        self._name, self._thread = token_hex(8), ThreadPoolExecutor(1, thread_name_prefix="viewers")
        self._places: list[Place] = []
        self._is_sent, self._due_at = True, 0.0

    def publish(self, places: Collection[Place]) -> None:
        """Call it often. It returns at once: a Redis that hangs must not hold up a viewer."""
        if list(places) != self._places or time.monotonic() >= self._due_at:
            self._places, self._due_at = list(places), time.monotonic() + REPEAT_SECONDS
            if self._is_sent:
                self._is_sent = False
                self._thread.submit(self._send)

    def _send(self) -> None:
        self._is_sent = True
        with suppress(RedisError):
            services().redis.publish(CHANNEL, msgspec.json.encode((self._name, self._places)))


class WantListener:
    def __init__(self, stream_id: str) -> None:
        self._stream_id, self._subscription = stream_id, services().redis.pubsub()
        self._heard: dict[str, tuple[float, list[Place]]] = {}  # by process: when, and what
        self._retry_at = 0.0

    def wanted(self) -> list[tuple[str, int]]:
        if time.monotonic() >= self._retry_at:
            try:
                self._catch_up()
            except RedisError:
                self._retry_at = time.monotonic() + FORGET_SECONDS
        recent = (places for at, places in self._heard.values() if at > time.monotonic() - FORGET_SECONDS)
        return [
            (name, number)
            for places in recent
            for stream_id, name, number in places
            if stream_id == self._stream_id
        ]

    def close(self) -> None:
        self._subscription.close()

    def _catch_up(self) -> None:
        if not self._subscription.subscribed:
            self._subscription.subscribe(CHANNEL)
        while message := self._subscription.get_message():
            if message["type"] == "message":
                name, places = msgspec.json.decode(message["data"], type=tuple[str, list[Place]])
                self._heard[name] = time.monotonic(), places
