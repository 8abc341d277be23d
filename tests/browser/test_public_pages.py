"""The operator's site as a stranger meets it: its looks, its descriptions, its passwords and its limits."""

import pytest
from playwright.async_api import expect

from tests.browser.viewing import (
    PHONE,
    POLL_NOW,
    add_collection,
    add_still,
    assert_fits,
    change,
    iframe,
    shows,
)
from tests.support.axe import assert_accessible
from tests.support.browser import other_site

pytestmark = pytest.mark.asyncio(loop_scope="module")

LONG = "Unbroken" * 7
DESCRIPTION = "See [the others](/c).\n\n0:00 Start\n0:06 The loop\n0:12 Pulling tight"
WORDMARK = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 10"><path d="M0 0h90v9H0z"/></svg>'
READ = "(url) => fetch(url).then((response) => response.status, () => 'refused')"


@pytest.fixture(scope="module")
def still(site, tmp_path_factory):
    return add_still(site, tmp_path_factory.mktemp("still"), LONG, description=DESCRIPTION, downloadable=True)


@pytest.fixture
def video(site, still):
    yield still
    change(site, f"videos/{still}", password=None, visibility="public", allowed_origins=[])


async def enter(frame, password):
    await frame.get_by_label("Password").fill(password)
    await frame.get_by_label("Password").press("Enter")


async def test_every_page_fits_a_phone_and_can_be_read_in_any_accent(visit, site, video):
    collection = add_collection(site, [video], title=LONG, description=DESCRIPTION)
    locked = add_collection(site, [video], password="open sesame")
    site.api.put("/api/site/logo", content=WORDMARK).raise_for_status()
    page = (visitor := await visit(site, viewport=PHONE)).page
    visitor.expect_failed_requests(403, 404)
    for accent, scheme, paths in (
        ("#ffff00", "light", ("/", f"/watch/{video}", f"/c/{locked}")),
        ("#050505", "dark", ("/?q=unbroken", f"/c/{collection}", "/watch/none")),
        ("#ffffff", "light", ("/c", f"/c/{locked}/embed", f"/embed/{video}")),
    ):
        change(site, "site", name=LONG, description=DESCRIPTION, accent=accent)
        await page.emulate_media(color_scheme=scheme)
        for path in paths:
            await page.goto(path)
            await assert_fits(page)
            await assert_accessible(page)
    await expect(page.get_by_role("link", name=LONG).locator("img")).to_be_in_viewport(ratio=1)


async def test_a_description_seeks_and_the_menu_downloads(visit, site, video):
    page = (visitor := await visit(site)).page
    await page.goto("/")
    await page.get_by_role("searchbox").fill("unbroken")
    await page.keyboard.press("Enter")
    await page.locator(f"[href='/watch/{video}']").click()
    await visitor.until("video.readyState >= 2")
    await page.get_by_role("link", name="0:12").click()
    await visitor.until("video.currentTime >= 12 && !video.paused")
    await page.keyboard.press("Space")
    await page.get_by_role("button", name="The loop").click()
    await visitor.until("video.currentTime === 6 && video.paused")
    await expect(page.locator("video")).to_be_in_viewport(ratio=0.9)

    menu, size = page.locator("summary"), page.get_by_role("link", name="72p")
    await menu.click()
    await page.get_by_role("heading", level=1).click()
    await expect(size).to_be_hidden()
    for key in ("Space", "Escape", "Enter"):
        await menu.press(key)
        await expect(size).to_be_visible(visible=key != "Escape")
    await page.keyboard.press("Tab")
    async with page.expect_download() as download:
        await page.keyboard.press("Enter")
    assert (await (await download.value).path()).read_bytes()[4:8] == b"ftyp"
    await expect(menu).to_be_focused()
    await page.get_by_role("link", name="the others").click()
    await expect(page).to_have_url("/c")


@pytest.mark.parametrize("kind", ["videos", "collections"])
async def test_a_password_opens_our_page_until_it_is_changed(visit, site, video, kind):
    item = video if kind == "videos" else add_collection(site, [video])
    path = f"/watch/{video}" if kind == "videos" else f"/c/{item}?v={video}"
    change(site, f"{kind}/{item}", password="open sesame")
    page = (visitor := await visit(site, permissions=["clipboard-read", "clipboard-write"])).page
    visitor.expect_failed_requests(401, 403, 429)
    await page.goto("/c")
    await page.goto(path)
    guesses = []
    await page.route("**/unlock", lambda route: guesses.append(route))
    await page.keyboard.type("wrong")
    async with page.expect_request("**/unlock"):
        await page.get_by_role("button", name="Watch").dblclick()
    await expect(page.get_by_role("button", name="Watch")).to_be_disabled()
    [guess] = guesses
    await guess.continue_()
    await page.unroute_all()
    await expect(page.get_by_role("alert")).to_contain_text("password")
    await page.keyboard.type("open sesame\n")
    await shows(page, video)
    await expect(page).to_have_url(path)
    await page.get_by_role("button", name="Copy link").click()
    assert await page.evaluate("navigator.clipboard.readText()") == site.url + path
    await page.reload()
    await visitor.play()

    await visitor.video("video.currentTime = 9, video.pause()")
    change(site, f"{kind}/{item}", password="another one")
    await page.evaluate(POLL_NOW)
    await enter(page, "another one")
    await visitor.until("video.readyState >= 2")
    assert await visitor.video("video.played.length ? video.played.start(0) : video.currentTime") >= 9
    assert "token" not in page.url
    await page.go_back()
    await expect(page).to_have_url("/c")


async def test_too_many_guesses_are_told_to_wait(visit, site, video):
    page = (visitor := await visit(site)).page
    visitor.expect_failed_requests(401, 403, 429)
    await page.goto(f"/c/{add_collection(site, [video], password='open sesame')}")
    for _ in range(8):
        await enter(page, "wrong")
        await expect(page.get_by_role("alert")).not_to_be_empty()
    await expect(page.get_by_role("alert")).to_contain_text("Too many wrong passwords")


@pytest.mark.parametrize(("kind", "sandboxed"), [("videos", False), ("collections", True)])
async def test_a_password_opens_an_embed_without_cookies(visit, site, video, kind, sandboxed):
    item = video if kind == "videos" else add_collection(site, [video], visibility="unlisted")
    path = f"/embed/{video}" if kind == "videos" else f"/c/{item}/embed"
    if kind == "collections":
        change(site, f"videos/{video}", visibility="private")
    change(site, f"{kind}/{item}", password="open sesame")
    visitor = await visit(site)
    visitor.expect_failed_requests(403, 404)
    frame = await visitor.open_other_site(iframe(site, f"{path}#?secret=1", sandboxed=sandboxed))
    await enter(frame, "open sesame")
    await visitor.until("video.currentTime > 0.1", frame)
    await visitor.video("video.currentTime = 9", frame)
    change(site, f"{kind}/{item}", password="another one")
    await visitor.page.frames[1].evaluate(POLL_NOW)
    await enter(frame, "another one")
    await visitor.until("video.played.length", frame)
    assert await visitor.video("video.played.start(0)", frame) >= 8.9
    assert await visitor.context.cookies() == []


async def test_only_an_allowed_site_may_frame_a_video_or_read_its_stream(visit, site, video):
    page = (visitor := await visit(site)).page
    frames = "".join(iframe(site, f"/embed/{video}", 320, 180, sandboxed=each) for each in (False, True))
    playlist = f"{site.url}/media/{video}/master.m3u8"
    with other_site(frames) as host:
        visitor.hosts.add(host)
        change(site, f"videos/{video}", allowed_origins=[f"http://{host}"])
        await page.goto(f"http://{host}/")
    await visitor.play(page.frames[1])
    await expect(page.frames[2].get_by_text("plays only on certain sites")).to_be_visible()
    assert await page.evaluate(READ, playlist) == 200

    frame = await visitor.open_other_site(iframe(site, f"/embed/{video}"))
    await expect(frame.locator("video")).to_have_count(0)
    assert await page.evaluate(READ, playlist) == "refused"
    assert any("frame-ancestors" in fault for fault in visitor.faults)
    refusals = ("frame-ancestors", "CORS policy", "ERR_FAILED")
    visitor.faults[:] = [fault for fault in visitor.faults if not any(each in fault for each in refusals)]
