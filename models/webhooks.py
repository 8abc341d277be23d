"""Webhook endpoints, and the messages owed to them."""

from base64 import b64encode
from datetime import datetime, timedelta
from secrets import token_bytes

import msgspec
from peewee import IntegerField, TextField

from models.database import Table
from models.fields import Moment, new_id, now
from models.videos import Video

SECRET_PREFIX = "whsec_"
KEPT_FOR = timedelta(days=30)  # How long a message is remembered once it is no longer due.


class Webhook(Table):
    id = TextField(primary_key=True, default=new_id)
    url = TextField()
    secret = TextField(default=lambda: SECRET_PREFIX + b64encode(token_bytes(32)).decode())
    created_at = Moment[datetime](default=now)

    class Meta:
        table_name = "webhooks"


class Delivery(Table):
    id = TextField(primary_key=True, default=new_id)
    webhook_id = TextField()
    body = TextField()
    created_at = Moment[datetime](default=now)
    tries = IntegerField(default=0)
    due_at = Moment[datetime | None](null=True, default=now)  # None once it is delivered or given up
    result = TextField(null=True)

    class Meta:
        table_name = "deliveries"


def announce(video_id: str) -> None:
    """Owe every endpoint the news that a video has completed or failed. Call it in that transaction."""
    video = Video.get_by_id(video_id)
    data = {
        "video_id": video.id,
        "title": video.title,
        "status": video.processing_status,
        "error": video.processing_error,
        "manifest_url": video.manifest_url,
    }
    body = msgspec.json.encode({"type": f"video.{video.processing_status}", "timestamp": now(), "data": data})
    for webhook in Webhook.select():
        Delivery.create(webhook_id=webhook.id, body=body.decode())


def webhooks_owed() -> list[Webhook]:
    due = Delivery.select(Delivery.webhook_id).where(Delivery.due_at <= now())
    return list(Webhook.select().where(Webhook.id.in_(due)))


def next_due(webhook: Webhook) -> Delivery | None:
    due = Delivery.select().where(Delivery.webhook_id == webhook.id, Delivery.due_at <= now())
    return due.order_by(Delivery.due_at).get_or_none()


def settle(delivery: Delivery, result: str, retry_in: timedelta | None) -> None:
    """Record one try."""
    due_at = now() + retry_in if retry_in else None
    tried = Delivery.update(tries=Delivery.tries + 1, result=result, due_at=due_at)
    tried.where(Delivery.id == delivery.id).execute()
    Delivery.delete().where(Delivery.due_at.is_null(), Delivery.created_at < now() - KEPT_FOR).execute()
