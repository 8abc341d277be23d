"""The whole path, as a new user walks it."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.browser.admin import confirm, in_bar
from tests.support.clips import make_clip
from tests.support.library import SRT
from tests.support.site import PASSWORD
from tests.support.waiting import wait_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(params=["SQLite and a folder", "PostgreSQL and S3"])
def site(request, make_site, installed_ffmpeg):
    hosted = {"bucket": True, "ONEREEL_S3_REDIRECT": "true"} if "S3" in request.param else {}
    database = "postgres" if hosted else "sqlite"
    site = make_site(database, ONEREEL_RUNGS="360,240,144", PATH=installed_ffmpeg, **hosted)
    site.start("worker")
    site.start("web")
    return site


def stored_files(site):
    if site.s3:
        listed = site.s3.client.list_objects_v2(Bucket=site.env["S3_BUCKET"], Prefix="videos/")
        return listed.get("Contents", [])
    return [path for path in site.stored("").rglob("*") if path.is_file()]


async def test_from_signing_in_to_playing_sharing_and_deleting(visit, site, tmp_path):
    clip = make_clip(tmp_path / "Harbour tour.mp4", seconds=4, size="640x360", rate=3)
    visitor = await visit(site, permissions=["clipboard-read", "clipboard-write"])
    page = visitor.page
    visitor.expect_failed_requests(403)
    visitor.hosts.add(bucket_host := urlsplit(site.env.get("AWS_ENDPOINT_URL", site.url)).netloc)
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
    small = page.locator("tr", has_text="Harbour tour").locator("img")
    await expect(small).to_have_js_property(
        "currentSrc", site.url + site.status(link[-36:])["poster_url"] + "?width=160"
    )
    await expect(small).not_to_have_js_property("naturalWidth", 0)
    await expect(page.locator("tr", has_text="notes").locator(".badge")).to_have_text("failed")

    viewer = await visit(site)
    viewer.hosts.add(bucket_host)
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

    await page.get_by_role("link", name="Harbour tour").click()
    await visitor.until("video.readyState >= 2")
    await page.get_by_role("button", name="Use this frame").click()
    await expect(page.get_by_role("button", name="Reset")).to_be_visible()
    (captions := tmp_path / "tour.en.srt").write_text(SRT)
    await page.get_by_label("Caption file").set_input_files(captions)
    await page.get_by_role("button", name="Add captions").click()
    await expect(page.locator("#captions")).to_contain_text("English")
    viewer.expect_failed_requests(404)
    await page.get_by_role("button", name="Make private and create link").click()
    await expect(page.locator("#signed-url")).to_be_visible()

    assert (await viewer.page.goto(link)).status == 404
    await viewer.page.goto(signed_link := await page.locator("#signed-url").input_value())
    await viewer.play()
    await viewer.choose("Captions", "English")
    await viewer.until("[...video.textTracks].some((track) => track.cues?.[0]?.text === 'Hello')")
    assert "/posters/" in await viewer.video("video.poster")

    await viewer.page.close()
    await page.get_by_role("link", name="All videos").click()
    await page.get_by_label("Select all on this page").check()
    visitor.expect_failed_requests(404)
    await in_bar(page, "Delete").click()
    await expect(page.get_by_role("heading", name="No videos yet")).to_be_visible()
    assert site.client().get(signed_link).status_code == 404
    assert stored_files(site)
    await page.get_by_role("link", name="Trash").click()
    await page.get_by_role("button", name="Empty the trash").click()
    await confirm(page, "Empty the trash")
    await expect(page.get_by_role("heading", name="The trash is empty")).to_be_visible()
    wait_for(lambda: not stored_files(site))
