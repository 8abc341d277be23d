"""The watch page of a video that is still being processed."""

import pytest
from playwright.async_api import expect

from tests.support.clips import make_clip
from tests.support.rig import Rig

pytestmark = pytest.mark.asyncio(loop_scope="module")

NOTICE = "This video is still processing"
RECORD = """video.marks = [], ["emptied", "seeking", "pause"].forEach(
    (type) => video.addEventListener(type, () => video.marks.push(type)))"""


@pytest.fixture(scope="module")
def rig(make_module_site):
    rig = Rig(make_module_site("sqlite", ONEREEL_RUNGS="240,144"))
    rig.site.start("web")
    rig.site.start("worker")
    return rig


async def wait_at(visit, rig, clip):
    """A visitor who has opened a video's page before its turn."""
    rig.site.api.post("/api/queue/pause")
    video_id = rig.site.upload(clip)
    visitor = await visit(rig.site)
    visitor.expect_failed_requests(503)  # A slowed FFmpeg may take longer than a request waits.
    await visitor.page.goto(f"/watch/{video_id}")
    await expect(visitor.page.get_by_text(NOTICE)).to_be_visible()
    rig.slow(2)
    rig.site.api.post("/api/queue/resume")
    await visitor.until("video.currentTime > 0.2")
    return visitor, video_id


@pytest.mark.parametrize("copyable", [False, True])
async def test_the_preview_becomes_the_finished_video_without_a_jump(visit, rig, tmp_path, copyable):
    clip = make_clip(tmp_path / "clip.mp4", seconds=12, size="426x240", rate=6, copyable=copyable)
    visitor, _ = await wait_at(visit, rig, clip)
    page = visitor.page
    await visitor.video(f"{RECORD}, video.playbackRate = 0.25")
    await expect(page.get_by_text(NOTICE)).to_be_visible()
    assert await visitor.video("video.played.start(0)") < 0.1
    place = await page.locator(".player").bounding_box()

    rig.full_speed()
    async with page.expect_response("**/master.m3u8"):
        await expect(page.get_by_text(NOTICE)).to_have_count(0)
    await expect((await visitor.options("Quality")).locator("span")).to_have_text(["Auto", "240p", "144p"])
    await visitor.until("video.querySelector('[label=thumbnails]').track.cues.length")
    await visitor.video("video.playbackRate = 8")
    await visitor.until("video.ended")

    assert await visitor.video("[video.marks, video.played.length]") == [["pause"], 1]
    assert await visitor.video("video.currentTime") == pytest.approx(12, abs=0.2)
    assert await page.locator(".player").bounding_box() == place


async def test_a_cancelled_video_loses_its_preview(visit, rig, tmp_path):
    visitor, video_id = await wait_at(
        visit, rig, make_clip(tmp_path / "clip.mp4", seconds=60, size="64x36", rate=2, audio=False)
    )
    visitor.expect_failed_requests(404)
    rig.site.api.post(f"/api/videos/{video_id}/cancel").raise_for_status()
    await visitor.until("video.readyState === 0")
    await expect(visitor.page.locator(".curtain")).to_contain_text("Processing has stopped.")
    await expect(visitor.page.get_by_text(NOTICE)).to_be_visible()
    await expect(visitor.page.locator("body")).not_to_contain_text("cancel")

    rig.site.api.delete(f"/api/videos/{video_id}").raise_for_status()
    await expect(visitor.page.get_by_text("This video is no longer available.")).to_be_visible()


async def test_a_preview_opens_at_a_time_seeks_and_is_left_alone_by_an_admin_page(visit, rig, tmp_path):
    rig.slow(4)
    video_id = rig.site.upload(
        make_clip(tmp_path / "clip.mp4", seconds=400, size="64x36", rate=2, audio=False)
    )
    admin = await visit(rig.site, signed_in=True)
    admin.expect_failed_requests(503)
    async with admin.page.expect_request("**/0.m4s") as asked:
        await admin.page.goto(f"/admin/videos/{video_id}")
    assert (await asked.value).headers["prefer"] == "wait=0"
    await admin.until("video.readyState > 1")

    visitor = await visit(rig.site)
    await visitor.page.goto(f"/watch/{video_id}?t=300")
    await visitor.until("video.currentTime > 300.2")
    assert await visitor.video("[video.duration, video.played.start(0)]") == pytest.approx(
        [400, 300], abs=0.1
    )
    await visitor.video("video.currentTime = 200")
    await visitor.until("video.currentTime > 200.2 && video.currentTime < 300")
    assert not rig.site.sql("SELECT 1 FROM segments WHERE number = 45")
    rig.site.api.delete(f"/api/videos/{video_id}").raise_for_status()
    for each in (admin, visitor):
        each.expect_failed_requests(404, 503)
