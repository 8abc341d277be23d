"""Delivering webhooks, signed by the Standard Webhooks scheme (https://www.standardwebhooks.com)."""

import asyncio
import logging
import threading
import time
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import msgspec
import standardwebhooks

from models.database import DATABASE_AWAY, db
from models.fields import now
from models.webhooks import Delivery, Event, Webhook, disable, keep_quiet, next_due, settle, webhooks_owed
from runtime.services import services

log = logging.getLogger(__name__)

TIMEOUT = 15  # Seconds for a whole request, however slowly the receiver drips its answer.
BACKOFF = (0.1, 1, 5, 30, 120, 300, 600, 1440)  # In retry delays: by default from 6 s to a day.
LONGEST_QUIET = 86400  # Seconds that a Retry-After may ask for.

_senders: dict[str, threading.Thread] = {}


class Answer(msgspec.Struct, frozen=True):
    result: str  # For the admin.
    status: int | None = None
    retry_after: float = 0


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


def _drain(webhook: Webhook) -> None:
    with suppress(*DATABASE_AWAY):  # What is not recorded stays due, and is sent again under the same ID.
        while True:
            with db.connection_context():
                if not (delivery := next_due(webhook)):
                    return
            answer = asyncio.run(_send(webhook, delivery))
            with db.connection_context(), db.atomic():
                _record(webhook, delivery, answer)


def _record(webhook: Webhook, delivery: Delivery, answer: Answer) -> None:
    if answer.status in range(200, 300):
        return settle(delivery, answer.result, None)
    wait = None
    if delivery.tries < len(BACKOFF):
        wait = timedelta(seconds=BACKOFF[delivery.tries] * services().settings.retry_delay)
    sequel = "Will retry." if wait else "Gave up."
    if answer.status == HTTPStatus.GONE:
        disable(webhook)
        sequel = "Disabled."
    elif answer.retry_after:  # It speaks of the receiver, so its other messages wait too.
        keep_quiet(webhook, timedelta(seconds=answer.retry_after))
    log.warning("[webhooks] %s: %s. %s", webhook.id, answer.result, sequel)  # Its URL may hold a secret.
    return settle(delivery, answer.result, wait)


async def _send(webhook: Webhook, delivery: Delivery) -> Answer:
    import httpx  # Most workers never need it.

    body, sent_at = _with_absolute_url(delivery.body), now()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Onereel",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(sent_at.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(delivery.id, sent_at, body),
    }
    try:
        async with (
            asyncio.timeout(TIMEOUT),
            httpx.AsyncClient(timeout=None) as client,
            client.stream("POST", webhook.url, content=body, headers=headers) as response,
        ):
            status = response.status_code
            return Answer(f"HTTP {status}", status, retry_after(response.headers.get("Retry-After", "")))
    except TimeoutError:
        return Answer(f"No answer within {TIMEOUT} s")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return Answer("Its certificate is not trusted")
        return Answer(f"Could not be reached ({type(error).__name__})")


def retry_after(header: str) -> float:
    """In seconds, from a number of them or a date."""
    with suppress(ValueError, OverflowError):
        seconds = (
            int(header) if header.isdecimal() else parsedate_to_datetime(header).timestamp() - time.time()
        )
        return max(0, min(seconds, LONGEST_QUIET))
    return 0


def _with_absolute_url(body: str) -> bytes:
    event = msgspec.json.decode(body, type=Event)
    if path := event.data.manifest_url:
        event.data.manifest_url = services().settings.public_url + path
    return msgspec.json.encode(event)
