"""The whole path, as a new user walks it."""

import re

import pytest
from playwright.async_api import expect

from tests.support.site import PASSWORD

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_from_signing_in_to_a_playing_video(visit, site, clip, tmp_path):
    visitor = await visit(site, permissions=["clipboard-read", "clipboard-write"])
    page = visitor.page
    visitor.expect_failed_requests(403)
    await page.goto("/admin")
    await page.get_by_label("Password").fill("not the password")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("alert")).to_have_text("That password is not right.")
    await page.get_by_label("Password").fill(PASSWORD)
    await page.keyboard.press("Enter")

    await page.get_by_role("button", name="Add your first video").click()
    (notes := tmp_path / "<b>notes.mp4").write_text("This is not a video.")
    await page.locator("#upload [type=file]").set_input_files([notes, clip])
    bad, good = page.locator(".transfer").nth(0), page.locator(".transfer").nth(1)
    await expect(good).to_contain_text("Ready to play.")
    await expect(bad).to_have_attribute("data-state", "failed")
    [(error,)] = site.sql("SELECT processing_error FROM videos WHERE processing_status = 'failed'")
    await expect(bad).to_contain_text(error)
    await expect(bad.locator("strong")).to_have_text("<b>notes.mp4")
    await expect(bad.get_by_role("link")).to_have_count(0)

    await good.get_by_role("button", name="Copy link").click()
    link = await page.evaluate("navigator.clipboard.readText()")
    await expect(good.get_by_role("link")).to_have_text(link)
    await page.keyboard.press("Escape")
    await expect(page.locator("tr", has_text="Harbour tour").locator(".badge")).to_have_text("completed")
    await expect(page.locator("tr", has_text="notes").locator(".badge")).to_have_text("failed")

    viewer = await visit(site)
    await viewer.page.goto(link)
    await expect(viewer.page.get_by_role("heading")).to_have_text("Harbour tour")
    await viewer.play()
    await viewer.video("video.pause()")

    await expect((await viewer.options("Quality")).locator("span")).to_have_text(
        ["Auto", "360p", "240p", "144p"]
    )
    await viewer.page.get_by_role("menuitemradio", name="144p").click()
    await viewer.until("video.videoHeight === 144")

    await viewer.page.locator("media-time-range").hover()
    thumbnail = viewer.page.locator("media-preview-thumbnail img")
    await expect(thumbnail).to_have_attribute("src", re.compile("/media/"))
    await expect(thumbnail).not_to_have_js_property("naturalWidth", 0)
    await expect(thumbnail).to_be_visible()
