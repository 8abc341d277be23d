"""What the tests of the public pages share."""

from playwright.async_api import expect

from tests.support.clips import ffmpeg

SECONDS = 20
PHONE = {"width": 320, "height": 568}
# An idle player asks the server only every 15 s.
POLL_NOW = """() => {
    const { src, href } = document.querySelector("[src$='/watch.js'], [href$='/watch.js']");
    import(src ?? href).then(({ player }) => player.refresh());
}"""


def add_still(site, folder, title, size="128x72", **changes):
    """A public video, unless the changes say otherwise."""
    path = folder / f"{title}.mp4"
    ffmpeg(f"-f lavfi -i smptebars=s={size}:r=2:d={SECONDS} -c:v libx264 -preset ultrafast -g 4", path)
    video_id = site.upload(path, title=title)
    assert site.finished(video_id)["is_completed"]
    change(site, f"videos/{video_id}", **{"visibility": "public"} | changes)
    return video_id


def add_collection(site, ids, **fields):
    fields = {"title": "Knots", "visibility": "public"} | fields
    collection_id = site.api.post("/api/collections", json=fields).raise_for_status().json()["id"]
    site.api.put(f"/api/collections/{collection_id}/videos", json={"ids": ids}).raise_for_status()
    return collection_id


def change(site, what, **fields):
    site.api.patch(f"/api/{what}", json=fields).raise_for_status()


def iframe(site, path, width=640, height=300, *, sandboxed=False):
    limits = 'sandbox="allow-scripts"' if sandboxed else 'allow="autoplay; fullscreen"'
    return f'<iframe src="{site.url}{path}" width="{width}" height="{height}" {limits}></iframe>'


async def shows(frame, video_id):
    await expect(frame.locator(".player")).to_have_attribute("data-video", video_id)
    await frame.locator("media-time-display:not([aria-label])[role]").wait_for(state="attached")


async def play_to_end(visitor, frame=None):
    await visitor.until("video.readyState >= 2", frame)
    await visitor.video(f"video.currentTime = {SECONDS - 0.2}, video.muted = true, void video.play()", frame)
    await visitor.until("video.ended", frame)


async def assert_fits(page):
    """Nothing makes the page scroll sideways."""
    excess = await page.locator("html").evaluate("(html) => html.scrollWidth - html.clientWidth")
    assert not excess, f"{page.url} is {excess} px too wide"
