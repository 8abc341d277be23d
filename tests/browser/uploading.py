"""Working the upload dialog."""

import random
import re
from urllib.parse import urlsplit

from playwright.async_api import expect


def noise(path, size=100):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(random.Random(path.name).randbytes(size))
    return path


async def drop(page, *paths):
    """As from a file manager, and so folders too."""
    devtools = await page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        await devtools.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data})


class Dialog:
    def __init__(self, visitor):
        self.page, self.context = visitor.page, visitor.context
        self.rows = self.page.locator(".transfer")
        self.notes = self.page.locator("#upload-notes")
        self.visibility = self.page.get_by_label("Visibility of the files")
        self.requests = []
        self.page.on("request", self._note)

    def _note(self, request):
        if urlsplit(request.url).path.startswith("/uploads"):
            self.requests.append(request)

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

    async def answer(self, name):
        await self.page.locator("#confirm").get_by_role("button", name=name).click()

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
