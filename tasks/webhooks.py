"""Delivering webhooks, signed by the Standard Webhooks scheme (https://www.standardwebhooks.com)."""

import asyncio
import hmac
import logging
import threading
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from datetime import timedelta

import msgspec

from models.database import DATABASE_AWAY, db
from models.webhooks import SECRET_PREFIX, Delivery, Webhook, next_due, settle, webhooks_owed
from tasks.services import services

log = logging.getLogger(__name__)

TIMEOUT = 15  # Seconds for a whole request, however slowly the receiver drips its answer.
BACKOFF = (0.1, 1, 5, 30, 120, 300, 600, 1440)  # In retry delays: by default from 6 s to a day.

_senders: dict[str, threading.Thread] = {}


def deliver_due() -> None:
    """Returns at once. Each receiver has a thread of its own, so a slow one holds up only itself."""
    for webhook_id in [webhook_id for webhook_id, sender in _senders.items() if not sender.is_alive()]:
        del _senders[webhook_id]
    with db.connection_context():
        owed = webhooks_owed()
    for webhook in owed:
        if webhook.id not in _senders:
            _senders[webhook.id] = threading.Thread(target=_drain, args=(webhook,), daemon=True)
            _senders[webhook.id].start()


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = b64decode(secret.removeprefix(SECRET_PREFIX))
    return (
        "v1," + b64encode(hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")).decode()
    )


def _drain(webhook: Webhook) -> None:
    with suppress(*DATABASE_AWAY):  # What is not recorded stays due, and is sent again under the same ID.
        while True:
            with db.connection_context():
                if not (delivery := next_due(webhook)):
                    return
            is_accepted, result = asyncio.run(_send(webhook, delivery))
            wait = None
            if not is_accepted:
                if delivery.tries < len(BACKOFF):
                    wait = timedelta(seconds=BACKOFF[delivery.tries] * services().settings.retry_delay)
                # Not its URL, which may hold a secret.
                log.warning(
                    "[webhooks] %s: %s. %s", webhook.id, result, "Will retry." if wait else "Gave up."
                )
            with db.connection_context():
                settle(delivery, result, wait)


async def _send(webhook: Webhook, delivery: Delivery) -> tuple[bool, str]:
    import httpx  # Most workers never need it.

    body, timestamp = _with_absolute_url(delivery.body), int(time.time())
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Onereel",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": signature(webhook.secret, delivery.id, timestamp, body),
    }
    try:
        async with (
            asyncio.timeout(TIMEOUT),
            httpx.AsyncClient(timeout=None) as client,
            client.stream("POST", webhook.url, content=body, headers=headers) as response,
        ):
            return response.is_success, f"HTTP {response.status_code}"
    except TimeoutError:
        return False, f"No answer within {TIMEOUT} s"
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        return False, f"Could not be reached ({type(error).__name__})"


def _with_absolute_url(body: str) -> bytes:
    event = msgspec.json.decode(body)
    if path := event["data"]["manifest_url"]:
        event["data"]["manifest_url"] = services().settings.public_url + path
    return msgspec.json.encode(event)
