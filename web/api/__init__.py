"""The JSON API. docs/api.md is its manual."""

from typing import Any

from media.captions import parsing
from media.thumbnails import images
from web.api import openapi, preflight, queue, server, statistics, tokens, uploads, webhooks
from web.api.library import (
    attachments,
    bulk,
    collections,
    links,
    members,
    sidecars,
    site,
    sources,
    trash,
    videos,
)
from web.api.operations import Operation, as_routes
from web.threads import STORE_WRITES


def describe_api() -> dict[str, Any]:
    """This document."""
    return openapi.document(OPERATIONS)


VIDEO = "/api/videos/{video_id}"
COLLECTION = "/api/collections/{collection_id}"
UPLOAD = "/api/uploads/{upload_id}"

OPERATIONS = (
    Operation("get", VIDEO + "/status", queue.get_status),
    Operation("get", "/api/status", queue.poll_statuses),
    Operation("get", "/api/videos", videos.list_videos),
    Operation("get", VIDEO, videos.get_video),
    Operation("patch", VIDEO, videos.update_video),
    Operation("delete", VIDEO, videos.delete_video),
    Operation("post", VIDEO + "/trash", trash.trash_video),
    Operation("post", VIDEO + "/restore", trash.restore_video),
    Operation("get", VIDEO + "/original", videos.download_original),
    Operation("post", VIDEO + "/sources/{source_id}/restore", sources.restore_source),
    Operation("delete", VIDEO + "/sources/{source_id}", sources.delete_source),
    Operation("get", VIDEO + "/stats", statistics.get_video_stats),
    Operation("get", VIDEO + "/stats.csv", statistics.export_video_stats),
    Operation("post", VIDEO + "/retry", queue.retry),
    Operation("post", VIDEO + "/cancel", queue.cancel),
    Operation("post", VIDEO + "/process-next", queue.process_next),
    Operation("post", VIDEO + "/links", links.make_link, status=201),
    Operation(
        "put", VIDEO + "/poster", attachments.put_poster, max_body=images.MAX_BYTES, threads=STORE_WRITES
    ),
    Operation("delete", VIDEO + "/poster", attachments.reset_poster),
    Operation("put", VIDEO + "/captions/{language}", attachments.put_caption, max_body=parsing.MAX_BYTES),
    Operation("delete", VIDEO + "/captions/{language}", attachments.delete_caption),
    Operation("put", VIDEO + "/sidecars/{language}", sidecars.put_sidecar, max_body=sidecars.MAX_BODY),
    Operation("post", "/api/bulk", bulk.act_in_bulk),
    Operation("get", "/api/trash", trash.get_trash),
    Operation("delete", "/api/trash", trash.empty_trash),
    Operation("get", "/api/collections", collections.list_collections),
    Operation("post", "/api/collections", collections.create_collection, status=201),
    Operation("get", COLLECTION, collections.get_collection),
    Operation("patch", COLLECTION, collections.update_collection),
    Operation("delete", COLLECTION, collections.delete_collection),
    Operation("get", COLLECTION + "/videos", members.list_members),
    Operation("put", COLLECTION + "/videos", members.set_members, max_body=members.MAX_BODY),
    Operation("post", COLLECTION + "/videos", members.place_members, max_body=members.MAX_BODY),
    Operation("delete", COLLECTION + "/videos/{video_id}", members.remove_member),
    Operation("post", COLLECTION + "/sort", members.sort_members),
    Operation("put", COLLECTION + "/cover", collections.put_cover, max_body=images.MAX_BYTES),
    Operation("delete", COLLECTION + "/cover", collections.reset_cover),
    Operation("post", COLLECTION + "/links", links.make_collection_link, status=201),
    Operation("get", COLLECTION + "/stats", statistics.get_collection_stats),
    Operation("get", COLLECTION + "/stats.csv", statistics.export_collection_stats),
    Operation("get", "/api/site", site.get_site),
    Operation("patch", "/api/site", site.update_site),
    Operation("put", "/api/site/logo", site.put_logo, max_body=images.MAX_BYTES),
    Operation("delete", "/api/site/logo", site.delete_logo),
    Operation("put", "/api/site/icon", site.put_icon, max_body=images.MAX_BYTES),
    Operation("delete", "/api/site/icon", site.delete_icon),
    Operation("get", "/api/site/stats", statistics.get_site_stats),
    Operation("get", "/api/site/stats.csv", statistics.export_site_stats),
    Operation("get", "/api/uploads", uploads.list_uploads),
    Operation("post", "/api/uploads/preflight", preflight.preflight_uploads, max_body=preflight.MAX_BODY),
    Operation("get", UPLOAD, uploads.get_upload),
    Operation("patch", UPLOAD, uploads.update_upload),
    Operation("delete", UPLOAD, uploads.cancel_upload, threads=STORE_WRITES),
    Operation("get", "/api/queue", queue.get_queue),
    Operation("post", "/api/queue/pause", queue.pause),
    Operation("post", "/api/queue/resume", queue.resume),
    Operation("get", "/api/tokens", tokens.list_tokens),
    Operation("post", "/api/tokens", tokens.make_token, status=201),
    Operation("delete", "/api/tokens/{token_id}", tokens.revoke_token),
    Operation("get", "/api/webhooks", webhooks.list_webhooks),
    Operation("post", "/api/webhooks", webhooks.add_webhook, status=201),
    Operation("delete", "/api/webhooks/{webhook_id}", webhooks.remove_webhook),
    Operation("post", "/api/webhooks/{webhook_id}/enable", webhooks.enable_webhook),
    Operation("put", "/api/password", server.change_password),
    Operation("get", "/api/storage", server.storage_in_use),
    Operation("get", "/api/openapi.json", describe_api),
)

routes = as_routes(OPERATIONS)
