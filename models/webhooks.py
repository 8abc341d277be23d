"""Webhook endpoints, and the messages owed to them."""

from base64 import b64encode
from datetime import datetime, timedelta
from secrets import token_bytes
from typing import Literal

import msgspec
from peewee import BooleanField, IntegerField, ModelSelect, TextField

from models.database import Table
from models.fields import UtcDateTime, new_id, now
from models.videos import Status, Video

KEPT_FOR = timedelta(days=30)  # How long a message is remembered once it is no longer due.

EventType = Literal["video.completed", "video.failed", "video.replaced"]


class Webhook(Table):
    id = TextField(primary_key=True, default=new_id)
    url = TextField()
    secret = TextField(default=lambda: "whsec_" + b64encode(token_bytes(32)).decode())
    created_at = UtcDateTime[datetime](default=now)
    is_disabled = BooleanField(default=False)  # It answered 410 Gone.
    quiet_until = UtcDateTime[datetime | None](null=True)  # What its last Retry-After asked for.


class Delivery(Table):
    id = TextField(primary_key=True, default=new_id)
    webhook_id = TextField()
    body = TextField()
    created_at = UtcDateTime[datetime](default=now)
    tries = IntegerField(default=0)
    due_at = UtcDateTime[datetime | None](null=True, default=now)  # None once it is delivered or given up
    result = TextField(null=True)

    class Meta:
        table_name = "deliveries"


class EventData(msgspec.Struct):
    video_id: str
    title: str
    status: Status
    error: str | None
    manifest_url: str | None


class Event(msgspec.Struct):
    type: EventType
    timestamp: datetime
    data: EventData


def announce(video_id: str, event_type: EventType | None = None) -> None:
    """Owe every endpoint an event, by default that of the video's status. Call it in that transaction."""
    video = Video.get_by_id(video_id)
    status = Status(video.processing_status)
    data = EventData(video.id, video.title, status, video.processing_error, video.manifest_url)
    event_type = event_type or ("video.completed" if status is Status.COMPLETED else "video.failed")
    body = msgspec.json.encode(Event(event_type, now(), data)).decode()
    for webhook in Webhook.select().where(~Webhook.is_disabled):
        Delivery.create(webhook_id=webhook.id, body=body)


def webhooks_owed() -> list[Webhook]:
    return list(Webhook.select().where(Webhook.id.in_(_due().select(Delivery.webhook_id))))


def next_due(webhook: Webhook) -> Delivery | None:
    return _due().where(Delivery.webhook_id == webhook.id).order_by(Delivery.due_at).get_or_none()


def _due() -> "ModelSelect[Delivery]":
    resting = Webhook.select(Webhook.id).where(Webhook.is_disabled | (Webhook.quiet_until > now()))
    return Delivery.select().where(Delivery.due_at <= now(), Delivery.webhook_id.not_in(resting))


def disable(webhook: Webhook) -> None:
    """Nothing new is owed to it. What it is owed already waits, in case it is enabled again."""
    Webhook.update(is_disabled=True).where(Webhook.id == webhook.id).execute()


def enable(webhook_id: str) -> None:
    Webhook.update(is_disabled=False, quiet_until=None).where(Webhook.id == webhook_id).execute()


def keep_quiet(webhook: Webhook, wait: timedelta) -> None:
    Webhook.update(quiet_until=now() + wait).where(Webhook.id == webhook.id).execute()


def settle(delivery: Delivery, result: str, retry_in: timedelta | None) -> None:
    """Record one try."""
    due_at = now() + retry_in if retry_in else None
    tried = Delivery.update(tries=Delivery.tries + 1, result=result, due_at=due_at)
    tried.where(Delivery.id == delivery.id).execute()
    Delivery.delete().where(Delivery.due_at.is_null(), Delivery.created_at < now() - KEPT_FOR).execute()
