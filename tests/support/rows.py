"""Rows written with plain SQL."""


def insert(site, table, **row):
    site.sql(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join(['%s'] * len(row))})", *row.values())


def insert_video(site, video_id, **columns):
    """With its source, whose file is `videos/<id>/original`."""
    if site.is_released:  # It has no table of sources.
        return insert(site, "videos", id=video_id, **columns)
    file = {name: columns[name] for name in ("filename", "size") if name in columns}
    insert(site, "videos", id=video_id, source_id=video_id, **columns | {"processing_status": "failed"})
    insert(site, "sources", id=video_id, video_id=video_id, key=f"videos/{video_id}/original", **file)
    # Only now, or a worker might take a video that has no source yet.
    status = columns.get("processing_status", "queued")
    return site.sql("UPDATE videos SET processing_status = %s WHERE id = %s", status, video_id)
