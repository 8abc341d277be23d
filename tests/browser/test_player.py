import re

import pytest
from playwright.async_api import expect

from tests.support.browser import other_site
from tests.support.clips import ffmpeg, make_clip
from web.pages.rendering import PLAYER_STYLES

pytestmark = pytest.mark.asyncio(loop_scope="module")

CHAPTERS = """;FFMETADATA1
[CHAPTER]
TIMEBASE=1/1
START=0
END=12
title=Leaving
[CHAPTER]
TIMEBASE=1/1
START=12
END=30
title=<i>Fish</i> & chips
"""
STYLE_HASHES = """async () => {
    const styles = (root) => [...(root?.querySelectorAll("*") ?? [])].flatMap(
        (element) => element.localName === "style" ? [element.textContent] : styles(element.shadowRoot));
    return Promise.all(styles(document).map(async (text) => {
        const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
        return "sha256-" + btoa(String.fromCharCode(...new Uint8Array(digest)));
    }));
}"""


@pytest.fixture(scope="module")
def film(site, tmp_path_factory):
    """30 seconds, with two sound tracks, captions and chapters."""
    folder = tmp_path_factory.mktemp("film")
    (folder / "chapters").write_text(CHAPTERS)
    (folder / "en.srt").write_text("1\n00:00:00,000 --> 00:00:30,000\nAll aboard\n")
    clip = make_clip(folder / "clip.mp4", seconds=30, size="426x240", rate=4)
    ffmpeg(
        f"-i {clip} -i {folder}/en.srt -i {folder}/chapters -map 0:v -map 0:a -map 0:a -map 1 "
        "-map_chapters 2 -c copy -metadata:s:a:0 language=eng -metadata:s:a:1 language=fra "
        "-metadata:s:s:0 language=eng",
        folder / "film.mkv",
    )
    video_id = site.upload(folder / "film.mkv")
    assert site.finished(video_id)["is_completed"]
    return video_id


async def test_the_policy_admits_exactly_the_styles_of_the_controls(visit, site, film):
    page = (await visit(site)).page
    await page.goto(f"/watch/{film}")
    await page.locator("media-controller").press("Shift+?")
    await expect(page.locator("media-keyboard-shortcuts-dialog")).to_be_visible()
    hashes = sorted(set(await page.evaluate(STYLE_HASHES)))
    assert hashes == PLAYER_STYLES, "web/pages/player_styles.txt should be:\n" + "\n".join(hashes)


async def test_speed_captions_sound_and_chapters(visit, site, film):
    visitor = await visit(site)
    page = visitor.page
    await page.goto(f"/embed/{film}")
    await visitor.until("video.readyState >= 2")

    await visitor.choose("Speed", "1.5×")
    assert await visitor.video("video.playbackRate") == 1.5

    await expect((await visitor.options("Captions")).locator("span")).to_have_text(["Off", "English"])
    await page.get_by_role("menuitemradio", name="English").click()
    showing = "[...video.textTracks].find((track) => track.mode === 'showing')"
    await visitor.until(f"{showing}?.cues?.[0]?.text === 'All aboard'")

    second = site.api.get(f"/api/videos/{film}").json()["renditions"][-1]
    async with page.expect_request(re.compile(rf"/{second['name']}/\d+\.m4s")):
        await visitor.choose("Audio", second["label"])

    await visitor.choose("Chapters", "<i>Fish</i> & chips")
    assert await visitor.video("video.currentTime") == pytest.approx(12, abs=0.1)
    await page.locator("media-time-range").hover()
    await expect(page.locator("media-preview-chapter-display")).to_have_js_property(
        "mediaPreviewChapter", "<i>Fish</i> & chips"
    )

    await page.locator("media-pip-button").click()
    await visitor.until("document.pictureInPictureElement === video")


async def test_a_start_time_and_the_keyboard(visit, site, film):
    visitor = await visit(site)
    page, press = visitor.page, visitor.page.keyboard.press
    await page.goto(f"/watch/{film}?t=0:05")
    await visitor.until("video.readyState >= 2")
    await visitor.video("video.pause()")
    assert (
        5
        <= await visitor.video("video.played.length ? video.played.start(0) + 0.1 : video.currentTime")
        < 5.2
    )

    await press("ArrowRight")  # With no click first.
    await visitor.until("video.currentTime >= 15")
    await press("m")
    await visitor.until("video.muted")
    await press("Space")
    await visitor.until("!video.paused")
    await press("k")
    await visitor.until("video.paused")

    settings = page.get_by_role("button", name="Settings")
    await settings.focus()
    for key in ("Space", "ArrowDown", "Enter", "End", "Space"):
        await press(key)
    await expect(settings).to_be_focused()
    assert await visitor.video("[video.playbackRate, video.paused]") == [2, True]

    await page.get_by_role("group", name="Chapters").get_by_role("button", name="Leaving").click()
    await visitor.until("video.currentTime < 0.1")


async def test_portrait_video_gets_an_upright_player(visit, site, tmp_path):
    video_id = site.upload(make_clip(tmp_path / "tall.mp4", seconds=1, size="240x426", rate=4))
    site.finished(video_id)
    visitor = await visit(site, viewport={"width": 390, "height": 780})
    await visitor.page.goto(f"/watch/{video_id}")
    await visitor.until("video.readyState >= 2")
    box = await visitor.page.locator(".player").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(240 / 426, abs=0.01)
    assert box["y"] + box["height"] < 780
    await expect((await visitor.options("Quality")).locator("span")).to_have_text(["Auto", "240p", "144p"])


async def test_playing_goes_on_when_the_video_is_encoded_again(visit, site, film):
    visitor = await visit(site)
    visitor.expect_failed_requests(404)
    await visitor.page.goto(f"/embed/{film}?t=3")
    await visitor.until("video.readyState >= 2")

    site.api.post(f"/api/videos/{film}/retry").raise_for_status()
    site.finished(film)
    [(stream_id,)] = site.sql("SELECT stream_id FROM videos WHERE id = %s", film)
    async with visitor.page.expect_request(re.compile(rf"/{stream_id}/144p/\d+\.m4s")):
        await visitor.choose("Quality", "144p")  # Of the stream that is gone.
    await visitor.until("video.videoHeight === 144 && video.readyState >= 3")
    assert await visitor.video("video.currentTime") == pytest.approx(3, abs=0.3)
    await visitor.play()


async def test_a_signed_link_plays_in_another_sites_frame_without_cookies(visit, site, clip):
    video_id = site.upload(clip, visibility="private")
    site.finished(video_id)
    link = site.api.post(f"/api/videos/{video_id}/links", json={}).json()
    code = site.api.get("/oembed", params={"url": link["watch_url"]}).json()["html"]

    visitor = await visit(site)
    visitor.expect_failed_requests(404)
    with other_site(code + f'<iframe src="{site.url}/embed/{video_id}"></iframe>') as host:
        visitor.hosts.add(host)
        await visitor.page.goto(f"http://{host}/")
    await visitor.play(visitor.page.frame_locator("iframe >> nth=0"))
    await expect(visitor.page.frame_locator("iframe >> nth=1").get_by_text("no such video")).to_be_visible()
    assert await visitor.context.cookies() == []


async def test_a_stream_that_keeps_failing_says_so_and_then_recovers(visit, site, film):
    visitor = await visit(site)
    visitor.expect_failed_requests(404)
    page, trouble = visitor.page, visitor.page.get_by_text("cannot be played right now")
    await page.clock.install()
    await page.route("**/*.m4s", lambda route: route.fulfill(status=404))
    await page.goto(f"/embed/{film}?t=20")
    await expect(trouble).to_be_visible()
    await page.unroute_all()
    await page.clock.fast_forward(10_000)
    await expect(trouble).to_be_hidden()
    assert await visitor.video("video.currentTime") == pytest.approx(20, abs=0.1)
