"""Players that wait for a preview's segments. In place of a worker, the test says when each is made."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.support.film import CAPTION, add_film
from tests.support.library import open_attempt
from tests.support.rows import insert

pytestmark = pytest.mark.asyncio(loop_scope="module")

RENDITIONS = ("240p", "144p", "audio0", "audio1")


class Draft:
    """A finished film, turned back into a draft whose files are stored and not recorded."""

    def __init__(self, site, video_id):
        self.site, self.video_id = site, video_id
        [(self.id,)] = site.sql("SELECT id FROM streams")
        site.sql("DELETE FROM segments")
        self._set("transcoding", None, None)
        open_attempt(site, video_id, preview=json.dumps(RENDITIONS))

    def store(self, *numbers):
        row = {"stream_id": self.id, "duration": 6, "size": 1, "codecs": ""}
        for number in numbers:
            for name in RENDITIONS:
                insert(self.site, "segments", rendition=name, number=number, **row)

    def publish(self):
        self._set("completed", self.id, f"/media/{self.video_id}/master.m3u8")

    def _set(self, status, stream_id, manifest_url):
        change = "UPDATE videos SET processing_status = %s, stream_id = %s, manifest_url = %s"
        self.site.sql(change, status, stream_id, manifest_url)
        self.site.sql("UPDATE streams SET is_draft = %s", not stream_id)


@pytest.fixture(scope="module")
def film(site, tmp_path_factory):
    video_id = add_film(site, tmp_path_factory.mktemp("film"))
    (worker := site.processes[1]).terminate()
    worker.wait(30)
    return video_id


@pytest.fixture
def draft(site, film):
    return Draft(site, film)


def waits_for(visitor, number):
    """Within the block, the player comes to ask for a segment in the way that moves the encoder."""
    return visitor.page.expect_request(
        lambda request: request.url.endswith(f"p/{number}.m4s") and "prefer" not in request.headers
    )


async def arrive(visit, site, **options):
    visitor = await visit(site, **options)
    visitor.expect_failed_requests(503)
    return visitor


async def test_a_viewer_may_change_anything_while_waiting(visit, site, draft):
    page = (visitor := await arrive(visit, site)).page
    async with waits_for(visitor, 5):
        await page.goto(f"/watch/{draft.video_id}?t=25")
    await expect(page.locator("media-time-display")).to_contain_text("0:25 / 0:30")
    for chapter, number in (("chips", 3), ("Leaving", 0)):  # The <video> has nothing to seek in yet.
        async with waits_for(visitor, number):
            await page.get_by_role("button", name=chapter).click()
    draft.store(0, 1)
    await visitor.until("video.currentTime > 0.1 && video.currentTime < 8")
    await page.keyboard.press("c")
    await visitor.until(f"{CAPTION} === 'All aboard'")

    async with waits_for(visitor, 4):
        for seconds in (14, 27, 20):
            await visitor.video(f"video.currentTime = {seconds}")
    await visitor.choose("Quality", "144p")
    await visitor.choose("Audio", "French")
    async with page.expect_response("**/audio1/4.m4s"):
        draft.store(4, 5)
    await visitor.until("video.currentTime > 20.1 && video.videoHeight === 144")

    async with waits_for(visitor, 3):
        await visitor.video("video.pause(), video.currentTime = 14")
    await expect(page.locator("media-loading-indicator svg[slot]")).to_have_css("opacity", "1")
    async with page.expect_response("**/master.m3u8"):
        draft.publish()
    await visitor.until("!video.seeking")
    assert await visitor.video("[video.currentTime, video.paused]") == [14, True]
    await expect(page.locator("media-loading-indicator svg[slot]")).to_have_css("opacity", "0")


async def test_an_embed_waits_only_once_it_is_touched_and_outlasts_the_server(visit, site, draft):
    visitor, waited = await arrive(visit, site), []
    visitor.page.on(
        "request", lambda each: each.method == "HEAD" and waited.append("prefer" not in each.headers)
    )
    embed = f'<iframe sandbox="allow-scripts" src="{site.url}/embed/{draft.video_id}?t=14"></iframe>'
    draft.store(3)
    frame = await visitor.open_other_site(embed)
    await visitor.until("video.readyState > 1", frame)
    assert waited and not any(waited)

    async with waits_for(visitor, 5):
        await visitor.video("video.muted = true, video.currentTime = 26, void video.play()", frame)
    visitor.expect_failed_requests("net::ERR")
    site.processes[0].kill()
    await expect(frame.get_by_text("The server cannot be reached")).to_be_visible()
    async with waits_for(visitor, 5):
        site.start("web")
    draft.store(5)
    await visitor.until("video.currentTime > 26.1", frame)


async def test_a_frame_that_is_not_encoded_becomes_the_poster(visit, site, draft):
    draft.store(0)
    page = (admin := await arrive(visit, site, signed_in=True)).page
    await page.goto(f"/admin/videos/{draft.video_id}")
    await admin.until("video.readyState > 1")
    async with waits_for(admin, 4):
        await admin.video("video.currentTime = 20")
    busy = {"status": 503, "headers": {"Retry-After": "1"}}
    await page.route("**/240p/4.m4s", lambda route: route.fulfill(**busy), times=1)
    async with waits_for(admin, 4):
        await page.get_by_role("button", name="Use this frame").click()
    draft.store(4, 5)
    await expect(page.get_by_text("The poster is changed.")).to_be_visible()


async def test_other_players_play_a_preview(visit, site, draft):
    draft.store(0, 1)
    native = await arrive(visit, site)
    await native.page.add_init_script("delete window.MediaSource")
    await native.page.goto(f"/embed/{draft.video_id}")
    await expect(native.page.locator("track[srclang=fr]")).to_have_count(1)
    await native.context.close()

    stock = await arrive(visit, site)
    library = re.search(r'/static/[^"]*vendor/', site.api.get(f"/embed/{draft.video_id}").text)[0]
    script = f"""import Hls from "{site.url}{library}hls.js/hls.min.mjs";
        const hls = new Hls();
        hls.loadSource("{site.url}{site.status(draft.video_id)["preview_url"]}");
        hls.attachMedia(document.querySelector("video"));"""
    await stock.open_other_site(f'<video muted autoplay></video><script type="module">{script}</script>')
    await stock.until("video.currentTime > 0.1")
    async with waits_for(stock, 5):
        await stock.video("video.currentTime = 26")
    draft.store(5)
    await stock.until("video.currentTime > 26.1")


async def test_many_encoders_fit_a_phone(visit, site, draft):
    encoders = [{"name": f"{number}" * 63, "cores": 8, "slots": 4} for number in range(6)]
    encoders[0]["problem"] = "It has another FFmpeg."
    site.sql("UPDATE queue_state SET encoders = %s, lease_until = 9e12", json.dumps(encoders))
    page = (await visit(site, signed_in=True, viewport={"width": 360, "height": 640})).page
    await page.goto("/admin")
    await expect(page.get_by_text("is not helping. It has another FFmpeg.")).to_be_visible()
    await page.get_by_text("5 encoders are helping").click()
    site.sql("UPDATE queue_state SET encoders = %s", json.dumps(encoders[1:]))
    await expect(page.get_by_text("is not helping")).to_have_count(0)
    await expect(page.get_by_text(f"{'5' * 63} (8 cores)")).to_be_visible()  # The update left the list open.
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
