"""The player where things are against it: in a sandbox, in a small frame, and with its server away."""

import re

import pytest
from playwright.async_api import expect

from tests.support.film import CAPTION, add_film
from tests.support.library import client
from tests.support.markup import Markup
from tests.support.waiting import wait_for

pytestmark = pytest.mark.asyncio(loop_scope="module")

AWAY = "The server cannot be reached"
# What Safari has, as far as Chromium can stand in for it.
SAFARI = """window.ManagedMediaSource = class extends MediaSource {};
window.WebKitPlaybackTargetAvailabilityEvent = Event;
HTMLMediaElement.prototype.webkitShowPlaybackTargetPicker = function () { this.wasAsked = true };
delete HTMLMediaElement.prototype.remote; // Which would say that no receiver is near."""
MISFITS = """(elements) => {
    const shown = elements.filter((each) => each.checkVisibility());
    const boxes = shown.map((each) => each.getBoundingClientRect());
    const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const fits = (box) => box.left >= 0 && box.top >= 0
        && box.right <= innerWidth && box.bottom <= innerHeight
        && !boxes.some((other) => other !== box && overlap(box, other));
    return shown.filter((_, index) => !fits(boxes[index])).map((each) => each.localName);
}"""


@pytest.fixture(scope="module")
def film(site, tmp_path_factory):
    return add_film(site, tmp_path_factory.mktemp("film"), visibility="private")


@pytest.fixture(scope="module")
def link(site, film):
    return site.api.post(f"/api/videos/{film}/links", json={}).json()


def as_wordpress_frames(code):
    """What `wp_filter_oembed_result` leaves of an embed code, and adds."""
    [frame] = Markup(code).elements
    kept = " ".join(f'{name}="{frame[name]}"' for name in ("title", "width", "height", "frameborder"))
    return f'<iframe sandbox="allow-scripts" src="{frame["src"]}#?secret=w0rdPre5s1" {kept}></iframe>'


async def test_a_signed_link_plays_in_a_sandbox_from_before_it_is_ready(visit, site, film, link):
    def set_state(status, manifest_url=None):
        change = "UPDATE videos SET processing_status = %s, manifest_url = %s WHERE id = %s"
        site.sql(change, status, manifest_url, film)

    site.api.post("/api/queue/pause")
    set_state("queued")
    code = site.api.get("/oembed", params={"url": link["watch_url"]}).json()["html"]
    visitor = await visit(site)
    frame = await visitor.open_other_site(as_wordpress_frames(code))
    assert await visitor.video("window.origin", frame) == "null"
    for status, line in (("failed", "Processing has stopped"), ("queued", "It will play here")):
        set_state(status)
        await expect(frame.get_by_text(line)).to_be_visible()
        await expect(frame.get_by_text("This video is still processing")).to_be_visible()
    set_state("completed", f"/media/{film}/master.m3u8")

    await visitor.play(frame)
    await visitor.page.keyboard.press("c")
    await visitor.until(f"{CAPTION} === 'All aboard'", frame)
    await visitor.choose("Captions", "French", frame)
    await visitor.until(f"{CAPTION} === 'En voiture'", frame)
    await frame.locator("media-time-range").hover()
    await expect(frame.locator("media-preview-thumbnail img")).not_to_have_js_property("naturalWidth", 0)
    assert await frame.locator(".settings-button use").evaluate("(use) => use.getBBox().width") > 0
    assert await visitor.video("[...document.fonts].map((font) => font.status)", frame) == ["loaded"]
    await expect(frame.locator("media-fullscreen-button")).to_be_hidden()  # The frame is not allowed it.
    assert await visitor.context.cookies() == []


async def test_all_fits_a_frame_of_any_shape(visit, site, film, link):
    visitor = await visit(site)
    visitor.expect_failed_requests(404)
    page = visitor.page
    await page.add_init_script(SAFARI)  # It has the most buttons.
    code = site.api.get("/oembed", params={"url": link["watch_url"]}).json()["html"]
    await visitor.open_other_site(f'<div style="width: 213px">{code}</div>')
    box = await page.locator("iframe").bounding_box()
    assert (box["width"], box["height"]) == pytest.approx((213, 120), abs=1)

    await page.goto(link["embed_url"])
    await visitor.until("video.readyState >= 2")
    await expect(page.locator("media-airplay-button")).to_be_visible()
    await page.locator("media-time-display").evaluate(
        "(time) => { time.mediaDuration = 36000; time.mediaCurrentTime = 35000 }"
    )
    controls = page.locator("media-control-bar > *, media-time-range, .start")
    for width in (150, 176, 250, 304, 390, 440, 540):  # The narrowest of each layout.
        for height in (round(width * 9 / 16), round(width * 16 / 9)):
            await page.set_viewport_size({"width": width, "height": height})
            assert await controls.evaluate_all(MISFITS) == [], (width, height)
            for name in ("play", "mute", "captions", "settings", "fullscreen"):
                assert await page.locator(f".controls :is(media-{name}-button, .{name}-button)").is_visible()

    await page.set_viewport_size({"width": 150, "height": 84})
    await page.goto(f"/embed/{film}")
    await expect(page.get_by_text("There is no such video, or it is private.")).to_be_in_viewport(ratio=1)


async def test_safari_is_given_the_stream_for_airplay(visit, site, link):
    visitor = await visit(site)
    await visitor.page.add_init_script(SAFARI)
    await visitor.page.goto(link["embed_url"])
    await visitor.play()
    sources = await visitor.video("[...video.querySelectorAll('source')].map(({ src, type }) => [src, type])")
    assert sources[0][0].startswith("blob:")
    assert sources[1:] == [[link["manifest_url"], "application/x-mpegURL"]]
    assert await visitor.video("video.disableRemotePlayback") is False
    await visitor.page.locator("media-controller").hover()
    await visitor.page.locator("media-airplay-button").click()
    assert await visitor.video("video.wasAsked")


async def pass_time(page, seconds):
    """Move the page's clock in steps, between which requests can fail and be made again."""
    for _ in range(0, seconds, 5):
        await page.clock.fast_forward(5000)


async def hurry_until(visitor, is_done):
    """Keep the page's clock running fast until a condition holds."""
    for _ in range(600):
        if await is_done():
            return
        await visitor.page.clock.fast_forward(500)
    raise AssertionError("It did not happen in five minutes on the page's clock.")


OUTAGES = {
    "refused": lambda route: route.abort("connectionrefused"),
    "502": lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"),
    "a proxy's 404": lambda route: route.fulfill(status=404, body="404 page not found"),
    "hanging": lambda route: None,
}


@pytest.mark.parametrize("outage", OUTAGES)
async def test_playing_goes_on_when_the_server_is_back(visit, site, link, outage):
    visitor = await visit(site)
    visitor.expect_failed_requests("REFUSED", 502, 404)
    page, away = visitor.page, visitor.page.get_by_text(AWAY)
    await page.clock.install()
    await page.goto(link["embed_url"])
    await visitor.until("video.readyState >= 2")

    is_away = True
    await page.route("**/*", lambda route: OUTAGES[outage](route) if is_away else route.continue_())
    await visitor.choose("Captions", "French")
    await visitor.video("video.currentTime = 20, void video.play()")
    await hurry_until(visitor, away.is_visible)
    await pass_time(page, 60)
    await expect(away).to_be_visible()

    is_away = False
    await hurry_until(visitor, away.is_hidden)
    await visitor.until(f"video.currentTime > 20.1 && {CAPTION} === 'En voiture'")
    assert await visitor.video("video.played.start(0)") == pytest.approx(20, abs=0.1)


async def test_an_overloaded_server_is_left_alone_for_as_long_as_it_asks(visit, site, link):
    visitor = await visit(site)
    visitor.expect_failed_requests(503)
    page, asked = visitor.page, []
    await page.clock.install()
    await page.route(
        "**/master.m3u8", lambda r: r.fulfill(status=503, headers={"Retry-After": "40"}), times=1
    )
    await page.goto(f"{link['embed_url']}&t=20&autoplay=1")
    await expect(page.get_by_text(AWAY)).to_be_visible()
    page.on("request", lambda request: re.search("playback|m3u8", request.url) and asked.append(request.url))
    await pass_time(page, 20)
    assert asked == []
    await page.clock.fast_forward(30_000)
    await visitor.until("video.currentTime > 20.1")
    assert await visitor.video("video.played.start(0)") == pytest.approx(20, abs=0.1)
    await expect(page.get_by_text(AWAY)).to_be_hidden()


async def test_a_stream_that_keeps_failing_says_so_and_then_recovers(visit, site, link):
    visitor = await visit(site)
    visitor.expect_failed_requests(404)
    page, trouble = visitor.page, visitor.page.get_by_text("cannot be played right now")
    await page.clock.install()
    await page.route("**/*.m4s", lambda route: route.fulfill(status=404))
    await page.goto(f"{link['embed_url']}&t=20")
    await hurry_until(visitor, trouble.is_visible)
    await page.unroute_all()
    await hurry_until(visitor, trouble.is_hidden)
    assert await visitor.video("video.currentTime") == pytest.approx(20, abs=0.1)


async def test_an_open_player_says_that_its_link_has_expired(visit, site, film, link):
    brief = site.api.post(f"/api/videos/{film}/links", json={"expires_in": 1}).json()
    visitor = await visit(site)
    visitor.expect_failed_requests(403)
    await visitor.page.goto(link["embed_url"])
    await visitor.until("video.readyState >= 2")
    with client(site) as stranger:
        wait_for(lambda: stranger.get(brief["manifest_url"]).status_code == 403)
    await visitor.page.route(
        "**/*", lambda route: route.continue_(url=route.request.url.replace(link["token"], brief["token"]))
    )
    await visitor.video("video.currentTime = 20")
    await expect(visitor.page.get_by_text("This link has expired.")).to_be_visible()
