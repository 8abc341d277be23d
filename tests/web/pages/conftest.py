from uuid import uuid4

import pytest

from tests.support import library


@pytest.fixture
def site(web):
    """With no worker, and no videos yet."""
    web.sql("DELETE FROM videos")
    return web


@pytest.fixture
def stranger(site):
    return site.client(headers={"Accept": "text/html"})


@pytest.fixture
def add_video(site):
    def add_video(status="queued", *, playable=False, **columns):
        row = {"id": str(uuid4()), "processing_status": status, **columns}
        if playable or status == "completed":
            row["manifest_url"] = f"/media/{row['id']}/master.m3u8"
        return library.add_video(site, **row)

    return add_video
