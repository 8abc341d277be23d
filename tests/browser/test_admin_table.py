"""The videos table stays true to the server, and acts on exactly the videos that were ticked."""

import pytest
from playwright.async_api import expect

from tests.browser.admin import (
    add_talks,
    bad_gateway,
    catch_up,
    confirm,
    in_bar,
    routed,
    set_visibility,
    tick,
    titles,
)
from tests.support.library import add_completed, add_video

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def site(web):
    web.sql("DELETE FROM videos")
    return web


async def test_ticks_stay_with_their_videos(visit, site):
    add_talks(site, 6)
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(502)
    page = visitor.page
    ticked = page.locator("tbody tr:has(:checked) strong")
    await page.goto("/admin")
    await tick(page, "Talk 2").check()
    await page.get_by_role("link", name="Talk 1").click()
    await page.wait_for_url("/admin/videos/talk-1")
    add_video(site, title="Newcomer", created_at="2021-01-01")
    await page.go_back()
    await expect(tick(page, "Newcomer")).to_be_visible()
    await expect(ticked).to_have_text(["Talk 2"])

    await tick(page, "Talk 6").check()
    await tick(page, "Talk 4").click(modifiers=["Shift"])
    add_video(site, title="Latecomer")
    await page.reload()
    await expect(ticked).to_have_text(["Talk 2", "Talk 4", "Talk 5", "Talk 6"])

    site.sql("DELETE FROM videos WHERE title IN ('Talk 1', 'Talk 5')")
    await catch_up(page)
    await expect(page.locator("#selection output")).to_have_text("3 selected")
    await in_bar(page, "Delete").dblclick()
    await expect(page.get_by_text("3 videos moved to the trash.")).to_be_visible()
    assert titles(site, "trashed_at IS NULL") == {"Latecomer", "Newcomer", "Talk 3"}
    await page.get_by_role("button", name="Dismiss").click()

    await tick(page, "Talk 3").check()
    site.sql("UPDATE videos SET visibility = 'private'")  # Which the page has yet to learn.
    await page.get_by_label("Set visibility").focus()
    for key in ("ArrowDown", "End", "Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator("#confirm")).to_contain_text("This opens 1 private video")
    assert titles(site, "visibility != 'private'") == set()
    await confirm(page, "Make public")
    await expect(tick(page, "Talk 3")).to_be_focused()
    assert titles(site, "visibility = 'public'") == {"Talk 3"}

    await tick(page, "Talk 3").check()
    async with routed(page, "**/admin?*", bad_gateway):
        await page.get_by_label("Search videos").fill("comer")
        await page.get_by_role("link", name="Queued", exact=True).click()
        await expect(page.get_by_text("The server is not answering.")).to_be_visible()
    await catch_up(page)
    await expect(page.locator("tbody strong")).to_have_text(["Latecomer", "Newcomer"])
    await expect(page.get_by_label("Search videos")).to_have_value("comer")
    await expect(page.locator("#selection")).to_be_hidden()


async def test_all_that_match_are_changed_in_batches_that_can_be_taken_up_again(visit, site):
    add_talks(site, 426)
    add_video(site, title="Other")
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(502)
    page = visitor.page
    await page.goto("/admin?q=talk&page=18")
    await page.get_by_label("Select all on this page").check()
    await in_bar(page, "Delete").click()
    await expect(page.get_by_text("Page 17 of 17")).to_be_visible()
    await expect(page).to_have_url("/admin?page=17&q=talk")

    await tick(page, "Talk 425").check()
    await in_bar(page, "Select all 425").click()
    await expect(page.locator("#selection output")).to_have_text("425 selected, 25 on this page")
    add_video(site, title="Talk that came later")
    await page.get_by_role("link", name="Previous").click()
    await tick(page, "Talk 390").uncheck()

    answers = iter([lambda route: route.continue_(), bad_gateway])
    await page.route("**/admin?*", lambda route: None)  # The bar must not wait for the page to catch up.
    async with routed(page, "/api/bulk", lambda route: next(answers)(route)):
        await set_visibility(page, "public")
        await expect(page.locator("#confirm li").last).to_have_text("and 374 others")
        await confirm(page, "Make public")
        await expect(page.get_by_role("alert")).to_contain_text("200 of 424 videos made public")
    assert len(titles(site, "visibility = 'public'")) == 200

    await set_visibility(page, "public")
    await expect(page.locator("#confirm[open] h2")).to_have_text("Make 224 videos public?")
    await page.unroute("**/admin?*")
    await confirm(page, "Make public")
    await expect(page.get_by_text("224 videos made public.")).to_be_visible()
    assert titles(site, "visibility != 'public'") == {"Other", "Talk that came later", "Talk 390", "Talk 426"}


async def test_retrying_and_cancelling(visit, site):
    add_talks(site, 1)
    add_completed(site, title="Done", created_at="2021-01-01 00:00:00")
    running = add_video(site, title="Running", processing_status="transcoding")
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(404)  # A stand-in's poster.
    page = visitor.page
    await page.goto("/admin")
    await page.get_by_label("Select all on this page").check()
    await in_bar(page, "Retry").click()
    await expect(page.locator("#confirm h2")).to_have_text("Encode 1 completed video again?")
    await confirm(page, "Retry only the failed")
    await expect(page.locator("tbody .badge")).to_have_text(["transcoding", "completed", "queued"])

    await page.locator("#video-talk-1").get_by_role("button", name="Cancel").click()
    await expect(page.locator("#video-talk-1 .badge")).to_have_text("failed")
    await page.locator(f"#video-{running}").get_by_role("button", name="Cancel").click()
    await expect(page.locator("#confirm h2")).to_have_text("Stop processing “Running”?")
    await confirm(page, "Keep")
    await in_bar(page, "Cancel").click()
    await expect(page.locator("#confirm li")).to_have_text(["Running"])
    await confirm(page, "Stop processing")
    await expect(page.locator("tbody .badge")).to_have_text(["failed", "completed", "failed"])


async def test_a_double_click_or_a_held_key_is_one_action(visit, site):
    add_talks(site, 1)
    add_video(site)
    site.sql("UPDATE videos SET queue_rank = -1 WHERE processing_status = 'queued'")
    page = (await visit(site, signed_in=True)).page
    await page.goto("/admin")
    changes = []
    page.on(
        "request", lambda request: request.method == "POST" and changes.append(request.url.split("/")[-1])
    )

    row = page.locator("#video-talk-1")
    await row.get_by_role("button", name="Retry").click()
    await expect(row.get_by_role("button", name="Process next")).to_be_visible()
    await expect(page.get_by_text("The video is queued.")).to_be_visible()
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)

    await page.get_by_role("button", name="Pause queue").focus()
    await page.keyboard.down("Enter")
    resume = page.get_by_role("button", name="Resume queue")
    await expect(resume).to_be_visible()
    await page.keyboard.press("Tab")  # The focus has kept its place, but is not on what took it.
    await expect(resume).to_be_focused()
    await page.keyboard.down("Enter")
    await page.keyboard.up("Enter")

    await page.goto("/admin/videos/talk-1")
    await page.get_by_role("button", name="Process next").press("Enter")
    await expect(page.get_by_text("It goes next.")).to_be_visible()
    await page.keyboard.press("Enter")
    await expect(page.locator("button:focus")).to_have_count(0)

    await page.get_by_role("button", name="Cancel").click()
    await expect(page.locator("#overview .badge")).to_have_text("failed")
    assert changes == ["retry", "pause", "process-next", "cancel"]


async def test_updates_go_on_after_any_trouble_and_the_page_names_it(visit, site):
    video_id = add_video(site, title="Before")
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(502, 401, 404)
    page, address = visitor.page, f"/admin/videos/{video_id}"
    trouble = page.locator("[data-trouble]:visible strong")
    await page.goto(address)

    async with routed(page, address, bad_gateway):
        await expect(trouble).to_have_text(["The server is not answering."])
    await visitor.context.clear_cookies()
    await expect(trouble).to_have_text(["You are signed out."])

    site.api.patch(f"/api/videos/{video_id}", json={"title": "After"})
    await visitor.sign_in()
    await expect(page).to_have_title("After · Onereel")
    await expect(trouble).to_have_count(0)

    async with routed(page, address, lambda route: route.fulfill(status=404, body="A proxy's own")):
        await catch_up(page)
        await expect(trouble).to_have_text(["The server is not answering."])
    site.api.delete(f"/api/videos/{video_id}")
    await catch_up(page)
    await expect(trouble).to_have_text(["This video has been deleted."])
