"""The upload dialog, on a connection and a server that do not behave."""

import random
import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture
def site(make_site):
    """With no worker: what matters here is that the bytes arrive."""
    site = make_site("sqlite", ONEREEL_UPLOAD_SLOTS=1, ONEREEL_MAX_UPLOAD_BYTES=80_000_000)
    site.web = site.start("web")
    return site


def noise(path, size):
    path.write_bytes(random.Random(path.name).randbytes(size))
    return path


class Dialog:
    def __init__(self, visitor):
        self.page, self.context = visitor.page, visitor.context
        self.rows = self.page.locator(".transfer")
        self.requests = []
        self.page.on("request", lambda request: "/uploads" in request.url and self.requests.append(request))

    async def open(self):
        await self.page.goto("/admin")
        await self.page.get_by_role("button", name="Upload", exact=True).click()

    async def throttle(self, bytes_per_second):
        if not hasattr(self, "devtools"):
            self.devtools = await self.context.new_cdp_session(self.page)
            await self.devtools.send("Network.enable")
        conditions = {"offline": False, "latency": 0, "downloadThroughput": -1}
        await self.devtools.send(
            "Network.emulateNetworkConditions", conditions | {"uploadThroughput": bytes_per_second}
        )

    async def pick(self, *paths):
        await self.page.locator("#upload [type=file]").set_input_files(paths)

    async def begin_slowly(self, path):
        await self.throttle(2_000_000)
        await self.pick(path)
        await expect(self.rows.first).to_contain_text(re.compile(r"[1-9][.\d]*\sMB of .*B/s"))

    async def press(self, name, row=0):
        await self.rows.nth(row).get_by_role("button", name=name).click()

    async def reaches(self, state, row=0):
        await expect(self.rows.nth(row)).to_have_attribute("data-state", state)

    def creations(self):
        return sum(request.method == "POST" for request in self.requests)


async def test_one_upload_survives_a_pause_a_deploy_and_a_reload(visit, site, tmp_path):
    file = noise(tmp_path / "long.mp4", 72_000_000)  # Three requests, so that no one of them can finish it.
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests("net::ERR_", 502, 503, 408)
    page, dialog = visitor.page, Dialog(visitor)
    await dialog.open()
    await page.get_by_label("Visibility of the files").select_option("private")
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
    await expect(dialog.rows).to_contain_text("The connection is lost")
    await dialog.throttle(100_000)
    site.start("web")
    await dialog.reaches("sending")

    page.on("dialog", lambda question: question.accept())
    await dialog.open()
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
    await page.route("**/api/videos/*", lambda route: route.abort())
    await dialog.open()
    await dialog.throttle(-1)
    await page.get_by_label("Visibility of the files").select_option("private")
    await dialog.pick(file)
    await dialog.reaches("queued")
    assert site.sql("SELECT visibility FROM videos") == [("private",)]
    assert sorted(site.sql("SELECT state FROM uploads")) == [("finished",), ("terminated",)]


async def test_a_file_waits_for_a_slot_that_cancelling_frees(visit, site, tmp_path):
    visitor = await visit(site, signed_in=True)
    visitor.expect_failed_requests(503, 413)
    dialog = Dialog(visitor)
    await dialog.open()
    await dialog.begin_slowly(noise(tmp_path / "first.mp4", 16_000_000))
    await dialog.press("Pause")

    dropped = await visitor.page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(["second"], "second.mp4"));
        transfer.items.add(new File([new Uint8Array(80_000_001)], "huge.mp4"));
        return transfer;
    }""")
    await visitor.page.dispatch_event(".dropzone", "drop", {"dataTransfer": dropped})
    await dialog.reaches("stalled", row=1)
    await dialog.reaches("refused", row=2)
    await expect(dialog.rows.nth(2)).to_contain_text("limit")

    await dialog.press("Cancel")
    await expect(dialog.rows).to_have_count(2)
    await dialog.reaches("queued")
    assert site.sql("SELECT filename FROM videos") == [("second.mp4",)]


async def test_a_resumed_upload_is_never_more_open_than_the_dialog_says(visit, site, tmp_path):
    file = noise(tmp_path / "long.mp4", 16_000_000)
    visitor = await visit(site, signed_in=True)
    dialog = Dialog(visitor)
    await dialog.open()
    await visitor.page.get_by_label("Visibility of the files").select_option("public")
    await dialog.begin_slowly(file)
    await dialog.press("Pause")

    await dialog.open()
    await dialog.throttle(-1)
    await dialog.pick(file)
    await dialog.reaches("queued")
    await expect(visitor.page.locator("td.access")).to_have_text("Unlisted")
    assert dialog.creations() == 1
