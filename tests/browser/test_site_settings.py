"""The operator's site, as the settings page changes it."""

import pytest
from playwright.async_api import expect

from tests.browser.admin import catch_up, confirm
from tests.support.axe import assert_accessible
from tests.support.library import POSTER, add_video

pytestmark = pytest.mark.asyncio(loop_scope="module")

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>'


async def test_the_sites_name_looks_and_embedding(visit, web):
    web.api.post(f"/api/videos/{add_video(web)}/trash").raise_for_status()
    visitor = await visit(web, signed_in=True)
    visitor.expect_failed_requests(400, 422)
    page, button = visitor.page, lambda name: visitor.page.get_by_role("button", name=name, exact=True)
    name, accent, picker = map(page.get_by_label, ("Site name", "Accent colour", "Pick a colour"))
    await page.goto("/admin/settings")

    def stored(*fields):
        return tuple(map(web.api.get("/api/site").json().get, fields))

    async def upload(image, data):
        file = {"name": "image", "mimeType": "image/png", "buffer": data}
        await page.locator(f"#site-{image} input").set_input_files(file)

    trash = page.locator(".figures div:has([href='/admin/trash']) dd")
    await expect(trash).to_have_text(f"{web.api.get('/api/storage').json()['trash_bytes']} B")

    await name.fill(" ")
    await accent.fill("greenish")
    await page.get_by_label("Description").fill("Films *about* bees")
    await button("Save changes").click()
    await expect(page.locator("#toasts .bad")).to_be_visible()  # Each field has now been tried.
    await expect(page.locator("#site .refusal")).to_contain_text(["cannot be blank", "is not a colour"])
    assert stored("name", "description", "accent") == ("Onereel", "Films *about* bees", None)
    await name.fill("Bee school")
    await picker.fill("#0a7d55")
    await expect(accent).to_have_value("#0a7d55")
    await expect(page.locator(".refusal")).to_have_count(0)
    await accent.fill("F80")
    await expect(picker).to_have_value("#ff8800")

    await upload("logo", b"No image")
    await expect(page.locator("#site-logo .refusal")).to_be_visible()
    await upload("logo", POSTER)
    await upload("icon", SVG)
    await expect(page.locator(".on-both")).to_have_count(2)
    await expect(page.locator(".refusal")).to_have_count(0)
    await expect(page.locator("#site-logo img").first).to_have_js_property("naturalWidth", 320)
    await button("Remove icon").click()
    await confirm(page, "Remove")
    await expect(page.locator(".on-both")).to_have_count(1)

    await accent.press("Enter")  # What was typed before the uploads is still there.
    await expect(accent).to_have_value("#ff8800")
    assert stored("name", "accent", "icon_url") == ("Bee school", "#ff8800", None)
    await page.get_by_text("On any site").click()
    await assert_accessible(page)
    await button("Use the default").click()
    await expect(accent).to_have_value("")
    await expect(picker).to_have_value("#5746ea")

    await page.get_by_label("Sites that may embed").fill("school.example")
    web.api.patch("/api/site", json={"name": "From elsewhere"})
    await catch_up(page)
    await expect(name).to_have_value("From elsewhere")
    await button("Save sites").click()
    await expect(page.get_by_text("Only on school.example")).to_be_visible()
    assert stored("accent", "allowed_origins") == (None, ["https://school.example"])
