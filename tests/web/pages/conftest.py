from uuid import uuid4

import httpx
import pytest


@pytest.fixture
def site(web):
    """With no worker, and no videos yet."""
    web.sql("DELETE FROM videos")
    return web


@pytest.fixture
def stranger(site):
    with httpx.Client(
        base_url=site.url, headers={"Accept": "text/html"}, trust_env=False, verify=False
    ) as client:
        yield client


@pytest.fixture
def add_video(site):
    def add_video(status="queued", *, playable=False, **columns):
        row = {"id": str(uuid4()), "processing_status": status, **columns}
        if playable or status == "completed":
            row["manifest_url"] = f"/media/{row['id']}/master.m3u8"
        site.sql(
            f"INSERT INTO videos ({', '.join(row)}) VALUES ({', '.join(['%s'] * len(row))})", *row.values()
        )
        return row["id"]

    return add_video
