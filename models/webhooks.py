"""Webhook endpoints, and the messages owed to them."""

from datetime import datetime

import msgspec
from peewee import IntegerField, TextField

from models.database import Table
from models.fields import Moment, new_id, now
from models.videos import Video


class Webhook(Table):
    id = TextField(primary_key=True, default=new_id)
    url = TextField()
    secret = TextField()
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
