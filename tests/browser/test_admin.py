"""The videos table, a video's page and the settings."""

import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.browser.admin import catch_up, confirm, in_bar, set_visibility
from tests.support.clips import ffmpeg, make_clip
from tests.support.film import CAPTION, CUE
from tests.support.rig import Rig
from tests.support.site import PASSWORD
from tests.support.waiting import wait_for

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def rig(make_module_site):
    return Rig(make_module_site("sqlite", ONEREEL_RUNGS="360,240,144"))


@pytest.fixture(scope="module")
def site(rig):
    rig.site.start("web")
    rig.site.start("worker")
    return rig.site


def poster(site, video_id):
    return Image.open(BytesIO(site.api.get(site.status(video_id)["poster_url"]).content))


async def test_the_table_runs_the_queue_and_changes_many_at_once(visit, site, tmp_path):
    clip = make_clip(tmp_path / "clip.mp4", seconds=1, size="256x144", rate=4, audio=False)
    page = (await visit(site, signed_in=True)).page
    await page.goto("/admin")
    await page.get_by_role("button", name="Pause queue").click()
    await expect(page.get_by_text("The queue is paused.")).to_be_visible()
    first, second, other = (site.upload(clip, title=title) for title in ("Boat one", "Boat two", "Car"))

    row = page.locator(f"#video-{other}")
    await expect(row).to_contain_text("#3 in the queue")
    await row.get_by_role("button", name="Process next").click()
    await expect(row.locator(".state")).to_contain_text("Next")

    await page.get_by_label("Search videos").fill("boat")
    await expect(row).to_have_count(0)
    await page.get_by_label("Select all").check()
    await page.get_by_role("button", name="Resume queue").click()
    await expect(page.locator("tbody .badge")).to_have_text(["completed", "completed"])
    assert site.sql("SELECT video_id FROM attempts ORDER BY started_at")[-3:] == [
        (other,),
        (first,),
        (second,),
    ]

    await expect(page.get_by_text("2 selected")).to_be_visible()  # Through every update of the table.
    await set_visibility(page, "public")
    await expect(page.locator("td.access")).to_have_text(["Public", "Public"])

    site.api.post("/api/queue/pause")
    await page.get_by_label("Select Boat one").check()
    await page.locator("#selection").get_by_role("button", name="Retry").click()
    await confirm(page, "Encode again")
    await expect(page.locator("tbody .badge")).to_have_text(["completed", "queued"])
    await page.get_by_role("link", name="Queued", exact=True).click()
    await expect(page.locator("tbody strong")).to_have_text(["Boat one"])
    await page.go_back()
    await expect(page.locator("tbody tr")).to_have_count(2)

    await page.get_by_label("Select all").check()
    await in_bar(page, "Delete").click()
    await expect(page.get_by_text("2 videos moved to the trash.")).to_be_visible()
    kept = "SELECT visibility FROM videos WHERE trashed_at IS NULL AND id IN (%s, %s, %s)"
    assert site.sql(kept, first, second, other) == [("unlisted",)]
    site.api.post("/api/queue/resume")


async def test_a_videos_page(visit, site, tmp_path):
    colours = "color=red:s=640x360:r=4:d=3[a];color=blue:s=640x360:r=4:d=3[b];[a][b]concat"
    ffmpeg(f"-f lavfi -i {colours} -preset ultrafast", clip := tmp_path / "colours.mp4")
    video_id = site.upload(clip)
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(422, 404)
    page, button = visitor.page, lambda name: visitor.page.get_by_role("button", name=name, exact=True)
    await page.goto(f"/admin/videos/{video_id}")
    await expect(page.locator(".renditions tbody th")).to_contain_text(["360p", "240p", "144p"])
    await expect(page.locator("#attempts")).to_contain_text(
        re.compile(r"completed.*Transcoding\s+[\d.]+ s", re.DOTALL)
    )

    await page.get_by_label("Title").fill("Red and blue")
    await page.get_by_label("Description").fill("Two\ncolours")
    await page.get_by_role("radio", name="Private").check()
    await button("Save changes").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Red and blue")
    saved = site.sql("SELECT description, visibility FROM videos WHERE id = %s", video_id)
    assert saved == [("Two\ncolours", "private")]

    await visitor.until("video.readyState >= 2 && video.querySelector('track')")
    await visitor.choose("Quality", "144p")
    await visitor.video("video.currentTime = 4.5")
    await button("Use this frame").click()
    await expect(button("Reset")).to_be_visible()
    frame = poster(site, video_id)
    assert frame.size == (640, 360)
    assert frame.getpixel((320, 180)) == pytest.approx((0, 0, 255), abs=25)

    await button("Reset").click()
    await expect(button("Reset")).to_have_count(0)
    Image.new("RGB", (320, 180), "lime").save(tmp_path / "poster.png")
    await page.get_by_label("Upload image").set_input_files(tmp_path / "poster.png")
    await expect(button("Reset")).to_be_visible()
    assert poster(site, video_id).getpixel((9, 9)) == pytest.approx((0, 255, 0), abs=10)

    (captions := tmp_path / "colours.fr.srt").write_text("No cues in here.")
    await page.get_by_label("Caption file").set_input_files(captions)
    await button("Add captions").click()
    await expect(page.locator("#toasts .bad")).to_be_visible()
    captions.write_text("1\r\n00:00:00,000 --> 00:00:06,000\r\nDéjà vu\r\n", encoding="utf-16")
    await page.get_by_label("Caption file").set_input_files(captions)
    await button("Add captions").click()
    await visitor.until("video.querySelector('[srclang=fr]')")
    await page.locator("media-controller").press("c")
    await visitor.until(f"{CAPTION} === 'Déjà vu'")
    replaced = site.api.put(f"/api/videos/{video_id}/captions/fr?label=Neuf", content=CUE.format("Jamais vu"))
    assert replaced.json()["url"].endswith("/fr.vtt")
    await catch_up(page)
    await visitor.until(f"{CAPTION} === 'Jamais vu' && video.querySelector('[srclang=fr]').label === 'Neuf'")
    await page.locator("#captions").get_by_role("button", name="Remove").click()
    await confirm(page, "Remove")
    await visitor.until("!video.querySelector('[srclang=fr]')")

    await button("Create signed link").click()
    await expect(page.locator("#signed-url")).to_be_visible()
    assert site.client().get(await page.locator("#signed-url").input_value()).status_code == 200
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download the original").click()
    assert (await (await download.value).path()).read_bytes() == clip.read_bytes()

    site.api.post("/api/queue/pause")
    await button("Encode again").click()
    await button("Cancel").click()
    await expect(page.locator("#toasts")).to_contain_text("The video stays as it was.")
    await expect(page.locator("#overview .badge")).to_have_text("completed")
    site.api.post("/api/queue/resume")
    await page.get_by_label("Title").fill("Never saved, and no reason to ask")
    await button("Delete").click()
    await page.wait_for_url("/admin")
    await button("Undo").click()
    await page.get_by_role("link", name="Red and blue").click()
    await visitor.until("video.readyState >= 2")

    site.api.post(f"/api/videos/{video_id}/trash")
    await page.reload()
    await expect(page.locator(".player")).to_be_hidden()
    await button("Restore").click()
    await visitor.play()
    site.api.post(f"/api/videos/{video_id}/trash")
    await catch_up(page)
    await button("Delete for good").click()
    await confirm(page, "Delete for good")
    await page.wait_for_url("/admin/trash")
    await expect(page.locator("#toasts")).to_have_text("“Red and blue” is deleted for good.")
    wait_for(
        lambda: not any(path.is_file() for path in site.stored(video_id).rglob("*")), what="its files to go"
    )


async def test_a_frame_is_taken_from_a_preview_before_playing_and_at_the_end(visit, site, rig, tmp_path):
    colours = "color=red:s=426x240:r=4:d=1[a];color=blue:s=426x240:r=4:d=39[b];[a][b]concat"
    sound = "-f lavfi -i anullsrc=d=41:r=8000:cl=mono"  # Silence is the quickest to encode.
    ffmpeg(f"-f lavfi -i {colours} {sound} -preset ultrafast -pix_fmt yuv422p", clip := tmp_path / "clip.mp4")
    rig.slow(2)
    video_id = site.upload(clip)
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(503)  # for segments that are not made yet
    page = visitor.page

    async def colour_of_frame():
        async with page.expect_response("**/poster"):
            await page.get_by_role("button", name="Use this frame").click()
        frame = poster(site, video_id)
        assert frame.height == 240
        red, _, blue = frame.getpixel((9, 9))
        await expect(page.locator("#poster img")).to_have_attribute(
            "src", site.status(video_id)["poster_url"] + "?width=480"
        )
        return "red" if red > 200 else "blue" if blue > 200 else None

    await page.goto(f"/admin/videos/{video_id}")
    await visitor.until("video.readyState >= 2")
    assert await colour_of_frame() == "red"
    await visitor.video("video.currentTime = 3")
    assert await colour_of_frame() == "blue"
    assert site.status(video_id)["preview_url"]

    await page.goto("about:blank")
    rig.full_speed()
    for command in ("cancel", "retry"):
        site.api.post(f"/api/videos/{video_id}/{command}").raise_for_status()
    site.finished(video_id)
    await page.goto(f"/admin/videos/{video_id}")
    await visitor.until("video.readyState >= 2")
    assert await colour_of_frame() == "red"
    await visitor.until("video.videoHeight === 240")
    await visitor.video("video.currentTime = video.duration")
    await visitor.until("!video.seeking")
    assert await colour_of_frame() == "blue"
    await visitor.choose("Quality", "144p")
    await visitor.video("video.currentTime = video.duration")
    assert await colour_of_frame() == "blue"


async def test_the_settings(visit, make_site):
    site = make_site("sqlite", ONEREEL_ADMIN_PASSWORD="")
    site.invoke("password", input=f"{PASSWORD}\n{PASSWORD}\n")
    site.start("web")
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(403)
    page = visitor.page
    await page.goto("/admin/settings")

    await page.get_by_label("Token name").fill("Importer")
    await page.keyboard.press("Enter")
    await expect(page.locator("#tokens")).to_contain_text("Importer")
    headers = {"Authorization": f"Bearer {await page.locator('#token').input_value()}"}
    assert site.client().get("/api/videos", headers=headers).status_code == 200
    await page.get_by_role("button", name="Revoke").click()
    await confirm(page, "Revoke")
    await expect(page.locator("#tokens li")).to_have_count(0)
    assert site.client().get("/api/videos", headers=headers).status_code == 401

    await page.get_by_label("Webhook address").fill(f"{site.url}/hook")
    await page.keyboard.press("Enter")
    await expect(page.locator("#webhooks")).to_contain_text("/hook")
    assert site.sql("SELECT secret FROM webhooks") == [(await page.locator("#secret").input_value(),)]
    await page.get_by_role("button", name="Remove").click()
    await confirm(page, "Remove")
    await expect(page.locator("#webhooks li")).to_have_count(0)

    await page.get_by_label("Current password").fill("not the password")
    await page.get_by_label("New password").fill("another long password")
    again = page.get_by_label("Type it again")
    await again.fill("another long passwort")
    await expect(again).to_have_js_property("validationMessage", "The two passwords differ.")
    await again.fill("another long password")
    await page.keyboard.press("Enter")
    await expect(page.locator("#toasts")).to_have_text("The current password is not right.")
    await page.get_by_label("Current password").fill(PASSWORD)
    await page.keyboard.press("Enter")
    await page.wait_for_url("/login")
    await page.get_by_label("Password").fill("another long password")
    await page.keyboard.press("Enter")
    await page.get_by_role("button", name="Sign out").click()
    await page.goto("/admin")
    await expect(page.get_by_role("heading")).to_have_text("Sign in to Onereel")
    await expect(page.locator("footer code")).to_contain_text("onereel password")
