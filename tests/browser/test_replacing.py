"""Replacing a video's file from its page, and what a player that is open does about it."""

import pytest
from playwright.async_api import expect

from tests.browser.admin import catch_up, confirm, routed
from tests.browser.uploading import drop, noise
from tests.support.clips import ffmpeg
from tests.support.film import CAPTION, CUE
from tests.support.library import add_video

pytestmark = pytest.mark.asyncio(loop_scope="module")

NATIVE_HLS = "delete window.MediaSource"
NO_TIMERS = "window.setTimeout = () => {}"
RECORD = """video.marks = [], ["emptied", "pause"].forEach(
    (type) => video.addEventListener(type, () => video.marks.push(type)))"""
COUNT_FETCHES = """window.fetches = [];
    window.fetch = new Proxy(fetch, { apply: (real, _, args) => {
        const answer = real(...args);
        fetches.push(answer.then((response) => response.clone().json()).then(() => {}));
        return answer;
    } })"""
OUT_OF_VIEW = """new Promise((resolve) => new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting || resolve()).observe(video))"""
SET_HIDDEN = """Object.defineProperty(document, "hidden", {{ value: {}, configurable: true }}),
    document.dispatchEvent(new Event("visibilitychange"))"""
TALL = '<div style="height: 9000px"></div>'


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """A long wide one and a short upright one, whose captions and chapter say which they are."""
    folder = tmp_path_factory.mktemp("clips")
    for name, size, seconds in (("wide", "64x36", 20), ("tall", "36x64", 10)):
        (folder / "en.srt").write_text(CUE.format(name).replace(":30,", f":{seconds},"))
        (folder / "chapters").write_text(
            f";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=5\ntitle={name}\n"
            f"[CHAPTER]\nTIMEBASE=1/1\nSTART=5\nEND={seconds}\ntitle=End\n"
        )
        ffmpeg(
            f"-f lavfi -i color=s={size}:r=2:d={seconds} -i {folder}/en.srt -i {folder}/chapters "
            "-map_chapters 2 -c:v libx264 -g 4 -metadata:s:s:0 language=eng",
            folder / f"{name}.mkv",
        )
    return folder / "wide.mkv", folder / "tall.mkv"


async def test_open_players_move_to_a_replacement_and_sit_out_a_new_encode(visit, site, clips):
    video_id = site.upload(clips[0])
    site.finished(video_id)
    viewer, native = await visit(site), await visit(site)
    page = viewer.page
    await native.page.add_init_script(NATIVE_HLS)
    for visitor, path in ((viewer, "/watch/{}?t=3"), (native, "/embed/{}?t=15")):
        visitor.expect_failed_requests(404)
        await visitor.page.clock.install()
        await visitor.page.goto(path.format(video_id))
        await visitor.until("video.readyState >= 2")
    await page.keyboard.press("c")
    await viewer.video("video.volume = 0.5, video.playbackRate = 0.0625, video.play()")
    await viewer.until(f"{CAPTION} === 'wide' && video.buffered.end(0) > 19.9")  # No 404 will tell it.
    earlier = site.api.get(f"/watch/{video_id}").text

    site.upload(clips[1], replaces=video_id)
    replaced = site.finished(video_id)
    for visitor in (viewer, native):
        await visitor.page.clock.fast_forward(15_000)
        await visitor.until("video.videoHeight > video.videoWidth && video.readyState >= 2")
        assert await visitor.video("video.duration") == pytest.approx(10, abs=0.6)
        assert await visitor.video("video.poster") == site.url + replaced["poster_url"]
        storyboard = await visitor.video("video.querySelector('[label=thumbnails]').src")
        assert storyboard == site.url + replaced["storyboard_url"]
    assert await native.video("[video.currentTime, video.paused]") == [0, True]  # Its place is gone.
    await native.context.close()
    await viewer.until(f"{CAPTION} === 'tall'")
    assert await viewer.video("[video.paused, video.volume, video.playbackRate]") == [False, 0.5, 0.0625]
    assert 3 <= await viewer.video("video.currentTime") < 9
    await expect(page.locator(".portrait")).to_be_visible()
    await expect(page.locator(".chapters span")).to_have_text(["tall", "End"])

    await viewer.video(RECORD)
    site.api.post(f"/api/videos/{video_id}/retry").raise_for_status()
    poster = site.url + site.finished(video_id)["poster_url"]
    await page.clock.fast_forward(15_000)
    await viewer.until(f"video.poster === '{poster}'")
    assert await viewer.video("video.marks") == []

    # A page from just before the swap finds another stream at the same address, and does not wait to ask.
    await page.route("**/watch/*", lambda route: route.fulfill(body=earlier, content_type="text/html"))
    await page.reload()
    await viewer.until("video.readyState >= 2")
    assert await viewer.video("video.poster") == poster


async def test_a_finished_player_asks_only_while_it_has_a_viewer(visit, site, clips):
    site.finished(video_id := site.upload(clips[0]))
    viewer = await visit(site)
    await viewer.page.add_init_script(COUNT_FETCHES)
    await viewer.page.clock.install()
    frame = await viewer.open_other_site(f'<iframe src="{site.url}/embed/{video_id}"></iframe>{TALL}')
    await viewer.until("video.readyState >= 2", frame)

    async def asks_after(change):
        await viewer.page.clock.fast_forward(60_000)
        assert await viewer.video("fetches.splice(0)", frame) == []
        await change
        await viewer.until("fetches.length", frame)
        await viewer.video("fetches.pop()", frame)  # Which waits for its answer.

    await viewer.page.evaluate("scrollTo(0, 5000)")
    await viewer.video(OUT_OF_VIEW, frame)
    await asks_after(viewer.page.evaluate("scrollTo(0, 0)"))
    await viewer.video(SET_HIDDEN.format("true"), frame)
    await asks_after(viewer.video(SET_HIDDEN.format("false"), frame))
    await viewer.video(SET_HIDDEN.format("true"), frame)
    await asks_after(viewer.video("video.muted = true, video.play()", frame))


async def test_a_file_resumes_only_the_upload_that_was_for_the_same_end(visit, site, tmp_path):
    site.api.post("/api/queue/pause")
    video_id, other_id = (add_video(site, title=title, processing_status="failed") for title in "AB")
    file = noise(tmp_path / "take 2.mp4")
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests("ERR_FAILED", 404, 409)
    page, warnings = visitor.page, []
    row, state = page.locator("#new-file .transfer"), page.locator("#replacement")
    picker = page.locator("#replace [type=file]")
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept())[1])

    def unfinished():
        return {upload["replaces"]: upload["id"] for upload in site.api.get("/api/uploads").json()["uploads"]}

    def next_source():
        return site.api.get(f"/api/videos/{video_id}").json()["next_source"]

    async def choose(button, path):
        await page.get_by_role("button", name=button).press("Enter")
        await expect(picker).to_be_focused()
        await picker.set_input_files(path)

    async with routed(page, f"{site.url}/uploads/*", lambda route: route.abort()):
        await page.goto(f"/admin/videos/{other_id}")
        await drop(page, file)
        await confirm(page, "Replace file")
        await expect(row).to_contain_text("Still trying")
        await drop(page, file)
        await confirm(page, "Add new video")
        await expect(page.locator("#upload .transfer")).to_contain_text("Still trying")
        await page.goto(f"/admin/videos/{video_id}")
        await choose("Replace file", file)
        await expect(row).to_contain_text("Still trying")
        await catch_up(page)
        await expect(page.get_by_text("is partly uploaded")).to_have_count(1)
        await expect(page.get_by_text("is partly uploaded")).to_be_hidden()  # The row tells of it.
        await page.reload()
    begun = unfinished()
    assert (set(begun), warnings) == ({None, other_id, video_id}, ["beforeunload"] * 2)

    await choose("Resume", file)
    await expect(state).to_contain_text("Replacing the file with “take 2.mp4”")
    assert next_source()["id"] == begun.pop(video_id)
    assert unfinished() == begun

    first = next_source()["id"]
    await page.get_by_role("button", name="Replace file").click()
    await expect(page.locator("#replace")).to_contain_text("replacement “take 2.mp4” is deleted")
    await drop(page, file, noise(tmp_path / "take 3.mp4"))
    await expect(page.get_by_text("A video has one file")).to_be_visible()
    await drop(page, file)
    await expect(page.locator("#replace")).to_be_hidden()
    await expect(row).to_have_count(0)
    assert next_source()["id"] != first

    async def lose_the_answer(route):
        await route.fetch()
        await route.abort()

    async with routed(page, f"{site.url}/uploads/*", lose_the_answer):
        await choose("Replace file", tmp_path / "take 3.mp4")
        await expect(row).to_contain_text("Still trying")
        assert next_source()["filename"] == "take 3.mp4"
        await row.get_by_role("button", name="Cancel").press("Enter")  # Its last byte came first.
        await expect(state).to_contain_text("“take 3.mp4” was cancelled")
    await expect(page.get_by_role("button", name="Replace file")).to_be_focused()
    assert next_source() is None

    site.upload(file, replaces=video_id)
    await page.goto("/admin")
    await page.get_by_label("Select A", exact=True).check()
    await page.locator("#selection").get_by_role("button", name="Cancel").click()
    await expect(page.locator("#confirm")).to_contain_text("any new file that was uploaded is deleted")
    assert len(warnings) == 2
    site.api.post("/api/queue/resume")


async def test_a_page_that_is_behind_deletes_no_file_unasked(visit, site, clips, tmp_path):
    site.finished(video_id := site.upload(clips[1]))
    site.upload(clips[1], replaces=video_id)
    site.finished(video_id)
    site.api.post("/api/queue/pause")
    visitor = await visit(site, signed_in=True, viewport={"width": 360, "height": 640})
    page, file = visitor.page, noise(tmp_path / f"{'W' * 80}.mp4")
    await page.add_init_script(NO_TIMERS)
    await page.goto(f"/admin/videos/{video_id}")

    site.upload(file, replaces=video_id)
    await page.get_by_role("button", name="Put back").focus()
    await page.get_by_role("button", name="Put back").evaluate("(button) => (button.click(), button.click())")
    await expect(page.locator("#confirm")).to_contain_text(f"“{file.name}” is deleted")
    assert await page.locator("#confirm").evaluate("(dialog) => dialog.scrollWidth === dialog.clientWidth")
    await confirm(page, "Put back")
    await expect(page.locator("#replacement")).to_contain_text("Putting back")
    await expect(page.locator("#previous")).to_be_focused()

    source_id = site.upload(file, replaces=video_id)
    await page.locator("#replacement").get_by_role("button", name="Cancel").click()
    await expect(page.locator("#toasts")).to_contain_text("nothing was done")
    assert site.api.get(f"/api/videos/{video_id}").json()["next_source"]["id"] == source_id
    site.api.post("/api/queue/resume")


async def test_chapters_are_added_at_the_players_position_and_outlast_a_replacement(visit, site, clips):
    site.finished(video_id := site.upload(clips[0]))
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(404)
    page, chapters = visitor.page, visitor.page.locator("#chapters")
    await page.goto(f"/admin/videos/{video_id}")
    await chapters.get_by_text("2, from the file").click()
    await visitor.until("video.readyState >= 2")
    for position, title in ((20, "Last"), (2.6, ""), (2.9, "Early")):
        await visitor.video(f"video.currentTime = {position}")
        await chapters.get_by_role("button", name="Add at the player’s position").press("Enter")
        await page.keyboard.type(title)
    await chapters.get_by_role("button", name="Save chapters").click()
    await expect(chapters.get_by_role("textbox")).to_have_value("0:00 wide\n0:02 Early\n0:05 End\n0:19 Last")

    site.upload(clips[1], replaces=video_id)
    site.finished(video_id)
    await catch_up(page)
    await expect(chapters.get_by_role("textbox")).to_have_value("0:00 wide\n0:02 Early\n0:05 End")
