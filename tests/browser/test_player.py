import re
from functools import partial

import pytest
from playwright.async_api import expect

from tests.support.clips import make_clip
from tests.support.film import CAPTION, add_film
from web.pages.rendering import PLAYER_STYLES

pytestmark = pytest.mark.asyncio(loop_scope="module")

STYLE_HASHES = """async () => {
    const styles = (root) => [...(root?.querySelectorAll("*") ?? [])].flatMap(
        (element) => element.localName === "style" ? [element.textContent] : styles(element.shadowRoot));
    return Promise.all(styles(document).map(async (text) => {
        const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
        return "sha256-" + btoa(String.fromCharCode(...new Uint8Array(digest)));
    }));
}"""

NO_AUTOPLAY_WITH_SOUND = """const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () {
    return this.muted ? play.call(this) : Promise.reject(new DOMException("", "NotAllowedError"));
}"""


@pytest.fixture(scope="module")
def film(site, tmp_path_factory):
    return add_film(site, tmp_path_factory.mktemp("film"))


async def test_the_policy_admits_exactly_the_styles_of_the_controls(visit, site, film):
    page = (await visit(site)).page
    await page.goto(f"/watch/{film}")
    await page.locator("media-controller").press("Shift+?")
    await expect(page.locator("media-keyboard-shortcuts-dialog")).to_be_visible()
    hashes = sorted(set(await page.evaluate(STYLE_HASHES)))
    assert hashes == PLAYER_STYLES, "web/pages/player_styles.txt should be:\n" + "\n".join(hashes)


async def test_nothing_spins_until_the_viewer_has_to_wait(visit, site, film):
    visitor = await visit(site, reduced_motion="no-preference")
    page, spins = visitor.page, "document.getAnimations().some((each) => each.animationName === 'spin')"
    await page.goto(f"/embed/{film}")
    await visitor.until("video.readyState >= 2")
    await expect(page.locator("svg:has(animateTransform)")).to_be_hidden()  # Not merely transparent.
    assert not await visitor.video(spins)
    await page.route("**/*.m4s", lambda route: None)
    await visitor.video("video.currentTime = 20, void video.play()")
    await visitor.until(spins)


async def test_speed_captions_sound_and_chapters(visit, site, film):
    visitor = await visit(site)
    page = visitor.page
    await page.goto(f"/embed/{film}")
    await visitor.until("video.readyState >= 2")

    await visitor.choose("Speed", "1.5×")
    assert await visitor.video("video.playbackRate") == 1.5

    button = page.locator("media-captions-button")
    await button.click()
    await visitor.until(f"{CAPTION} === 'All aboard'")  # The browser's language.
    languages = (await visitor.options("Captions")).locator("span")
    await expect(languages).to_have_text(["Off", "English", "French"])
    await languages.last.click()
    key, menu = partial(page.keyboard.press, "c"), partial(visitor.choose, "Captions", "Off")
    for switch_off, switch_on in ((button.click, key), (key, button.click), (menu, key)):
        await switch_off()
        await visitor.until(f"!{CAPTION}")
        await switch_on()
        await visitor.until(f"{CAPTION} === 'En voiture'")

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

    await page.get_by_role("group", name="Chapters").get_by_role("button", name="Leaving").press("Space")
    await visitor.until("video.currentTime < 0.1")
    await press("l")  # With the focus outside the player.
    await visitor.until("video.currentTime >= 10")
    assert await visitor.video("video.paused")


@pytest.mark.parametrize("path", ["/watch/{}", "/embed/{}", "/admin/videos/{}"])
async def test_the_keys_work_after_any_click(visit, site, film, path):
    visitor = await visit(site, signed_in=True)
    page, press = visitor.page, visitor.page.keyboard.press
    await page.goto(path.format(film))
    clicks = [
        visitor.play,
        page.locator("media-mute-button").click,
        page.locator("media-time-range").click,
        partial(visitor.choose, "Speed", "0.5×"),
        partial(visitor.choose, "Chapters", "Leaving"),
    ]
    if "watch" in path:
        clicks.append(page.get_by_role("group", name="Chapters").get_by_role("button").last.click)
    for click in clicks:
        await click()
        was_paused, position = await visitor.video("[video.paused, video.currentTime]")
        await press("Space")
        await visitor.until(f"video.paused !== {str(was_paused).lower()}")
        await press("ArrowLeft" if position > 10 else "ArrowRight")
        await visitor.until(f"Math.abs(video.currentTime - {position}) > 5 && !video.seeking")
        await page.locator("media-controller").hover()


async def test_a_viewer_goes_on_as_they_left_off(visit, site, film):
    visitor = await visit(site, signed_in=True)
    page = visitor.page

    async def position_at(path):
        await page.goto(path)
        await visitor.until("video.readyState >= 2")
        return await visitor.video("video.currentTime")

    await position_at(f"/embed/{film}?t=12")
    earlier = {f"video-{number}": 60 for number in range(100)}
    await page.evaluate("(all) => localStorage.setItem('onereel-positions', JSON.stringify(all))", earlier)
    await visitor.play()
    for key in ("k", ">", "ArrowDown"):
        await page.keyboard.press(key)
    await visitor.choose("Captions", "French")
    left = await visitor.video("[video.currentTime, video.playbackRate, video.volume]")
    assert left[1:] == [1.25, 0.975]
    kept = await page.evaluate("JSON.parse(localStorage.getItem('onereel-positions'))")
    assert list(kept) == [*list(earlier)[1:], film]

    assert await position_at(f"/admin/videos/{film}") < 0.1
    assert await position_at(f"/embed/{film}?t=0") < 0.1
    await position_at(f"/embed/{film}")
    assert await visitor.video("[video.currentTime, video.playbackRate, video.volume]") == pytest.approx(
        left, abs=0.1
    )
    await page.keyboard.press("c")
    await visitor.until(f"{CAPTION} === 'En voiture'")

    await page.goto(f"/embed/{film}?t=29.9&autoplay=1")  # In the last frame, before anything has played.
    await visitor.until("video.ended")
    assert await position_at(f"/embed/{film}") < 0.1


async def test_a_mute_that_the_browser_forced_is_not_remembered(visit, site, film):
    visitor = await visit(site)
    page = visitor.page
    await page.add_init_script(NO_AUTOPLAY_WITH_SOUND)
    await page.goto(f"/embed/{film}?autoplay=1")
    await visitor.until("video.muted && video.currentTime > 0")
    await page.goto(f"/embed/{film}")
    await visitor.until("video.readyState >= 2")
    assert not await visitor.video("video.muted")

    await page.goto(f"/embed/{film}?autoplay=1")
    await page.get_by_role("button", name="Turn on sound").press("Space")
    await visitor.until("!video.muted && !video.paused")
    await expect(page.locator("media-controller")).to_be_focused()


async def test_the_links_time_and_the_paused_position_can_be_shared(visit, site, film):
    visitor = await visit(site, permissions=["clipboard-read", "clipboard-write"])
    page = visitor.page
    await page.goto(f"/watch/{film}?t=5.5")
    await visitor.until("video.readyState >= 2")
    await visitor.video("video.pause(), video.currentTime = 21.7")
    buttons = page.get_by_role("group", name="Share").get_by_role("button")
    await expect(buttons).to_have_text(["Copy link", "From 0:05", "From 0:21"])
    for button, query in zip(await buttons.all(), ("", "?t=5.5", "?t=21"), strict=True):
        await button.click()
        await expect(button).to_contain_text("Copied")
        assert await page.evaluate("navigator.clipboard.readText()") == f"{site.url}/watch/{film}{query}"
    await page.keyboard.press("Space")
    await expect(buttons).to_have_count(2)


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

    await visitor.page.goto(f"/embed/{video_id}")
    assert await visitor.page.locator(".player").bounding_box() == {
        "x": 0,
        "y": 0,
        "width": 390,
        "height": 780,
    }


async def test_playing_goes_on_when_the_video_is_encoded_again(visit, site, film):
    visitor = await visit(site)
    visitor.expect_failed_requests(404)
    await visitor.page.goto(f"/embed/{film}?t=3")
    await visitor.until("video.readyState >= 2")

    [(earlier_id,)] = site.sql("SELECT stream_id FROM videos WHERE id = %s", film)
    site.api.post(f"/api/videos/{film}/retry").raise_for_status()
    site.finished(film)
    [(stream_id,)] = site.sql("SELECT stream_id FROM videos WHERE id = %s", film)
    await visitor.page.route(f"**/{earlier_id}/**", lambda route: route.fulfill(status=404))
    async with visitor.page.expect_request(re.compile(rf"/{stream_id}/144p/\d+\.m4s")):
        await visitor.choose("Quality", "144p")  # Of the stream that is gone.
    await visitor.until("video.videoHeight === 144 && video.readyState >= 3")
    assert await visitor.video("video.currentTime") == pytest.approx(3, abs=0.3)
    await visitor.play()
