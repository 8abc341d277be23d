"""A collection as its viewers use it: on its own page, and in a frame on another site."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.viewing import PHONE, add_collection, add_still, assert_fits, iframe, play_to_end, shows
from tests.support.axe import assert_accessible

pytestmark = pytest.mark.asyncio(loop_scope="module")

LESSONS = """WITH RECURSIVE numbers (n) AS (SELECT 3 UNION ALL SELECT n + 1 FROM numbers WHERE n < 2000)
INSERT INTO videos (id, title, search_text, visibility)
SELECT 'lesson-' || n, 'Lesson ' || n, 'lesson ' || n, 'public' FROM numbers"""


@pytest.fixture(scope="module")
def course(site, tmp_path_factory):
    """A wide video, an upright one, and 1,998 that wait to be processed."""
    folder = tmp_path_factory.mktemp("course")
    first = add_still(site, folder, "Bowline", description="Round the tree.\n\n" * 60 + "[End](/c)")
    second = add_still(site, folder, "Hitch", size="72x128")
    site.api.post("/api/queue/pause")
    site.sql(LESSONS)
    ids = [first, second, *(f"lesson-{n}" for n in range(3, 2001))]
    return f"/c/{add_collection(site, ids, autoplay=True)}", first, second


async def count_down(page, seconds=5):
    for _ in range(seconds):
        await page.clock.fast_forward(1000)


def seen_mark(page, video_id):
    return page.locator(f"[data-seen-mark='{video_id}'] .seen")


async def test_autoplay_leads_on_and_what_was_seen_is_marked(visit, site, course):
    _, first, second = course
    page = (visitor := await visit(site)).page
    visitor.expect_failed_requests("REFUSED")
    offer = page.get_by_role("region", name="Up next")
    await page.clock.install()
    await (other_tab := await visitor.context.new_page()).goto("/")
    await page.goto("/")
    await page.get_by_role("link", name="Knots").click()
    await shows(page, first)
    await page.keyboard.press("f")
    await visitor.until("document.fullscreenElement")
    await play_to_end(visitor)
    await expect(page.locator(":fullscreen .up-next a:focus")).to_be_in_viewport()
    await page.keyboard.press("Shift+Tab")
    await page.keyboard.press("Enter")  # Stay here.
    await count_down(page)
    await expect(offer).to_be_hidden()
    await expect(seen_mark(other_tab, first)).to_be_visible()
    await expect(seen_mark(other_tab, second)).to_be_hidden()
    await other_tab.close()

    await page.route("**/playback", lambda route: route.abort("connectionrefused"))
    await play_to_end(visitor)
    await count_down(page)
    await expect(offer).to_contain_text("The server cannot be reached")
    await page.unroute_all()
    await count_down(page)
    await shows(page, second)
    await visitor.until("video.currentTime > 0.1")

    await page.get_by_label("Autoplay").uncheck()
    await page.go_back()
    await shows(page, first)
    await expect(page.get_by_label("Autoplay")).not_to_be_checked()
    await play_to_end(visitor)
    await expect(offer.get_by_role("status")).to_have_text("Up next")
    await page.go_back()
    await expect(seen_mark(page, first)).to_be_visible()


async def test_a_long_list_is_searched_and_paged_while_the_video_plays(visit, site, course):
    path, first, _ = course
    page = (visitor := await visit(site, viewport=PHONE)).page
    visitor.expect_failed_requests("REFUSED")
    search, names = page.get_by_label("Find in this collection"), page.locator(".entries .name")
    await page.goto(path)
    await visitor.play()
    await visitor.video("video.loop = true")
    assert (await search.bounding_box())["y"] < 1.25 * PHONE["height"]  # In spite of the description.
    await page.get_by_role("button", name="Show more").click()
    await page.get_by_role("link", name="End").hover()
    await page.get_by_role("button", name="Show less").click()
    await assert_fits(page)

    await page.get_by_role("link", name="Next", exact=True).press("Enter")
    await expect(page.locator("a:focus")).to_contain_text("Lesson 51")
    await page.route("**/c/*", lambda route: route.abort("connectionrefused"), times=1)
    await search.fill("lesson 19")
    await expect(page.get_by_text("The list could not be loaded")).to_be_visible()
    await search.press("Enter")
    await expect(names.first).to_have_text("Lesson 19")
    await page.get_by_role("link", name="Next", exact=True).click()
    await expect(page.get_by_text("Page 2 of 3")).to_be_visible()
    assert await visitor.video("video.loop && !video.paused")

    await page.get_by_role("link", name="Lesson 1950").click()
    await shows(page, "lesson-1950")
    await expect(page.get_by_text("This video is still processing")).to_be_visible()
    await expect(page.locator(".entries [aria-current]")).to_contain_text("Lesson 1950")
    await expect(search).to_have_value("lesson 19")
    await search.fill("")
    await expect(page.get_by_text("Page 39 of 40")).to_be_visible()
    await page.go_back()
    await shows(page, first)
    await expect(search).to_have_value("lesson 19")
    await search.fill("bowline")
    await expect(names).to_have_text(["Bowline"])
    await assert_accessible(page)


@pytest.mark.parametrize("sandboxed", [False, True])
async def test_the_embed_moves_among_its_videos(visit, site, course, sandboxed):
    path, first, second = course
    page = (visitor := await visit(site, viewport={"width": 980, "height": 470})).page
    visitor.expect_failed_requests("REFUSED")
    frame = await visitor.open_other_site(iframe(site, f"{path}/embed", 960, 450, sandboxed=sandboxed))
    history = await page.evaluate("history.length")
    await shows(frame, first)
    player, entries = [await frame.locator(each).bounding_box() for each in (".player", ".entries")]
    assert player["x"] + player["width"] <= entries["x"]
    await frame.get_by_label("Autoplay").uncheck()

    await page.route("**/playback", lambda route: route.abort("connectionrefused"), times=1)
    await frame.get_by_role("link", name="Next video").click()
    await expect(frame.get_by_role("alert")).to_contain_text("The server cannot be reached")
    await frame.get_by_role("link", name="Next video").dblclick()
    await shows(frame, second)
    await visitor.until("video.currentTime > 0.1", frame)
    await expect(frame.get_by_label("Autoplay")).not_to_be_checked()

    await page.locator("iframe").evaluate("(frame) => Object.assign(frame, { width: 320, height: 260 })")
    await (toggle := frame.get_by_role("button", name=re.compile("Videos"))).click()
    await frame.get_by_label("Find in this collection").press_sequentially("bowl")
    await expect(frame.locator(".entries .name")).to_have_text(["Bowline"])
    await page.keyboard.press("Tab")
    await page.keyboard.press("Escape")
    await expect(toggle).to_be_focused()
    await expect(frame.locator(".entries")).to_be_hidden()
    if not sandboxed:
        await assert_accessible(page.frames[1])
    await frame.get_by_role("link", name="Previous video").click()
    await shows(frame, first)
    await play_to_end(visitor, frame)
    await expect(frame.get_by_role("link", name="Play next")).to_be_in_viewport(ratio=1)
    await assert_fits(frame)
    assert await page.evaluate("history.length") == history
