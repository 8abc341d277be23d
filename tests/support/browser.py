"""Chromium, and a visitor who notices everything that goes wrong in it."""

import os
import shutil
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

from playwright.async_api import expect

from tests.support.site import PASSWORD

NAMES = (
    "chromium-headless-shell",  # The same engine without the windows around it, for a sixth less CPU.
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
DISABLED_FEATURES = (
    # Each window would load its address bar's pop-ups, which takes more CPU than a short test does.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    # A process that is started for a page that may never come, or for each page in turn, or for sound.
    "SpareRendererForSitePerProcess,ProactivelySwapBrowsingInstance,RenderDocument,AudioServiceOutOfProcess,"
    # This list replaces Playwright's, so here are those of its own that keep the browser quiet and steady.
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "SuppressFullscreenFromUnfocusedView,ThirdPartyStoragePartitioning"
)
FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--disable-audio-output",
    "--enable-features=NetworkServiceInProcess2,CDPScreenshotNewSurface",  # The second is Playwright's own.
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    f"--disable-features={DISABLED_FEATURES}",
]
PATIENCE = 60_000
VIEWPORT = {"width": 760, "height": 480}  # Just wider than a phone. Every pixel is drawn by the CPU.

expect.set_options(timeout=PATIENCE)


async def launch(playwright):
    """The system's own browser, since the one that Playwright downloads may lack H.264."""
    path = os.environ.get("ONEREEL_TEST_BROWSER") or next(filter(None, map(shutil.which, NAMES)), None)
    assert path, "Install Chromium or Chrome, or name one in ONEREEL_TEST_BROWSER."
    return await playwright.chromium.launch(executable_path=path, args=FLAGS)


@contextmanager
def other_site(html):
    """Serve one page as `localhost`, which to a browser is another site than 127.0.0.1. Gives its host."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<link rel="icon" href="data:,">{html}'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"localhost:{server.server_port}"
        finally:
            server.shutdown()


class Visitor:
    def __init__(self, context, page, site):
        self.context, self.page, self.site = context, page, site
        self.hosts = {urlsplit(site.url).netloc}
        self.expected = []
        self.faults = []
        self._probed = set()  # Segments that an idle player asked after. 503 is how it is told "not yet".
        context.on("console", self._on_console)
        context.on("weberror", lambda error: self.faults.append(f"Uncaught: {error.error.stack}"))
        context.on("request", self._on_request)

    @classmethod
    async def arrive(cls, browser, site, **options):
        options = {"viewport": VIEWPORT, "reduced_motion": "reduce"} | options
        context = await browser.new_context(base_url=site.url, **options)
        context.set_default_timeout(PATIENCE)
        return cls(context, await context.new_page(), site)

    def expect_failed_requests(self, *reasons):
        """Chromium logs each failed request as an error. Name those that a test brings about."""
        self.expected += map(str, reasons)

    async def sign_in(self):
        await self.context.request.post("/login", form={"password": PASSWORD}, max_redirects=0)

    async def until(self, condition, frame=None):
        """Wait for a JavaScript condition on `video`, the page's player."""
        # Not wait_for_function, which evaluates text in a way that the page's policy forbids.
        script = f"""async (video) => {{
            for (const end = Date.now() + {PATIENCE}; !({condition}); ) {{
                if (Date.now() > end) throw new Error(`Gave up at ${{video.currentTime}} s`);
                await new Promise((resolve) => setTimeout(resolve, 20));
            }}
        }}"""
        await (frame or self.page).locator("video").evaluate(script)

    async def video(self, expression, frame=None):
        return await (frame or self.page).locator("video").evaluate(f"(video) => {{ return {expression} }}")

    async def open_other_site(self, html):
        """Gives the page's first frame."""
        with other_site(html) as host:
            self.hosts.add(host)
            await self.page.goto(f"http://{host}/")
        return self.page.frame_locator("iframe >> nth=0")

    async def play(self, frame=None):
        """Press play, unless the video has started by itself, and wait until it moves."""
        await self.until("video.readyState >= 2", frame)
        video = (frame or self.page).locator("video")
        start, is_paused = await video.evaluate("(video) => [video.currentTime, video.paused]")
        if is_paused:
            await (frame or self.page).locator("media-play-button.start").click()
        await self.until(f"video.currentTime > {start} + 0.1 || video.ended", frame)

    async def options(self, section, frame=None):
        """Open a section of the player's settings, and give its options."""
        page = frame or self.page
        await page.locator("media-controller").hover()
        await page.get_by_role("button", name="Settings").click()
        await page.get_by_role("menuitem", name=section).click()
        return page.get_by_role("menuitemradio")

    async def choose(self, section, label, frame=None):
        await (await self.options(section, frame)).locator("span", has_text=label).click()

    def _on_console(self, message):
        text, url = message.text, message.location.get("url", "")
        is_expected = text.startswith("Failed to load") and any(reason in text for reason in self.expected)
        is_not_yet_encoded = "503" in text and url in self._probed
        if message.type == "error" and not (is_expected or is_not_yet_encoded):
            self.faults.append(f"{text} at {url}")

    def _on_request(self, request):
        if request.headers.get("prefer") == "wait=0":
            self._probed.add(request.url)
        url = urlsplit(request.url)
        if url.scheme not in ("blob", "data") and url.netloc not in self.hosts:
            self.faults.append(f"A request to another host: {request.url}")
