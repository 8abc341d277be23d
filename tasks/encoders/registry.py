"""Who is there. The worker and each encoder say so in Redis every second, so that a wipe loses nothing."""

import msgspec
from msgspec import Struct

from models.queue.state import Encoder
from runtime.services import services
from tasks.encoders.protocol import SILENCE_SECONDS, Build

WORKER, ENCODERS = "encoders:worker", "encoders:present"


class Advert(Struct, frozen=True):
    """What an encoder must share with the worker."""

    build: Build
    marker_id: str | None


def advertise(advert: Advert) -> None:
    services().redis.set(WORKER, msgspec.json.encode(advert), ex=SILENCE_SECONDS)


def read_advert() -> Advert | None:
    text = services().redis.get(WORKER)
    return msgspec.json.decode(text, type=Advert) if text else None


def check_in(key: str, encoder: Encoder, seconds: float = SILENCE_SECONDS) -> None:
    """Listed for so long, by Redis's clock, which is the only one that all machines share."""
    redis = services().redis
    redis.hset(ENCODERS, key, msgspec.json.encode((redis.time()[0] + seconds, encoder)))


def check_out(key: str) -> None:
    services().redis.hdel(ENCODERS, key)


def present() -> list[Encoder]:
    redis, found = services().redis, []
    for key, text in sorted(redis.hgetall(ENCODERS).items()):
        until, encoder = msgspec.json.decode(text, type=tuple[float, Encoder])
        if redis.time()[0] <= until:
            found.append(encoder)
        else:
            redis.hdel(ENCODERS, key)
    return found
