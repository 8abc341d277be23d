"""The endpoints that are told when a video completes, fails or is replaced."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict

from models.webhooks import Delivery, Webhook, enable
from web.api.operations import Input, text
from web.errors import ApiError, Problem, or_404
from web.views.records import from_row

NO_SUCH_WEBHOOK = "There is no such webhook."


class WebhookRequest(Input, frozen=True):
    url: Annotated[str, text(2000)]


class WebhookRecord(Struct, frozen=True):
    id: str
    url: str
    created_at: datetime
    pending: int
    last_result: str | None
    is_failing: bool  # Its newest message was not taken.
    is_disabled: bool  # It answered 410, and gets nothing until it is enabled.


class NewWebhook(WebhookRecord, frozen=True):
    secret: str


class Webhooks(Struct, frozen=True):
    webhooks: list[WebhookRecord]


def list_webhooks() -> Webhooks:
    """The endpoints, each with the number of messages that it is owed and how the newest one fared."""
    return Webhooks([_record(webhook) for webhook in Webhook.select().order_by(Webhook.created_at)])


def add_webhook(body: WebhookRequest) -> NewWebhook:
    """Add an endpoint. Only this answer holds the secret that signs its messages."""
    if not _is_address(url := body.url.strip()):
        raise ApiError(Problem.INVALID, "A webhook's URL must be a whole http:// or https:// address.")
    webhook = Webhook.create(url=url)
    return NewWebhook(**asdict(_record(webhook)), secret=webhook.secret)


def enable_webhook(webhook_id: str) -> WebhookRecord:
    """Send again to an endpoint that was disabled, or that asked for a pause."""
    enable(webhook_id)
    return _record(or_404(Webhook.get_or_none(Webhook.id == webhook_id), NO_SUCH_WEBHOOK))


def remove_webhook(webhook_id: str) -> None:
    """Remove an endpoint and the messages that it is owed."""
    or_404(Webhook.delete().where(Webhook.id == webhook_id).execute(), NO_SUCH_WEBHOOK)


def _is_address(text: str) -> bool:
    import httpx  # A tenth of the time that the server takes to start, for this one check.

    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(text)
        return (
            url.scheme in ("http", "https") and bool(url.host) and " " not in text and (url.port or 0) < 2**16
        )
    return False


def _record(webhook: Webhook) -> WebhookRecord:
    own = Delivery.select().where(Delivery.webhook_id == webhook.id)
    last = own.where(Delivery.tries > 0).order_by(Delivery.created_at.desc()).get_or_none()
    pending = own.where(Delivery.due_at.is_null(False)).count()
    result = last.result if last else None
    is_failing = result is not None and not result.startswith("HTTP 2")
    return from_row(WebhookRecord, webhook, pending=pending, last_result=result, is_failing=is_failing)
