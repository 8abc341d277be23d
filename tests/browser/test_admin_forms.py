"""The forms of a video's page lose nothing that is typed, and undo nothing that was done elsewhere."""

import asyncio
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.admin import catch_up, confirm, routed
from tests.browser.uploading import drop
from tests.support.library import SRT, add_video, client

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def site(web):
    return web


@pytest.fixture
def api(site):
    return f"/api/videos/{add_video(site, title='Old', processing_status='failed')}"


@pytest_asyncio.fixture(loop_scope="module")
async def page(visit, site, api):
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(400, 409, 422)
    await visitor.page.goto(api.replace("/api/", "/admin/"))
    return visitor.page


async def test_details_send_only_changes_and_keep_what_is_typed(site, api, page):
    title, description = page.get_by_label("Title"), page.get_by_label("Description")

    def stored():
        video = site.api.get(api).json()
        return video["title"], video["description"], video["visibility"]

    await title.fill("New")
    site.api.patch(api, json={"visibility": "private"})
    held = asyncio.Queue()
    async with routed(page, api, held.put):
        await title.press("Enter")
        save = await held.get()
        await title.fill("Old")
        await description.fill("Typed meanwhile")
        await save.continue_()
    await expect(page.get_by_role("heading", level=1)).to_have_text("New")
    assert stored() == ("New", "", "private")
    await expect(page.get_by_role("radio", name="Private")).to_be_checked()
    await expect(title).to_have_value("Old")
    await expect(description).to_have_value("Typed meanwhile")

    async with page.expect_event("dialog") as asked:
        leaving = asyncio.create_task(page.get_by_role("link", name="All videos").click(no_wait_after=True))
    await (await asked.value).dismiss()
    await leaving
    await page.clock.install()
    async with routed(page, api, held.put):  # A save that hangs must not hold up those after it.
        await title.press("Enter")
        await held.get()
        await page.clock.fast_forward(30_000)
        await expect(page.locator("#toasts")).to_contain_text("The server cannot be reached.")
    await title.fill(" \u200b")
    await title.press("Enter")
    await expect(page.locator("#toasts")).to_contain_text("A title cannot be blank.")
    await title.fill("Newer")
    await title.press("Enter")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Newer")
    assert stored() == ("Newer", "Typed meanwhile", "private")

    await description.evaluate("(box) => box.style.height = '200px'")  # As dragging its corner does.
    await page.get_by_role("radio", name="Unlisted").check()
    site.api.patch(api, json={"title": "From elsewhere", "visibility": "public"})
    await catch_up(page)
    await expect(title).to_have_value("From elsewhere")
    await expect(description).to_have_css("height", "200px")
    await expect(page.get_by_role("radio", name="Unlisted")).to_be_checked()
    await page.get_by_role("radio", name="Public").check()  # As the server has it, so nothing is unsaved.
    await page.get_by_role("link", name="All videos").click()
    await page.wait_for_url("/admin")
    site.api.patch(api, json={"visibility": "private"})
    await page.go_back()
    await expect(page.get_by_role("radio", name="Private")).to_be_checked()


async def test_captions_go_to_the_language_that_is_meant(site, api, page, tmp_path):
    language, listed = page.get_by_label("Language"), page.locator("#captions .grow")

    async def choose(name, text="Hello"):
        file = {"name": name, "mimeType": "text/plain", "buffer": SRT.replace("Hello", text).encode()}
        await page.get_by_label("Caption file").set_input_files(file)

    def stored():
        return dict(site.sql("SELECT language, vtt FROM captions"))

    (dropped := tmp_path / "talk.nl.SRT").write_text(SRT)
    await drop(page, dropped)
    await expect(language).to_have_value("Dutch")
    await expect(page.locator("#upload")).to_be_hidden()
    await choose("talk.fr.srt")
    await expect(language).to_have_value("French")
    await choose("talk.pt-BR.srt")
    await expect(language).to_have_value("Portuguese (Brazil)")
    await choose("talk.final.srt")
    await expect(language).to_have_value("")
    for count, typed in enumerate(("english", "Español", "de-CH-1996"), 1):
        await choose("talk.srt")
        await language.fill(typed)
        await language.press("Enter")
        await expect(listed).to_have_count(count)
        await expect(language).to_have_value("")
    assert set(stored()) == {"en", "es", "de-CH-1996"}
    await expect(page.locator("#languages [value=German]")).to_have_attribute("label", "Deutsch · de")

    await choose("talk.it.srt", "Ciao")
    site.api.put(f"{api}/captions/it?label=From another tab", content=SRT)
    await language.press("Enter")
    await expect(page.locator("#confirm")).to_contain_text("From another tab")
    await confirm(page, "Keep")
    await expect(listed.last).to_have_text("From another tab it")
    assert "Hello" in stored()["it"]

    held = asyncio.Queue()  # The question now comes while another is open, and must not take its place.
    async with routed(page, "**/captions/it?*", held.put):
        await language.press("Enter")
        await page.get_by_role("button", name="Remove English").click()
        async with page.expect_event("requestfinished", lambda request: request.method == "PUT"):
            await (await held.get()).continue_()
    await expect(page.locator("#confirm h2")).to_have_text("Remove these captions?")
    await confirm(page, "Keep")
    await confirm(page, "Replace")
    await expect(page.locator("#toasts")).to_have_text("From another tab: 1 cue added.")
    assert "Ciao" in stored()["it"]


async def test_a_wrong_encoding_is_seen_and_mended_without_choosing_the_file_again(site, api, page, tmp_path):
    first_cues, text = page.get_by_role("form", name="First cues"), "<b>Příliš</b> žluťoučký <kůň>"

    async def add(encoding):
        (file := tmp_path / "talk.cs.srt").write_text(SRT.replace("Hello", text), encoding)
        await page.get_by_label("Caption file").set_input_files(file)
        await page.get_by_label("Label").fill("Mine")
        await page.get_by_role("button", name="Add captions").click()
        await expect(first_cues).to_be_visible()
        file.unlink()

    async def read_again(encoding):
        await first_cues.get_by_label("Encoding").select_option(label=encoding)
        await first_cues.get_by_role("button", name="Read again").click()

    await expect(first_cues).to_be_hidden()
    await add("iso8859-2")
    await first_cues.get_by_text("Wrong letters?").click()
    await read_again("Western (Windows-1252)")
    await expect(first_cues.get_by_role("listitem")).to_have_text("Pøíli¹ ¾lu»ouèký <kùò>")
    await read_again("Japanese (EUC-JP)")
    await expect(page.locator("#toasts .bad")).to_contain_text("not valid euc_jis_2004")
    await read_again("Central European (ISO 8859-2)")
    await expect(first_cues.get_by_role("status")).to_have_text(
        "Mine, read as Central European (ISO 8859-2):"
    )
    await expect(first_cues.get_by_role("listitem")).to_have_text("Příliš žluťoučký <kůň>")
    assert "žluťoučký" in site.api.get(site.api.get(api).json()["captions"][0]["url"]).text

    site.api.delete(f"{api}/captions/cs").raise_for_status()
    await catch_up(page)
    await expect(first_cues).to_be_hidden()
    await add("utf-8")
    await expect(first_cues.get_by_role("status")).to_have_text("Mine, read as UTF-8:")
    await expect(first_cues.get_by_text("Wrong letters?")).to_be_hidden()


async def test_a_link_that_expires_comes_with_private_and_is_shown_only_while_it_holds(site, api, page):
    link = page.get_by_label("Signed link", exact=True)
    await page.get_by_role("button", name="Make private and create link").click()
    await expect(page.locator("#signed-embed-code")).to_have_value(re.compile(r"/embed/.*\?token="))
    await expect(page.get_by_role("radio", name="Private")).to_be_checked()
    with client(site) as stranger:
        assert stranger.get(await link.input_value()).status_code == 200
        assert stranger.get(await page.locator("#watch-url").input_value()).status_code == 404

    site.api.patch(api, json={"visibility": "unlisted"})
    await catch_up(page)
    await expect(page.get_by_text("This video is now open.")).to_be_visible()
    await expect(link).to_be_hidden()

    site.api.patch(api, json={"visibility": "private"})
    await catch_up(page)
    await expect(link).to_be_visible()
    await page.clock.set_system_time("2100-01-01")
    await catch_up(page)
    await expect(page.get_by_text("Your signed link has expired.")).to_be_visible()
    await expect(link).to_be_hidden()
