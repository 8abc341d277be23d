"""What real players report, and the charts that show it."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.support.axe import assert_accessible
from tests.support.clips import ffmpeg
from tests.support.waiting import wait_for

pytestmark = pytest.mark.asyncio(loop_scope="module")

POLL_NOW = (
    """import(document.querySelector("script[src$='/watch.js']").src).then((it) => it.player.refresh())"""
)


def add_still(site, path, seconds, **metadata):
    ffmpeg(f"-f lavfi -i smptebars=s=128x72:r=10:d={seconds} -c:v libx264 -preset ultrafast", path)
    uploaded = site.upload(path, **metadata)
    return site.finished(metadata.get("replaces", uploaded)) and uploaded


async def stats_once(site, video_id, condition):
    def ask():
        found = site.api.get(f"/api/videos/{video_id}/stats").json()
        return condition(found) and found

    return await asyncio.to_thread(wait_for, ask, 30)


async def test_one_viewing_with_a_seek_a_reload_and_a_replacement_is_one_play(visit, site, tmp_path):
    video_id = add_still(site, tmp_path / "talk.mp4", 50)
    viewer = await visit(site)
    viewer.expect_failed_requests(404)  # The old stream's.
    await viewer.page.goto(f"/watch/{video_id}")
    await viewer.play()
    await viewer.until("video.currentTime > 1.2")
    await viewer.video("video.currentTime = 25, video.playbackRate = 2")
    await viewer.until("video.currentTime > 28")
    await viewer.page.reload()
    await viewer.video("video.pause()")
    await viewer.until("video.readyState >= 2")
    await viewer.video("video.currentTime = 48, video.play()")
    await viewer.until("video.ended")
    found = await stats_once(site, video_id, lambda found: found["retention"][99])
    assert (found["plays"], found["referrers"]) == (1, [{"host": "(direct)", "plays": 1}])
    seen = {part for part, share in enumerate(found["retention"]) if share == 1}
    assert {0, 1, 50, 54, 96, 99} <= seen and not seen & {*range(20, 50), *range(75, 96)}
    # A part is half a second, and all but the first few were played at twice the speed.
    assert 3 < found["watch_seconds"] < len(seen) / 2 - 2

    await viewer.video("video.currentTime = 10, video.playbackRate = 1, video.play()")
    add_still(site, tmp_path / "shorter.mp4", 2, replaces=video_id)
    await viewer.page.evaluate(POLL_NOW)
    after = await stats_once(site, video_id, lambda found: found["retention"][99])
    assert (after["plays"], after["retention_plays"], after["retention"]) == (1, 1, [1] * 100)
    assert await viewer.context.cookies() == []


async def test_embeds_name_their_site_and_the_admin_reads_it_without_being_counted(visit, site, tmp_path):
    video_id = add_still(site, tmp_path / "clip.mp4", 50, title="<b>Clip</b>")
    frame = f'<iframe src="{site.url}/embed/{video_id}" width="600" height="340" %s></iframe>'
    admin = await visit(site, signed_in=True)
    await admin.page.goto(f"/admin/videos/{video_id}/statistics")
    await expect(admin.page.get_by_text("No plays yet")).to_be_visible()
    await assert_accessible(admin.page)
    own = await admin.open_other_site(frame % "")
    async with admin.page.expect_response("**/viewings") as asked:
        await admin.play(own)
    assert (await asked.value).status == 204
    await admin.page.goto(f"/admin/videos/{video_id}/statistics")

    viewer = await visit(site)
    sandboxed = await viewer.open_other_site(frame % 'sandbox="allow-scripts"')
    await viewer.play(sandboxed)
    await viewer.until("video.currentTime > 3", sandboxed)
    await viewer.page.goto("about:blank")  # Between two reports.
    found = await stats_once(site, video_id, lambda found: found["retention"][5])
    assert (found["plays"], found["referrers"]) == (1, [{"host": "localhost", "plays": 1}])

    page = admin.page
    await expect(page.get_by_role("row", name="localhost 1")).to_be_visible()
    await expect(page.get_by_role("heading", level=1)).to_have_text("<b>Clip</b>")
    curve = page.get_by_role("slider", name="Retention")
    await curve.press("ArrowRight")
    await expect(curve).to_have_attribute("aria-valuetext", "At 0:00, Watching 100%")
    await curve.press("End")
    await expect(page.locator("#readout")).to_have_text("At 0:50Watching0%")
    await assert_accessible(page)
    async with page.expect_download() as download:
        await page.get_by_role("link", name="CSV of referring sites").click()
    assert (await (await download.value).path()).read_text("utf-8-sig") == "host,plays\nlocalhost,1\n"
