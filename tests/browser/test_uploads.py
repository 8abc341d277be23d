"""The upload dialog, on a connection and a server that do not behave."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.admin import routed
from tests.browser.uploading import Dialog, drop, noise
from tests.support.clips import as_srt
from tests.support.library import SRT
from tests.support.tus import Tus

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def running(make_module_site):
    """With no worker: what matters here is that the bytes arrive."""
    site = make_module_site("sqlite", ONEREEL_UPLOAD_SLOTS=1, ONEREEL_MAX_UPLOAD_BYTES=80_000_000)
    site.web = site.start("web")
    # Shows what each video was in its first moment.
    site.sql("CREATE TABLE arrivals (title, visibility)")
    site.sql(
        "CREATE TRIGGER arrive AFTER INSERT ON videos "
        "BEGIN INSERT INTO arrivals VALUES (new.title, new.visibility); END"
    )
    return site


@pytest.fixture
def site(running):
    for table in ("videos", "uploads", "arrivals"):
        running.sql(f"DELETE FROM {table}")
    running.redis.client.delete("uploads:slots")
    return running


async def holds(site, query, rows):
    async with asyncio.timeout(60):
        while site.sql(query) != rows:
            await asyncio.sleep(0.02)


async def test_one_upload_survives_a_pause_a_deploy_and_a_reload(visit, site, tmp_path):
    file = noise(tmp_path / "long.mp4", 72_000_000)  # Three requests, so that no one of them can finish it.
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests("net::ERR_", 502, 503, 408)
    page, dialog = visitor.page, Dialog(visitor)
    await dialog.open()
    await dialog.visibility.select_option("private")
    await dialog.begin_slowly(file)

    await dialog.throttle(100_000)
    await dialog.press("Pause")
    await dialog.reaches("paused")
    # What a proxy answers while the app is away.
    await page.route("**/uploads/*", lambda route: route.fulfill(status=502), times=1)
    await dialog.press("Resume")
    await expect(dialog.rows).to_contain_text("502")
    await dialog.reaches("sending")

    site.web.kill()
    site.web.wait()
    await dialog.throttle(2_000_000)
    await expect(dialog.rows).to_contain_text("The server cannot be reached. Still trying")
    await dialog.throttle(100_000)
    site.web = site.start("web")
    await dialog.reaches("sending")

    page.on("dialog", lambda question: question.accept())
    await dialog.open()
    await expect(dialog.visibility).to_have_value("private")
    await dialog.throttle(-1)
    await dialog.pick(file)
    await dialog.reaches("queued")

    [(video_id, visibility)] = site.sql("SELECT id, visibility FROM videos")
    assert (site.stored(video_id) / "original").read_bytes() == file.read_bytes()
    assert (dialog.creations(), visibility) == (1, "private")
    assert int(dialog.requests[-1].headers["upload-offset"]) > 0


async def test_an_open_upload_that_is_picked_again_as_private_is_never_open(visit, site, tmp_path):
    file = noise(tmp_path / "long.mp4", 16_000_000)
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests("net::ERR_")
    page, dialog = visitor.page, Dialog(visitor)
    await dialog.open()
    await dialog.begin_slowly(file)

    page.on("dialog", lambda question: question.accept())
    await dialog.open()
    await dialog.throttle(-1)
    await dialog.visibility.select_option("private")
    await dialog.pick(file)
    await dialog.reaches("queued")
    assert (site.sql("SELECT * FROM arrivals"), dialog.creations()) == ([("long", "private")], 1)


async def test_a_file_waits_for_a_slot_that_cancelling_frees(visit, site, tmp_path):
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(503)
    dialog = Dialog(visitor)
    await visitor.page.clock.install()
    await dialog.open()
    await dialog.begin_slowly(noise(tmp_path / "first.mp4", 16_000_000))
    await dialog.press("Pause")

    dropped = await visitor.page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(["second"], "second.mp4"));
        transfer.items.add(new File([new Uint8Array(80_000_001)], "too large.mp4"));
        return transfer;
    }""")
    await visitor.page.dispatch_event(".dropzone", "drop", {"dataTransfer": dropped})
    await dialog.reaches("stalled", row=1)
    await dialog.reaches("refused", row=2)
    await expect(dialog.rows.nth(2)).to_contain_text("limit")

    await dialog.press("Cancel")
    await expect(dialog.rows).to_have_count(2)
    await visitor.page.clock.fast_forward(10_000)
    await dialog.reaches("queued")
    assert site.sql("SELECT filename FROM videos") == [("second.mp4",)]


async def test_a_resumed_upload_is_never_more_open_than_the_dialog_says(visit, site, tmp_path):
    file = noise(tmp_path / "long.mp4", 16_000_000)
    visitor = await visit(site, signed_in=True)
    dialog = Dialog(visitor)
    await dialog.open()
    await dialog.visibility.select_option("public")
    await dialog.begin_slowly(file)
    await dialog.press("Pause")

    await dialog.open()
    await dialog.throttle(-1)
    await dialog.pick(file)
    await dialog.reaches("queued")
    await expect(visitor.page.locator("td.access")).to_have_text("Unlisted")
    assert dialog.creations() == 1


async def test_the_choice_of_visibility_holds_for_all_in_the_dialog(visit, site, tmp_path):
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(502)
    page, dialog = visitor.page, Dialog(visitor)
    await dialog.open()
    await dialog.throttle(1_000_000)
    await dialog.pick(
        noise(tmp_path / "a.mp4"), noise(tmp_path / "b.mp4", 16_000_000), noise(tmp_path / "c.mp4")
    )
    await expect(dialog.rows.nth(1)).to_contain_text("B/s")

    # Until the server has taken the choice, the bytes wait.
    await page.route("**/api/uploads/*", lambda route: route.fulfill(status=502))
    await dialog.visibility.select_option("private")
    await dialog.throttle(-1)
    for row in (0, 1):
        await expect(dialog.rows.nth(row)).to_contain_text("Not private yet")
    await page.unroute("**/api/uploads/*")
    await dialog.reaches("queued", row=2)
    assert site.sql("SELECT * FROM arrivals") == [("a", "unlisted"), ("b", "private"), ("c", "private")]
    await holds(site, "SELECT DISTINCT visibility FROM videos", [("private",)])

    await dialog.visibility.select_option("public")
    await dialog.answer("Make public")
    await holds(site, "SELECT DISTINCT visibility FROM videos", [("public",)])
    await dialog.visibility.select_option("private")
    await holds(site, "SELECT DISTINCT visibility FROM videos", [("private",)])
    await dialog.visibility.select_option("public")
    await dialog.answer("Only the rest")
    await expect(dialog.rows).to_have_count(0)
    await dialog.pick(noise(tmp_path / "d.mp4"))
    await expect(dialog.rows.locator("strong")).to_have_text(["d.mp4"])
    await dialog.reaches("queued")
    assert site.sql("SELECT title FROM videos WHERE visibility != 'private'") == [("d",)]

    site.sql("UPDATE videos SET visibility = 'private'")  # As another tab would.
    await dialog.visibility.select_option("unlisted")
    await dialog.answer("Keep")
    await expect(dialog.visibility).to_have_value("public")

    await dialog.visibility.select_option("private")
    held = asyncio.Queue()
    async with routed(page, "/uploads", held.put):
        await dialog.pick(noise(tmp_path / "e.mp4"), noise(tmp_path / "f.mp4"))
        await dialog.visibility.select_option("public")
        await expect(page.locator("#confirm[open] li")).to_have_text(["d"])
        await page.keyboard.press("Escape")
        await expect(dialog.visibility).to_have_value("private")
        await dialog.visibility.select_option("public")
        await expect(page.locator("#confirm")).to_be_visible()
        await (await held.get()).continue_()
        await dialog.reaches("queued", row=1)  # Too late to be named.
        await dialog.answer("Make public")
        await expect(dialog.rows.locator("strong")).to_have_text(["d.mp4", "f.mp4"])

        await page.keyboard.press("Escape")
        await expect(dialog.rows.locator("strong")).to_have_text(["f.mp4"])
        link = page.get_by_role("link", name="Settings")
        async with visitor.context.expect_page() as beside:
            await link.click()
        await (await beside.value).close()
        await (await held.get()).continue_()
    await expect(dialog.rows).to_have_count(0)
    await holds(site, "SELECT title FROM videos WHERE visibility = 'public' ORDER BY title", [("d",), ("f",)])
    await link.click()
    await page.wait_for_url("/admin/settings")


async def test_a_private_upload_that_resumes_in_a_new_tab_makes_the_dialog_private(visit, site, tmp_path):
    file = noise(tmp_path / "b.mp4", 16_000_000)
    visitor = await visit(site, signed_in=True)
    dialog = Dialog(visitor)
    await dialog.open()
    await dialog.begin_slowly(file)
    await dialog.press("Pause")
    await dialog.visibility.select_option("private")
    await holds(site, "SELECT visibility FROM uploads", [("private",)])
    site.redis.client.delete("uploads:slots")  # The paused upload has the only one.

    visitor.page = await visitor.context.new_page()
    dialog = Dialog(visitor)
    await dialog.open()
    await dialog.pick(noise(tmp_path / "a.mp4"), file)
    await dialog.reaches("queued", row=1)
    await expect(dialog.visibility).to_have_value("private")
    await expect(dialog.notes).to_contain_text("began as private")
    assert (site.sql("SELECT * FROM arrivals"), dialog.creations()) == (
        [("a", "private"), ("b", "private")],
        1,
    )


async def test_a_cancelled_upload_is_gone_whichever_way_the_race_falls(visit, site, tmp_path):
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(409, 502)
    page, dialog = visitor.page, Dialog(visitor)
    await dialog.open()

    async def hold_answer(pattern, file):
        """The server gets the request, and the page no answer."""
        held = asyncio.Queue()
        await page.route(site.url + pattern, held.put_nowait, times=1)
        await dialog.pick(file)
        route = await held.get()
        body = file.read_bytes() if route.request.method == "PATCH" else None
        return route, await route.fetch(post_data=body)

    route, response = await hold_answer("/uploads", noise(tmp_path / "just begun.mp4"))
    await dialog.press("Cancel")
    await route.fulfill(response=response)
    await expect(dialog.rows).to_have_count(0)
    assert site.sql("SELECT state, received FROM uploads") == [("terminated", 0)]

    await hold_answer("/uploads/*", noise(tmp_path / "at 100%.mp4"))
    assert site.sql("SELECT title FROM videos") == [("at 100%",)]
    await page.route("**/api/videos/*", lambda route: route.fulfill(status=502))
    await dialog.press("Cancel")
    await expect(dialog.rows).to_contain_text("Not cancelled yet")
    await page.unroute("**/api/videos/*")
    await expect(dialog.rows).to_have_count(0)

    await hold_answer("/uploads/*", noise(tmp_path / "arrived.mp4"))
    await dialog.press("Pause")
    await dialog.reaches("queued")
    await dialog.press("Delete")
    await dialog.answer("Delete")
    await expect(dialog.rows).to_have_count(0)
    assert site.sql("SELECT title, trashed_at IS NOT NULL FROM videos") == [("arrived", True)]


async def test_a_dropped_folder_arrives_in_order_with_its_captions_and_only_once(visit, site, tmp_path):
    course = tmp_path / "Course"
    noise(course / "1 long.mp4", 8_000_000)
    for name in (
        "2.mp4",
        "10.mp4",
        "Week 2/DJI_1.MP4",
        "Week 10/talk.mp4",
        "notes.txt",
        ".DS_Store",
        "._2.mp4",
    ):
        noise(course / name)
    for name in ("Week 10/talk.pt-BR.srt", "lone.srt"):
        (course / name).write_text(SRT)
    flight = as_srt(f"[latitude: 12.34567{n}] [longitude: 45.678000]" for n in range(3))
    (course / "Week 2/DJI_1.SRT").write_text(flight)
    visitor = await visit(site, signed_in=True)
    page, dialog = visitor.page, Dialog(visitor)
    await page.goto("/admin")
    await drop(page, course)
    await expect(dialog.rows.nth(4)).to_contain_text("talk.pt-BR.srt: Added as captions.")
    await expect(dialog.rows.nth(3)).to_contain_text("GPS")
    await expect(dialog.notes.locator("p")).to_contain_text(
        ["no video of the same name here: lone.srt.", ": notes.txt."]
    )
    titles = ["1 long", "2", "10", "Week 2 / DJI_1", "Week 10 / talk"]
    assert [title for (title,) in site.sql("SELECT title FROM videos ORDER BY created_at")] == titles
    assert site.sql("SELECT language FROM captions") == [("pt-BR",)]

    await dialog.open()
    async with page.expect_file_chooser() as chooser:
        await page.get_by_role("button", name="Choose a folder").press("Enter")
    await (await chooser.value).set_files(course)
    await expect(dialog.rows).to_contain_text([f"already here, as “{title}”" for title in titles])
    await expect(dialog.rows.last).to_contain_text("Added only if you upload the video again.")
    await dialog.rows.first.get_by_role("button", name="Skip").dblclick()
    await dialog.press("Upload again")
    await dialog.reaches("queued")
    await expect(dialog.rows).to_have_count(4)
    assert [title for (title,) in site.sql("SELECT title FROM arrivals")] == [*titles, "2"]


async def test_captions_find_their_video_across_drops_and_a_server_that_is_away(visit, site, tmp_path):
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(502, 422)
    page, dialog = visitor.page, Dialog(visitor)
    (before := tmp_path / "talk.de.srt").write_text(SRT)
    (after := tmp_path / "talk.en.vtt").write_text("No times.")
    await dialog.open()
    await dialog.pick(before)
    await expect(dialog.notes).to_contain_text("no video of the same name")
    await page.route("**/preflight", lambda route: route.fulfill(status=502), times=1)
    await dialog.pick(noise(tmp_path / "talk.mp4"))
    await expect(dialog.rows).to_contain_text("talk.de.srt: Added as captions.")
    await dialog.pick(after)
    await expect(dialog.rows).to_contain_text("talk.en.vtt: The file has no captions in it.")
    await expect(dialog.notes).to_be_hidden()
    assert site.sql("SELECT title, language FROM videos LEFT JOIN captions ON id = video_id") == [
        ("talk", "de")
    ]


async def test_the_videos_page_lists_unfinished_uploads_and_cancels_them(visit, site, tmp_path):
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(404, 409)
    page, dialog, tus = visitor.page, Dialog(visitor), Tus(site)
    unfinished = page.locator("#unfinished")
    await dialog.open()
    await expect(unfinished).to_be_hidden()
    await dialog.begin_slowly(noise(tmp_path / "paused.mp4", 16_000_000))
    await dialog.press("Pause")
    await page.keyboard.press("Escape")
    await unfinished.get_by_text("1 unfinished upload").click()
    await unfinished.get_by_role("button", name="Cancel").click()
    await expect(page.locator("#confirm")).to_contain_text("“paused”")
    await dialog.answer("Cancel the upload")
    await expect(unfinished).to_be_hidden()
    await page.locator("#upload-button").click()
    await dialog.press("Resume")
    await expect(dialog.rows).to_contain_text("cancelled elsewhere")
    assert dialog.creations() == 1

    upload_id = tus.create(3, title="Just in time")
    await page.reload()
    await unfinished.get_by_text("1 unfinished upload").click()
    await unfinished.get_by_role("button", name="Cancel").click()
    tus.send(upload_id, 0, b"abc")
    await dialog.answer("Cancel the upload")
    await expect(page.locator("#toasts")).to_contain_text("“Just in time” has finished uploading")
    assert tus.videos(upload_id) == [("queued", 3)]
