"""The settings of this process, and its connections to what they name."""

import atexit
import os
from dataclasses import dataclass
from functools import cache
from typing import Any

import redis
from huey import RedisHuey
from huey.serializer import JSONSerializer

from config import Settings
from models.database import DATABASE_AWAY, db, open_database
from models.store import recorded_store
from storage import open_storage
from storage.base import Storage

# A service is away. That is no video's fault, and work goes on when it is back.
OUTAGES = (*DATABASE_AWAY, redis.RedisError)


class PipelineHuey(RedisHuey):  # type: ignore[misc]
    def execute(self, task: Any, timestamp: Any = None) -> Any:
        """Huey gives a task's own error to its handler, but only logs one in handing over to the next."""
        try:
            return super().execute(task, timestamp)
        except Exception as error:
            if isinstance(error, OUTAGES) or not task.on_error:
                raise
            task.on_error.args += (repr(error),)
            return super().execute(task.on_error)


# JSON, because pickle loses the error handler of an exception that it cannot restore.
huey = PipelineHuey("onereel", results=False, store_intermediate_errors=False, serializer=JSONSerializer())
span_huey = RedisHuey("onereel_spans", results=False, serializer=JSONSerializer())  # For `onereel encoder`.


@dataclass(frozen=True)
class Services:
    settings: Settings
    storage: Storage
    redis: redis.Redis


@cache
def services() -> Services:
    """Also points `db` and both Hueys at their servers. Nothing connects until it is used."""
    settings = Settings.from_env(os.environ)
    open_database(settings.database)
    atexit.register(db.close_idle)  # SQLite then moves its log into the database file.
    url = settings.redis_url or f"unix://{settings.redis_socket.resolve()}"
    pool = redis.ConnectionPool.from_url(url, socket_timeout=3, socket_connect_timeout=3)
    for each in (huey, span_huey):
        each.storage = each.get_storage(connection_pool=pool)
    storage = open_storage(settings, lambda: recorded_store().marker_id)
    return Services(settings, storage, redis.Redis(connection_pool=pool))
