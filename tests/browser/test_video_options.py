"""A video's date, chapters, download, password and embedding, and what its Share card then says."""

import pytest
from playwright.async_api import expect

from tests.browser.admin import bad_gateway, catch_up, confirm, routed
from tests.support.axe import assert_accessible
from tests.support.library import add_video, client

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def site(web):
    return web


@pytest.fixture
def api(site):
    return f"/api/videos/{add_video(site, title='Old', processing_status='failed', duration=600)}"


async def open_page(visit, site, api):
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(400, 404, 502)
    await visitor.page.goto(api.replace("/api/", "/admin/"))
    return visitor.page, lambda name: visitor.page.get_by_role("button", name=name, exact=True)


async def test_a_refusal_stays_beside_its_field_and_the_rest_is_saved(visit, site, api):
    page, button = await open_page(visit, site, api)
    date, details, chapters = page.get_by_label("Date"), page.locator("#details"), page.locator("#chapters")
    lines = chapters.get_by_role("textbox")

    await page.get_by_label("Title").fill("New")
    await page.get_by_label("Description").fill("0:00 Welcome\n1:05 <b>Questions")
    await date.fill("2999-01-01")
    await button("Save changes").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("New")
    await expect(date).to_be_focused()
    await expect(date).to_have_value("2999-01-01")
    await expect(details.locator(".field:has(#date) .refusal")).to_contain_text("lies in the future")
    await expect(details.locator("[aria-invalid]")).to_have_count(1)
    await expect(details.get_by_text("Not saved yet")).to_be_visible()
    await date.fill("2019-03-04")
    await expect(details.locator(".refusal, [aria-invalid]")).to_have_count(0)
    await date.press("Enter")
    await expect(date).to_have_attribute("value", "2019-03-04")
    await date.clear()
    await button("Save changes").click()
    await expect(date).to_have_value(site.api.get(api).json()["created_at"][:10])

    await chapters.get_by_text("2, from the description").click()
    await expect(lines).to_have_value("0:00 Welcome\n1:05 <b>Questions")
    await expect(button("Add at the player’s position")).to_be_disabled()
    await lines.fill("11:00 Late")
    await button("Save chapters").click()
    await expect(chapters.locator(".refusal")).to_contain_text("starts after the video's end")
    await assert_accessible(page)
    await lines.fill("2:00 Two\n0:30 One\n3:00 Three")
    await button("Save chapters").click()
    await expect(chapters.locator("summary")).to_contain_text("3, edited here")
    await expect(lines).to_have_value("0:30 One\n2:00 Two\n3:00 Three")
    await lines.fill("Typed and given up")
    await button("Back to automatic").click()
    await confirm(page, "Drop")
    await expect(lines).to_have_value("0:00 Welcome\n1:05 <b>Questions")
    assert site.api.get(api).json()["chapters_from"] == "description"


async def test_access_and_a_share_card_that_stays_true(visit, site, api):
    page, button = await open_page(visit, site, api)
    share, switch = page.get_by_role("region", name="Share"), page.get_by_role("switch", name="Download")
    password, origins = page.locator("#viewing-password"), page.locator("#origins")
    phrase, sites = password.get_by_role("textbox"), origins.get_by_role("textbox")

    async def elsewhere(**changes):
        site.api.patch(api, json=changes).raise_for_status()
        await catch_up(page)

    async with routed(page, api, bad_gateway):
        await switch.click()
        await expect(page.locator("#toasts .bad")).to_be_visible()
    await expect(switch).not_to_be_checked()
    await switch.dblclick()
    await expect(switch).to_be_checked()
    assert site.api.get(api).json()["downloadable"]

    await password.locator("summary").press("Enter")
    await expect(page.locator("[type=password]")).to_have_count(0)  # Which a password manager would fill in.
    await phrase.fill("abc")
    await phrase.press("Enter")
    await expect(password.locator(".refusal")).to_contain_text("at least 4 characters")
    await expect(phrase).to_have_value("abc")
    await phrase.fill("open sesame")
    await phrase.press("Enter")
    await expect(share).to_contain_text("Others need this video’s password")
    await expect(phrase).to_have_value("")
    await button("Create signed link").click()
    await expect(signed := page.locator("#signed-url")).to_be_visible()
    assert site.api.get(api).json()["visibility"] == "unlisted"
    with client(site) as stranger:
        assert stranger.get(await signed.input_value()).status_code == 200
        assert stranger.get(f"{await page.locator('#watch-url').input_value()}/playback").status_code == 403

    await elsewhere(visibility="private")
    await expect(share).to_contain_text("Its password does not open it.")
    await elsewhere(visibility="public")
    await expect(page.get_by_role("radio", name="Public Not listed")).to_be_checked()
    await button("Remove password").click()
    await expect(page.locator("#confirm")).to_contain_text("opens for anyone, and is listed")
    await confirm(page, "Remove")
    await expect(share.get_by_text("This video is now open.")).to_be_visible()
    await expect(signed).to_be_hidden()
    assert not site.api.get(api).json()["has_password"]

    site.api.patch("/api/site", json={"allowed_origins": ["school.example"]}).raise_for_status()
    await origins.locator("summary").click()
    await sites.fill("Example.com, blog.example/post")
    await button("Save sites").click()
    await expect(origins.locator(".refusal")).to_contain_text("names a page")
    await expect(share).to_contain_text("only here and on school.example.")
    await assert_accessible(page)
    await sites.fill("Example.com, *.blog.example")
    await button("Save sites").click()
    await expect(sites).to_have_value("https://example.com\nhttps://*.blog.example")
    await expect(share).to_contain_text("only here and on example.com, *.blog.example.")
    await sites.fill("*")
    await button("Save sites").click()
    await expect(origins.locator("summary")).to_contain_text("On any site")
    await expect(share).not_to_contain_text("only here")

    site.api.post(f"{api}/trash").raise_for_status()
    await catch_up(page)
    await expect(page.locator("#links input")).to_have_count(0)
    await expect(page.locator("#sign-link")).to_be_hidden()
    site.api.post(f"{api}/restore").raise_for_status()
    await catch_up(page)
    await expect(button("Make private and create link")).to_be_visible()
